import { randomBytes, randomUUIDv7 } from 'node:crypto';
import { modelReplaced, NO_INTENT, Refusal, tryEach } from '@muster/contracts';
import {
  allRoles,
  appendInput,
  atomically,
  changeTotals,
  choiceIn,
  type Db,
  deleteBudget,
  lockOpenTurns,
  originOf,
  viewSession,
} from '@muster/db';
import { termsForTurn } from '@muster/features/models/queries';
import { getTurn } from '@muster/features/sessions/queries';
import { sql } from 'kysely';
import { READ_PULL_REQUEST, REPLY_TO_THREAD, type StopCause } from '../contract/index.ts';
import { failureOf, type NewsItem, roundPrompt, roundSummary } from '../rules/rounds.ts';
import { BUDGET_LEFT, OBSTACLE } from './conditions.ts';
import { stopFollowing } from './follows.ts';

interface Standing {
  id: string;
  number: number;
  branch: string;
  pushedTurnId: string;
  userId: string;
  rounds: string[];
  maxRounds: number;
  budgetLeft: string | null;
  obstacle: StopCause | null;
}

async function standingOf(tx: Db, sessionId: string): Promise<Standing | undefined> {
  const { rows } = await sql<Standing>`
    select p.id, p.number, p.branch, p.pushed_turn_id, f.user_id, to_json(f.rounds) as rounds, f.max_rounds,
      ${BUDGET_LEFT} as budget_left, ${OBSTACLE} as obstacle
    from follows f join pull_requests p using (session_id)
    where session_id = ${sessionId} order by p.pushed_at desc limit 1`.execute(tx);
  return rows[0];
}

/** Its session is locked, idle and follows. The turn, its budget and the note of what it was given are written together. */
export async function startRound(tx: Db, sessionId: string, news: readonly NewsItem[]): Promise<void> {
  const standing = await standingOf(tx, sessionId);
  if (!standing) return;
  const { id, number, branch, userId, rounds, maxRounds, budgetLeft, obstacle } = standing;
  const view = await viewSession(tx, { kind: 'session', id: sessionId }, userId);
  if (obstacle || !view) return stopFollowing(tx, sessionId, obstacle ?? 'no_rights');
  if (view.copy.settings.archived) return stopFollowing(tx, sessionId, 'archived');
  const known = { choice: await choiceIn(tx, view.workspaceModels), roles: await allRoles(tx) };
  const chosen = await termsForTurn(tx, view, known).catch((error) =>
    error instanceof Refusal ? undefined : Promise.reject(error),
  );
  if (!chosen) return stopFollowing(tx, sessionId, 'no_model');

  const { replaced, ...models } = chosen;
  const { tools: enabled, programs } = view.copy.settings;
  const { run, tools: listed } = (await originOf(tx, standing.pushedTurnId)).queued;
  const round = { number, branch, count: rounds.length + 1, maxRounds };
  const turnId = randomUUIDv7();
  await appendInput(tx, sessionId, {
    type: 'turn.queued',
    turnId,
    userId,
    text: roundPrompt(round, news, randomBytes(8).toString('hex')),
    typed: roundSummary(round, news),
    whenBusy: 'queue',
    mode: view.session.mode,
    maxSteps: view.session.maxSteps,
    ...models,
    priority: 'background',
    intent: NO_INTENT,
    tools:
      run && listed
        ? [...new Set([...listed, READ_PULL_REQUEST, REPLY_TO_THREAD])].filter(
            (tool) => enabled?.includes(tool) ?? true,
          )
        : enabled,
    programs,
    // Its completion checks were about the run's own task.
    run: run && { ...run, checks: [] },
    round,
  });
  if (replaced) await appendInput(tx, sessionId, modelReplaced(turnId, replaced, models.model));
  if (budgetLeft)
    await tx
      .insertInto('budgets')
      .values({
        id: turnId,
        ofRound: true,
        sessionId,
        period: 'total',
        limitUsd: budgetLeft,
        unpriced: 'refuse',
        createdBy: userId,
      })
      .execute();
  await tx
    .updateTable('follows')
    .set({ rounds: [...rounds, turnId], openRound: turnId })
    .where('sessionId', '=', sessionId)
    .execute();
  await markSeen(
    tx,
    id,
    news.map(({ key }) => key),
  );
}

export async function markSeen(tx: Db, id: string, keys: readonly string[]): Promise<void> {
  if (keys.length) await sql`update pull_requests set seen = seen || ${keys}::text[] where id = ${id}`.execute(tx);
}

async function endRound(tx: Db, sessionId: string, turnId: string, hasBudget: boolean): Promise<void> {
  // Before the session's lock, since the ledger may keep this one for long. It adds to a budget's totals under it.
  if (hasBudget) await changeTotals(tx, () => deleteBudget(tx, turnId));
  await lockOpenTurns(tx, sessionId);
  const ended = await tx
    .updateTable('follows')
    .set({ openRound: null })
    .where((eb) => eb.and({ sessionId, openRound: turnId }))
    .executeTakeFirst();
  const standing = ended.numUpdatedRows ? await standingOf(tx, sessionId) : undefined;
  // A person may have switched following off and on since.
  if (!standing?.rounds.includes(turnId)) return;
  const { obstacle } = standing;
  const cause = obstacle === 'no_rights' ? obstacle : (failureOf(await getTurn(tx, turnId)) ?? obstacle);
  if (cause) await stopFollowing(tx, sessionId, cause);
}

/** A round has ended when its turn has, and all the turns that it gave to agents. */
export async function endRounds(db: Db): Promise<void> {
  const { rows } = await sql<{ sessionId: string; openRound: string; hasBudget: boolean }>`
    select session_id, open_round, exists (select from budgets where id = open_round) as has_budget from follows
    where open_round is not null
      and open_round not in (select unnest(asked_by) from turns where end_seq is null)`.execute(db);
  await tryEach(rows, ({ sessionId, openRound, hasBudget }) =>
    atomically(db, (tx) => endRound(tx, sessionId, openRound, hasBudget)),
  );
}
