import { randomUUID } from 'node:crypto';
import { createToken, notify } from '@muster/db';
import { useDatabase } from '@muster/testkit/database';
import { sql } from 'kysely';
import { readListVersions } from '../queries/list-versions.ts';

const database = useDatabase();

test('a version changes for those who see the change, and for nobody else', async () => {
  const session = await database.addSession({ visibility: 'private' });
  const [colleague, stranger, admin] = [
    await database.addUser('member'),
    await database.addUser('member'),
    await database.addUser('admin'),
  ];
  await database.query("insert into memberships values ($1, $2, 'member')", [session.workspaceId, colleague.id]);
  const tokens = {};
  for (const [name, userId] of Object.entries({
    author: session.userId,
    colleague: colleague.id,
    stranger: stranger.id,
    admin: admin.id,
  }))
    tokens[name] = (
      await createToken(database.db, { userId, name, kind: 'token', scopes: ['read', 'admin'], expiresAt: null })
    ).id;
  const read = () => readListVersions(database.as('gateway'), Object.values(tokens));
  async function changedBy(change) {
    const before = await read();
    await (typeof change === 'string' ? database.query(change) : change());
    const after = await read();
    return Object.entries(tokens).flatMap(([name, id]) =>
      Object.keys(before.get(id))
        .filter((list) => before.get(id)[list] !== after.get(id)?.[list])
        .map((list) => `${name} ${list}`),
    );
  }
  const ask = (needsOther) =>
    `insert into approvals (id, session_id, turn_id, tool, status, needs_other, request_seq)
      select gen_random_uuid(), session_id, id, 'bash', 'pending', ${needsOther}, 1 from turns`;

  expect(await changedBy(() => database.queueTurn(session))).toEqual(['author sessions']);
  expect(await changedBy('update sessions set last_seq = last_seq + 1')).toEqual([]);
  expect(await changedBy("update turns set status = 'waiting'")).toEqual(['author sessions']);
  expect(await changedBy(ask(false))).toEqual(['author approvals']);
  expect(await changedBy(ask(true))).toEqual(['author approvals', 'colleague approvals', 'admin approvals']);
  await database.query("update approvals set status = 'denied'");
  const everyMember = ['author sessions', 'colleague sessions', 'admin sessions'];
  expect(await changedBy("update sessions set visibility = 'workspace'")).toEqual(everyMember);
  expect(await changedBy("update turns set status = 'failed', end_seq = 2")).toEqual(everyMember);
  expect(await changedBy("update sessions set title = 'New'")).toEqual(everyMember);
  const notice = { key: randomUUID(), type: 'test', text: '', page: '/', data: {}, webhooks: sql`false` };
  expect(await changedBy(() => notify(database.db, { ...notice, people: sql`users.id = ${stranger.id}` }))).toEqual([
    'stranger inbox',
  ]);

  await database.query('update tokens set revoked_at = now() where id = $1', [tokens.admin]);
  expect([...(await read()).keys()].sort()).toEqual([tokens.author, tokens.colleague, tokens.stranger].sort());
});
