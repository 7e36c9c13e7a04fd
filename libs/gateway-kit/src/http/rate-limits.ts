import { Refusal, type Settings, type User, type UserLimit } from '@muster/contracts';
import { countTurnsOf, countUse, type Db, type TurnConditions, turnsOf, uncountUse } from '@muster/db';
import { networkOf } from '@muster/policy';
import type { FastifyRequest } from 'fastify';
import { addressOf } from './site.ts';

const SIGN_IN_SECONDS = 15 * 60;
/** Failed tries in that time. The limit for an account from everywhere is high, so that one stranger cannot lock it. */
const SIGN_IN_TRIES = { address: 100, accountFromAddress: 10, account: 100 };
/** Nobody knows when a turn or a stream will end, so this only paces the tries. */
const BUSY_SECONDS = 5;

export class RateLimited extends Refusal {
  constructor(
    why: string,
    readonly seconds: number,
  ) {
    super(
      'rate_limited',
      `${why} Try again in ${seconds < 120 ? `${seconds} s` : `${Math.ceil(seconds / 60)} minutes`}.`,
    );
  }
}

function keysFor(request: FastifyRequest, account: string | undefined): [key: string, most: number][] {
  const from = `sign-in from ${networkOf(addressOf(request))}`;
  if (!account) return [[from, SIGN_IN_TRIES.address]];
  return [
    [`${from} as ${account}`, SIGN_IN_TRIES.accountFromAddress],
    [from, SIGN_IN_TRIES.address],
    [`sign-in as ${account}`, SIGN_IN_TRIES.account],
  ];
}

/** Counts a try to sign in, or refuses it. Returns how to take it back once it has succeeded. */
export async function countSignIn(db: Db, request: FastifyRequest, account?: string): Promise<() => Promise<void>> {
  const keys = keysFor(request, account);
  // Before the try and not after its failure, or tries made at once would all get in.
  for (const [key, most] of keys) {
    const { count, secondsLeft } = await countUse(db, key, SIGN_IN_SECONDS);
    if (count > most) throw new RateLimited('There have been too many tries to sign in.', secondsLeft);
  }
  return async () => void (await Promise.all(keys.map(([key]) => uncountUse(db, key))));
}

const limitFor = (user: User, team: Settings, name: UserLimit): number | null =>
  user.role === 'admin' && !team.limitAdmins ? null : team[name];

export async function countTurn(db: Db, user: User, team: Settings): Promise<void> {
  const turnsPerMinute = limitFor(user, team, 'turnsPerMinute');
  if (!turnsPerMinute) return;
  const { count, secondsLeft } = await countUse(db, turnsOf(user.id), 60);
  if (count > turnsPerMinute)
    throw new RateLimited(`Each user may send ${turnsPerMinute} turns a minute.`, secondsLeft);
}

/** A turn that meets these is within all the user's limits. One that does not may be so too. */
export function withinTurnLimits(user: User, team: Settings): TurnConditions {
  const limits = (['queuedTurns', 'concurrentTurns'] as const).flatMap((name) => limitFor(user, team, name) || []);
  return {
    mostOpen: limits.length ? Math.min(...limits) : undefined,
    perMinute: limitFor(user, team, 'turnsPerMinute') || undefined,
  };
}

/** Refuses the turn that the transaction has just appended under `lockTurnsOf`, if that is one too many. */
export async function checkTurnLimits(tx: Db, user: User, team: Settings, sessionId: string): Promise<void> {
  const mostQueued = limitFor(user, team, 'queuedTurns');
  const mostAtOnce = limitFor(user, team, 'concurrentTurns');
  if (!mostQueued && !mostAtOnce) return;
  const { queued, concurrent, inSession } = await countTurnsOf(tx, user.id, sessionId);
  if (mostQueued && queued > mostQueued)
    throw new RateLimited(`Each user may have ${mostQueued} turns queued (queuedTurns).`, BUSY_SECONDS);
  if (mostAtOnce && concurrent > mostAtOnce && inSession === 1)
    throw new RateLimited(
      `Each user may have turns under way in ${mostAtOnce} sessions at once (concurrentTurns).`,
      BUSY_SECONDS,
    );
}

export function admitStream(user: User, team: Settings, open: number): void {
  const most = limitFor(user, team, 'openStreams');
  if (most && open >= most)
    throw new RateLimited(`Each user may have ${most} event streams open (openStreams).`, BUSY_SECONDS);
}
