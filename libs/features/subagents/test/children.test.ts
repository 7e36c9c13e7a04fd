import { randomUUIDv7 } from 'node:crypto';
import { appendInput, readEvents } from '@muster/db';
import { costOfChildTurn } from '@muster/features/sessions/queries';
import { useDatabase } from '@muster/testkit/database';
import { AGENT_LIMITS } from '../contract/values.ts';
import { dueChildren, reportChild } from '../queries/ends.ts';
import { startChildTurn } from '../queries/starting.ts';

const database = useDatabase();
const worker = () => database.as('agent-worker');

async function addParent() {
  const session = await database.addSession();
  return { ...session, turnId: await database.queueTurn(session), ancestors: [] };
}

async function startChild(parent, callId = randomUUIDv7()) {
  const ancestors = [...parent.ancestors, parent.id];
  const { childId, childTurnId } = await startChildTurn(worker(), {
    parentId: parent.id,
    parentTurnId: parent.turnId,
    callId,
    childId: randomUUIDv7(),
    title: 'A task',
    isStep: false,
    session: { copyId: parent.workspaceId, role: null },
    queued: database.turnInput(parent.userId, { ancestors }),
  });
  return { ...parent, id: childId, turnId: childTurnId, ancestors };
}

const end = ({ id, turnId }, status) => database.endTurn(id, turnId, status);
const dueIds = async () => (await dueChildren(worker())).map(({ childId }) => childId);

test('a call that is repeated starts one child, as private as its parent', async () => {
  const parent = await addParent();
  const callId = randomUUIDv7();
  const [first, again] = await Promise.all([startChild(parent, callId), startChild(parent, callId)]);
  expect(again).toEqual(first);
  expect(await database.query('select id, visibility from sessions where parent_id is not null')).toEqual([
    { id: first.id, visibility: 'private' },
  ]);
});

test('children that start at once keep to the limit', async () => {
  const parent = await addParent();
  const outcomes = await Promise.allSettled(Array.from({ length: AGENT_LIMITS.atOnce + 2 }, () => startChild(parent)));
  expect(outcomes.flatMap(({ reason }) => reason?.message ?? [])).toEqual(
    Array(2).fill(expect.stringContaining('the limit')),
  );
  expect(await database.query('select from child_turns')).toHaveLength(AGENT_LIMITS.atOnce);
});

test("a child's end that several workers notice wakes its parent, and is in that log once", async () => {
  const parent = await addParent();
  const child = await startChild(parent);
  await (await database.claim(parent.id)).append([], { wakeAt: null });
  expect(await dueIds()).toEqual([]);
  await end(child);
  const [due] = await dueChildren(worker());
  await Promise.all([1, 2, 3].map(() => reportChild(worker(), due)));
  expect((await readEvents(database.db, parent.id, 1, 9)).events).toMatchObject([
    { type: 'child.finished', childId: child.id, status: 'completed' },
  ]);
  expect(await dueIds()).toEqual([]);
  expect((await database.claim(parent.id)).epoch).toBe(2);
});

test.each([
  ['has failed', (parent) => end(parent, 'failed'), true],
  [
    'is being cancelled',
    ({ id, turnId, userId }) => appendInput(database.db, id, { type: 'turn.cancel_requested', turnId, userId }),
    true,
  ],
  ['has completed', (parent) => end(parent), false],
])("whether a child must stop when its parent's turn %s", async (_, change, mustStop) => {
  const parent = await addParent();
  const child = await startChild(parent);
  await change(parent);
  expect(await dueIds()).toEqual(mustStop ? [child.id] : []);
});

test('a grandchild must stop once its parent has ended, since nobody will wait for it', async () => {
  const child = await startChild(await addParent());
  const grandchild = await startChild(child);
  await end(child);
  expect((await dueIds()).sort()).toEqual([child.id, grandchild.id].sort());
});

test("a child's cost includes its own children's, and is unknown if one call has no price", async () => {
  const parent = await addParent();
  const child = await startChild(parent);
  const grandchild = await startChild(child);
  const spend = ({ id, turnId, userId }, cost) =>
    database.addModelCall({ user_id: userId, session_id: id, turn_id: turnId, cost_usd: cost });
  await Promise.all([spend(parent, '5'), spend(child, '0.1'), spend(grandchild, '0.2')]);
  expect(await costOfChildTurn(worker(), child.turnId)).toBe('0.3');
  await spend(grandchild, null);
  expect(await costOfChildTurn(worker(), child.turnId)).toBeNull();
});
