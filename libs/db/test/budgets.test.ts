import { randomUUID } from 'node:crypto';
import { useDatabase } from '@muster/testkit/database';
import { recordCallNeeds } from '../src/ledger/budget-needs.ts';
import { createBudget, deleteBudget, findBudget, listBudgets, updateBudget } from '../src/ledger/budgets.ts';
import { takeHold } from '../src/ledger/holds.ts';
import { rollUp } from '../src/ledger/roll-up.ts';
import { settleLostStandaloneCalls } from '../src/ledger/standalone-calls.ts';
import { abandon } from '../src/log/claims.ts';
import { listNotifications, warnOfBudgets } from '../src/people/notifications.ts';

const database = useDatabase();
let admin;
beforeEach(async () => {
  admin = await database.addUser('admin');
});

const addBudget = (limitUsd, fields) =>
  createBudget(database.as('gateway'), {
    period: 'total',
    limitUsd,
    unpriced: 'refuse',
    createdBy: admin.id,
    ...fields,
  });
const standingOf = ({ id }) => findBudget(database.db, admin, id);

async function caller(fields) {
  const session = await database.addSession(fields);
  const turnId = await database.queueTurn(session);
  const claim = await database.claim(session.id);
  const { id: sessionId, userId, workspaceId } = session;
  const hold = (full, more) =>
    takeHold(database.as('agent-worker'), {
      holder: { id: sessionId, epoch: claim.epoch },
      callId: randomUUID(),
      ask: { full, decent: full, least: full },
      sessionId,
      userId,
      workspaceId,
      scheduleId: null,
      turnId,
      ...more,
    });
  return { ...session, turnId, claim, hold };
}

test('calls that ask at once never hold more than the limit together', async () => {
  const budget = await addBudget('1');
  const callers = await Promise.all(Array.from({ length: 8 }, () => caller()));
  const answers = await Promise.all(callers.map(({ hold }) => hold('0.3')));
  expect(answers.map(({ verdict }) => verdict).sort()).toEqual([...Array(3).fill('held'), ...Array(5).fill('wait')]);
  expect((await standingOf(budget)).heldUsd).toBe('0.9');
});

test('a hold that is repeated counts once, and ends with its claim', async () => {
  const budget = await addBudget('1');
  const { hold, claim } = await caller();
  for (const _ of [1, 2]) expect((await hold('0.8')).verdict).toBe('held');
  expect((await standingOf(budget)).heldUsd).toBe('0.8');
  await abandon(database.db, claim, 0);
  expect((await standingOf(budget)).heldUsd).toBe('0');
});

test('a call counts exactly once as it goes from hold to row to totals', async () => {
  const budget = await addBudget('1');
  const { hold, claim, turnId } = await caller();
  const callId = randomUUID();
  await hold('0.5', { callId });
  await claim.append([{ type: 'model.started', turnId, callId, model: 'p/m', holdUsd: '0.5' }]);
  expect(await standingOf(budget)).toMatchObject({ heldUsd: '0.5', spentUsd: '0' });
  await claim.append([{ type: 'model.finished', turnId, callId, finish: 'stop', estimated: false, costUsd: '0.1' }]);
  expect(await standingOf(budget)).toMatchObject({ heldUsd: '0', spentUsd: '0.1' });
  await rollUp(database.as('ledger'), 10);
  expect(await standingOf(budget)).toMatchObject({ heldUsd: '0', spentUsd: '0.1' });
});

test('a new budget starts from what was spent, whether that is rolled up or not', async () => {
  const { userId, hold } = await caller();
  await database.addModelCall({ user_id: userId, cost_usd: '0.1' });
  await rollUp(database.db, 10);
  await database.addModelCall({ user_id: userId, cost_usd: '0.2' });
  await database.addModelCall({ user_id: admin.id, cost_usd: '5' });
  const budget = await addBudget('0.3', { userId });
  expect(budget).toMatchObject({ spentUsd: '0.3', status: 'spent' });
  expect(await hold('0.01')).toMatchObject({ verdict: 'spent', budgetId: budget.id });
  expect((await (await caller()).hold('0.01')).verdict).toBe('free');
});

test('the tightest budget cuts a hold down, and refuses a call without prices', async () => {
  const { workspaceId, hold } = await caller();
  await addBudget('9', { unpriced: 'allow' });
  const tight = await addBudget('0.4', { workspaceId });
  expect(await hold('1', { ask: { full: '1', decent: '0.2', least: '0.1' } })).toMatchObject({
    verdict: 'held',
    usd: '0.4',
  });
  expect(await hold(null, { ask: null })).toMatchObject({ verdict: 'unpriced', budgetId: tight.id });
});

test("a session's budget binds its children", async () => {
  const root = await database.addSession();
  const budget = await addBudget('0.1', { sessionId: root.id });
  const child = await caller({
    userId: root.userId,
    workspaceId: root.workspaceId,
    parentId: root.id,
    ancestors: [root.id],
  });
  expect(await child.hold('0.2')).toMatchObject({ verdict: 'spent', budgetId: budget.id });
});

test('a lost call outside any log is unknown, and counts at its hold', async () => {
  const open = { user_id: admin.id, outcome: null, hold_usd: '0.7' };
  const id = await database.addModelCall({ ...open, started_at: '2020-01-01' });
  await database.addModelCall(open);
  expect(await settleLostStandaloneCalls(database.as('scheduler'), 3600)).toBe(1);
  expect(
    await database.query('select id, estimated, cost_usd from model_calls where outcome = $1', ['unknown']),
  ).toEqual([{ id, estimated: true, costUsd: '0.7' }]);
});

test('a warning is sent once for a limit', async () => {
  await addBudget('1');
  await database.addModelCall({ user_id: admin.id, cost_usd: '0.85' });
  const scheduler = database.as('scheduler');
  await Promise.all([warnOfBudgets(scheduler), warnOfBudgets(scheduler)]);
  await warnOfBudgets(scheduler);
  expect((await listNotifications(database.db, admin.id, { limit: 9 })).items).toMatchObject([
    { type: 'budget.warning' },
  ]);
});

const inbox = async () => (await listNotifications(database.as('gateway'), admin.id, { limit: 9 })).items;

test('a budget warns under 80% when the calls that it binds will soon not fit', async () => {
  const [session, other] = [await database.addSession(), await database.addSession()];
  const { id } = await addBudget('10', { workspaceId: session.workspaceId });
  await database.addModelCall({ workspace_id: session.workspaceId, user_id: admin.id, cost_usd: '5' });
  async function afterNeed({ id: sessionId, workspaceId, userId }, usd) {
    await recordCallNeeds(database.as('agent-worker'), [{ sessionId, workspaceId, userId, scheduleId: null, usd }]);
    await warnOfBudgets(database.as('scheduler'));
    const { status, neededUsd } = await findBudget(database.as('gateway'), admin, id);
    return [status, neededUsd, (await inbox()).map(({ text }) => text)];
  }
  const warning = expect.stringMatching(/will soon have too little left: \$5 of \$10 is spent.*room for \$3/);
  expect(await afterNeed(other, '9')).toEqual(['ok', null, []]);
  expect(await afterNeed(session, '2')).toEqual(['ok', '2', []]);
  expect(await afterNeed(session, '3')).toEqual(['warning', '3', [warning]]);
  expect(await afterNeed(session, '1')).toEqual(['warning', '3', [warning]]);
  await database.query("update budgets set needed_at = needed_at - interval '25 hours'");
  expect((await afterNeed(session, '1')).slice(0, 2)).toEqual(['ok', '1']);
});

test('a warning leaves the inbox when its budget is raised or removed', async () => {
  const [raised, removed, kept] = [await addBudget('1'), await addBudget('1'), await addBudget('1.00')];
  await database.addModelCall({ user_id: admin.id, cost_usd: '0.85' });
  await warnOfBudgets(database.as('scheduler'));
  expect(await inbox()).toHaveLength(3);
  await updateBudget(database.db, raised.id, { limitUsd: '5' });
  await deleteBudget(database.db, removed.id);
  expect(await inbox()).toMatchObject([{ data: { budgetId: kept.id } }]);
});

test('a member sees only the budgets of the team, of their workspaces and of their own', async () => {
  const own = await database.addSession();
  const others = await database.addSession();
  const scopesOf = ({ id, userId, workspaceId }) => [{ workspaceId }, { userId }, { sessionId: id }];
  const seen = await Promise.all([{}, ...scopesOf(own)].map((scope) => addBudget('1', scope)));
  for (const scope of scopesOf(others)) await addBudget('1', scope);
  const { items } = await listBudgets(database.as('gateway'), await database.userOf(own.userId), { limit: 99 });
  expect(items.map(({ id }) => id).sort()).toEqual(seen.map(({ id }) => id).sort());
});
