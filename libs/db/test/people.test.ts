import { useDatabase } from '@muster/testkit/database';
import { sendersWithoutAccess } from '../src/people/access.ts';
import { addAuditEntry, listAudit, withdrawAuditEntry } from '../src/people/audit.ts';
import { findByToken } from '../src/people/callers.ts';
import { setFirstAdminToken } from '../src/people/first-admin.ts';
import { createToken, revokeToken, signOutBrowsers } from '../src/people/tokens.ts';
import { findPasswordHash, removeUser, restoreUser, savePasswordHash, updateUser } from '../src/people/users.ts';
import { deleteMember } from '../src/workspaces/workspaces.ts';

const database = useDatabase();
const gateway = () => database.as('gateway');
const addToken = ({ id }, kind = 'token') =>
  createToken(gateway(), { userId: id, name: 't', kind, scopes: ['read'], expiresAt: null });
const ownerOf = async ({ token }) => (await findByToken(gateway(), token))?.user.id;

test('a token is stored as a hash, and only its owner revokes it', async () => {
  const owner = await database.addUser();
  const other = await database.addUser();
  const token = await addToken(owner);
  const stored = JSON.stringify(await database.query("select t::text, encode(hash, 'escape') from tokens t"));
  expect(stored).not.toContain(token.token.slice(-40));
  expect(await revokeToken(gateway(), other.id, token.id)).toBe(false);
  expect(await ownerOf(token)).toBe(owner.id);
  expect(await revokeToken(gateway(), owner.id, token.id)).toBe(true);
  expect(await ownerOf(token)).toBeUndefined();
});

test("signing out of other browsers leaves this one, tokens, and other people's browsers", async () => {
  const user = await database.addUser();
  const other = await database.addUser();
  const tokens = await Promise.all([
    addToken(user, 'password'),
    addToken(user, 'password'),
    addToken(user),
    addToken(other, 'password'),
  ]);
  await signOutBrowsers(gateway(), user.id, tokens[0].id);
  expect(await Promise.all(tokens.map(ownerOf))).toEqual([user.id, undefined, user.id, other.id]);
});

test('a removed user who is restored gets no token, password or workspace back', async () => {
  const user = await database.addUser();
  await database.addWorkspace(user);
  const token = await addToken(user);
  await savePasswordHash(gateway(), user.id, 'hash');
  await removeUser(gateway(), user.id);
  await restoreUser(gateway(), user.id);
  expect(await ownerOf(token)).toBeUndefined();
  expect(await findPasswordHash(gateway(), user.id)).toBeUndefined();
  expect(await database.query('select from memberships')).toEqual([]);
});

test('of two admins who step down at once, one stays', async () => {
  const admins = await Promise.all([database.addUser('admin'), database.addUser('admin')]);
  const outcomes = await Promise.allSettled(admins.map(({ id }) => updateUser(gateway(), id, { role: 'member' })));
  expect(outcomes.flatMap(({ reason }) => reason?.message ?? [])).toEqual([expect.stringContaining('last admin')]);
  expect(await database.query("select from users where role = 'admin'")).toHaveLength(1);
});

test("a restart does not bring back the operator's token once it is revoked", async () => {
  const { db } = database;
  expect(await setFirstAdminToken(db, 'first', 'a secret')).toBe(true);
  const { user, token } = await findByToken(db, 'a secret');
  await revokeToken(db, user.id, token.id);
  expect(await setFirstAdminToken(db, 'first', 'a secret')).toBe(false);
  expect(await findByToken(db, 'a secret')).toBeUndefined();
});

test('an open turn is found once its sender has left the workspace', async () => {
  const session = await database.addSession({ visibility: 'workspace' });
  const colleague = await database.addMember(session.workspaceId);
  await database.queueTurn(session);
  await database.queueTurn({ id: session.id, userId: colleague.id });
  expect(await sendersWithoutAccess(gateway())).toEqual([]);
  await deleteMember(gateway(), session.workspaceId, colleague.id);
  expect(await sendersWithoutAccess(gateway())).toEqual([{ sessionId: session.id, userId: colleague.id }]);
});

test('the gateway can withdraw the entry of a request under way, and no other', async () => {
  const add = (outcome) => addAuditEntry(gateway(), { action: 'deleteRule', address: '', details: {}, outcome });
  const [underWay, done, old] = [await add('unknown'), await add('ok'), await add('unknown')];
  await database.db.updateTable('audit').set({ createdAt: '2020-01-01T00:00:00Z' }).where('id', '=', old).execute();
  await expect(withdrawAuditEntry(database.as('agent-worker'), underWay)).rejects.toMatchObject({ code: '42501' });
  for (const id of [underWay, done, old]) await withdrawAuditEntry(gateway(), id);
  expect((await listAudit(gateway(), { limit: 9 })).items.map(({ id }) => id).sort()).toEqual([done, old].sort());
});

test('the audit log keeps no free text about a personal thing, and the gateway cannot rewrite it', async () => {
  const entry = { action: 'createSkill', address: '127.0.0.1', outcome: 'unknown' };
  await addAuditEntry(gateway(), { ...entry, details: { personal: true, markdown: 'private words' } });
  expect((await listAudit(gateway(), { limit: 9 })).items).toMatchObject([
    { details: { personal: true, markdown: '[hidden]' } },
  ]);
  for (const change of [gateway().updateTable('audit').set({ details: '{}' }), gateway().deleteFrom('audit')])
    await expect(change.execute()).rejects.toMatchObject({ code: '42501' });
});
