import { randomUUID } from 'node:crypto';
import { stamp } from '@muster/contracts';
import { until } from '@muster/testkit';
import { useDatabase } from '@muster/testkit/database';
import * as fc from 'fast-check';
import { createBudget, deleteBudget, findBudget, updateBudget } from '../src/ledger/budgets.ts';
import { takeHold } from '../src/ledger/holds.ts';
import { rollUp } from '../src/ledger/roll-up.ts';
import { openStandaloneCall, settleStandaloneCall } from '../src/ledger/standalone-calls.ts';
import { GroupCommit } from '../src/log/group-commit.ts';

const database = useDatabase();
let admin;
let worker;
beforeEach(async () => {
  admin = await database.addUser('admin');
  worker = database.as('agent-worker');
});

const addNewBudget = (limitUsd, fields) =>
  createBudget(database.db, { period: 'total', limitUsd, unpriced: 'refuse', createdBy: admin.id, ...fields });

/** It is old enough for its counter to last. */
async function addBudget(limitUsd, fields) {
  const budget = await addNewBudget(limitUsd, fields);
  await database.query("update budgets set created_at = now() - interval '1 hour' where id = $1", [budget.id]);
  return budget;
}

async function usedOf({ id }) {
  const { spentUsd, heldUsd } = await findBudget(database.db, admin, id);
  return Number(spentUsd) + Number(heldUsd);
}

/** A claimed session. `step` ends its open call at a cost and starts one with a hold, in one write. */
async function caller(fields, commits = new GroupCommit(worker)) {
  const session = await database.addSession(fields);
  const turnId = await database.queueTurn(session);
  const { epoch } = await database.claim(session.id);
  const { id: sessionId, userId, workspaceId } = session;
  let afterSeq = 1;
  let open;
  async function step({ cost = 0, hold, callId = randomUUID() }) {
    const drafts = [
      open && { type: 'model.finished', turnId, callId: open, finish: 'stop', estimated: false, costUsd: `${cost}` },
      hold !== undefined && { type: 'model.started', turnId, callId, model: 'p/m', holdUsd: `${hold}` },
    ].filter(Boolean);
    const events = stamp(drafts, afterSeq, new Date().toISOString());
    const result = await commits.append({ sessionId, epoch, afterSeq, events });
    if (result === 'over-budget') return result;
    afterSeq += events.length;
    open = hold === undefined ? undefined : callId;
    return result;
  }
  const holdAhead = (callId, usd) =>
    takeHold(worker, {
      holder: { id: sessionId, epoch },
      ask: { full: usd, decent: usd, least: usd },
      scheduleId: null,
      ...{ callId, sessionId, userId, workspaceId, turnId },
    });
  return { ...session, step, holdAhead };
}

test('workers that start calls at once never hold more than the limit together', async () => {
  const budget = await addBudget('10');
  const callers = await Promise.all(Array.from({ length: 8 }, () => caller()));
  const results = await Promise.all(callers.map(({ step }) => step({ hold: 3 })));
  expect(results.sort()).toEqual([...Array(3).fill('budgeted'), ...Array(5).fill('over-budget')]);
  expect(await usedOf(budget)).toBe(9);
  expect(await database.query("select from events where type = 'model.started'")).toHaveLength(3);
});

test('a budget that has no room refuses only the sessions that it binds', async () => {
  const commits = new GroupCommit(worker);
  const [tight, roomy, free] = await Promise.all([1, 2, 3].map(() => caller({}, commits)));
  await addBudget('1', { sessionId: tight.id });
  await addBudget('9', { userId: roomy.userId });
  const results = await Promise.all([tight, roomy, free].map(({ step }) => step({ hold: 2 })));
  expect(results).toEqual(['over-budget', 'budgeted', 'stored']);
});

test("a call's end gives its hold back, and what it cost beyond that counts in the same write", async () => {
  await addBudget('10');
  const { step } = await caller();
  expect([await step({ hold: 8 }), await step({ cost: 1, hold: 8 })]).toEqual(['budgeted', 'budgeted']);
  expect([await step({ cost: 9, hold: 1 }), await step({ cost: 9 })]).toEqual(['over-budget', 'stored']);
  expect([await step({ hold: 1 }), await step({ hold: 0 })]).toEqual(['over-budget', 'stored']);
});

test('a hold that was taken ahead counts once', async () => {
  await addBudget('10');
  const [ahead, other] = [await caller(), await caller()];
  const callId = randomUUID();
  await ahead.holdAhead(callId, '6');
  expect(await other.step({ hold: 5 })).toBe('over-budget');
  expect([await ahead.step({ hold: 6, callId }), await other.step({ hold: 4 })]).toEqual(['stored', 'budgeted']);
});

test('a lowered limit, and a call outside any log that cost more than its hold, bind the next call', async () => {
  const { id } = await addBudget('10');
  const { step } = await caller();
  await step({ hold: 1 });
  const call = { id: randomUUID(), userId: admin.id, kind: 'test', model: 'p/m', holdUsd: '0', held: {} };
  await openStandaloneCall(worker, call);
  await settleStandaloneCall(worker, { callId: call.id, finish: 'stop', estimated: false, costUsd: '7' });
  expect([await step({ hold: 4 }), await step({ hold: 3 })]).toEqual(['over-budget', 'budgeted']);
  await updateBudget(database.db, id, { limitUsd: '8' });
  expect(await step({ hold: 2 })).toBe('over-budget');
});

test('a call that began as the budget was made, and so passed no counter, soon counts too', async () => {
  const [first, second] = [await caller(), await caller()];
  await addNewBudget('10');
  await first.step({ hold: 1 });
  const unseen = { id: randomUUID(), userId: admin.id, kind: 'test', model: 'p/m', holdUsd: '7', held: {} };
  await openStandaloneCall(worker, unseen);
  await database.query(
    'select pg_sleep_until(counted_at + (counted_at - created_at)) from budget_counters join budgets on id = budget_id',
  );
  expect([await second.step({ hold: 3 }), await second.step({ hold: 2 })]).toEqual(['over-budget', 'budgeted']);
});

test('while a budget has room, its calls are not added up again, however far behind the ledger is', async () => {
  await addBudget('1000');
  const { step } = await caller();
  const counter = () => database.query('select used_usd, counted_at from budget_counters');
  await step({ hold: 5 });
  const [{ countedAt }] = await counter();
  for (let count = 0; count < 5; count++) await step({ cost: 1, hold: 5 });
  expect(await counter()).toEqual([{ usedUsd: '10', countedAt }]);
});

test('a call goes on if its budget is deleted while it is being counted', async () => {
  const budget = await addBudget('1000');
  const { step } = await caller();
  const waiting = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
  let stepping;
  await database.db.transaction().execute(async (tx) => {
    await deleteBudget(tx, budget.id);
    stepping = step({ hold: 5 });
    await until('the count to wait', async () => (await database.query(waiting)).length);
  });
  await stepping;
  expect(await database.query('select hold_usd from model_calls')).toEqual([{ holdUsd: '5' }]);
});

test('a counter is never below what is spent and held, whatever happens in whatever order', async () => {
  const move = fc.record({ hold: fc.option(fc.nat(6), { nil: undefined }), cost: fc.nat(3), isAhead: fc.boolean() });
  const rounds = fc.array(fc.tuple(move, move, move), { minLength: 4, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(rounds, async (moves) => {
      const commits = new GroupCommit(worker);
      const first = await caller({}, commits);
      const { userId, workspaceId } = first;
      const callers = [first, await caller({ userId, workspaceId }, commits), await caller({ userId, workspaceId })];
      const budgets = [await addBudget('25', { userId }), await addBudget('9', { sessionId: first.id })];
      for (const round of moves) {
        const steps = round.map(async ({ isAhead, ...fields }, at) => {
          const callId = randomUUID();
          if (isAhead && fields.hold) await callers[at].holdAhead(callId, `${fields.hold}`);
          await callers[at].step({ ...fields, callId });
        });
        await Promise.all([...steps, rollUp(database.as('ledger'), 2)]);
        for (const budget of budgets) {
          const [counter] = await database.query('select used_usd from budget_counters where budget_id = $1', [
            budget.id,
          ]);
          expect(Number(counter?.usedUsd ?? Number.POSITIVE_INFINITY)).toBeGreaterThanOrEqual(await usedOf(budget));
        }
      }
    }),
    { numRuns: 15 },
  );
});
