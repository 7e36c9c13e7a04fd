import { Refusal, type Settings, type User } from '@muster/contracts';
import { networkOf } from '@muster/policy';
import { countUse, type Db, uncountUse } from '@muster/store';
import type { FastifyRequest } from 'fastify';
import { addressOf } from './site.ts';

const SIGN_IN_SECONDS = 15 * 60;
/** Failed tries in that time. The limit for an account from everywhere is high, so that one stranger cannot lock it. */
const SIGN_IN_TRIES = { address: 100, accountFromAddress: 10, account: 100 };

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

export async function countTurn(db: Db, user: User, { turnsPerMinute, limitAdmins }: Settings): Promise<void> {
  if (!turnsPerMinute || (user.role === 'admin' && !limitAdmins)) return;
  const { count, secondsLeft } = await countUse(db, `turns of ${user.id}`, 60);
  if (count > turnsPerMinute)
    throw new RateLimited(`Each user may send ${turnsPerMinute} turns a minute.`, secondsLeft);
}
