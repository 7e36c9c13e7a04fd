import { randomUUID } from 'node:crypto';
import { useDatabase } from '@muster/testkit/database';
import { Placements } from '../src/workspaces/placements.ts';
import { countApproval, createRule, listRules, rulesIn } from '../src/workspaces/rules.ts';
import { deleteMember } from '../src/workspaces/workspaces.ts';

const database = useDatabase();
const gateway = () => database.as('gateway');
let workspaceId;
let member;

beforeEach(async () => {
  workspaceId = await database.addWorkspace(await database.addUser());
  member = await database.addMember(workspaceId);
});

const addRule = (effect, fields) =>
  createRule(gateway(), {
    workspaceId,
    effect,
    source: 'manual',
    match: { tool: 'bash' },
    createdBy: member.id,
    ...fields,
  });

test('a working copy passes to another runner only once its own is dead, and then to one', async () => {
  const placements = new Placements(database.as('agent-worker'));
  const [disk, first, ...others] = Array.from({ length: 4 }, () => randomUUID());
  const offerToOthers = () => Promise.all(others.map((runner) => placements.offer(workspaceId, { runner, disk })));
  await placements.offer(workspaceId, { runner: first, disk });
  await offerToOthers();
  expect(await placements.find(workspaceId)).toEqual({ runner: first, generation: 1 });
  await placements.recordDead(first);
  expect(await placements.find(workspaceId)).toBeUndefined();
  expect(await placements.last(workspaceId)).toMatchObject({ disk, deadForMs: expect.any(Number) });
  expect(await placements.offer(workspaceId, { runner: first, disk })).toBeUndefined();
  await offerToOthers();
  const { runner, generation } = await placements.find(workspaceId);
  expect([others.includes(runner), generation]).toEqual([true, 2]);
});

test('when its author leaves, a rule that allows stops counting, and one that denies stays', async () => {
  const effects = async () =>
    (await rulesIn(database.as('agent-worker'), workspaceId)).map(({ effect }) => effect).sort();
  for (const effect of ['allow', 'allow', 'deny']) await addRule(effect);
  expect(await effects()).toEqual(['allow', 'deny']);
  await deleteMember(gateway(), workspaceId, member.id);
  expect(await effects()).toEqual(['deny']);
});

test("not even an admin reads a rule that was made of another person's commands", async () => {
  await addRule('allow', { userId: member.id });
  const countFor = async (user) => (await listRules(gateway(), user, { limit: 9, workspaceId })).items.length;
  expect([await countFor(member), await countFor(await database.addUser('admin'))]).toEqual([1, 0]);
});

test('a denial starts the count towards a learned rule anew', async () => {
  const reached = [];
  for (const isAllowed of [true, true, false, true, true, true])
    reached.push(await countApproval(gateway(), { workspaceId, userId: member.id }, [{ tool: 'bash' }], isAllowed, 3));
  expect(reached).toEqual([false, false, false, false, false, true]);
});
