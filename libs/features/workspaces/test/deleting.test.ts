import { whileBackingUp } from '@muster/db';
import { useDatabase } from '@muster/testkit/database';
import { deleteWorkspace } from '../queries/deleting.ts';
import { deleteSession, finishDiscard, takeDiscard } from '../queries/discards.ts';

const database = useDatabase();

test("a turn that never stopped goes too, and a workspace's files wait for its sessions'", async () => {
  const gateway = database.as('gateway');
  const [session, other] = [await database.addSession(), await database.addSession()];
  await database.queueTurn(session);
  await deleteWorkspace(gateway, session.workspaceId, async () => {});
  expect(await database.query('select id from sessions union all select id from turns')).toEqual([{ id: other.id }]);

  const first = await takeDiscard(gateway, 3600);
  expect([first, await takeDiscard(gateway, 3600)]).toMatchObject([
    { sessionId: session.id, isWorkspace: false },
    undefined,
  ]);
  await finishDiscard(gateway, first);
  expect(await takeDiscard(gateway, 3600)).toMatchObject({ copyId: session.workspaceId, isWorkspace: true });
});

test("a deleted session's files stay until no backup is running", async () => {
  const gateway = database.as('gateway');
  const session = await database.addSession();
  await whileBackingUp(database.connect(), async () => {
    await whileBackingUp(database.connect(), () => deleteSession(gateway, session.id));
    expect(await takeDiscard(gateway, 3600)).toBeUndefined();
  });
  expect(await takeDiscard(gateway, 3600)).toMatchObject({ sessionId: session.id });
});
