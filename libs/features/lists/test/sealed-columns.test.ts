import { randomUUID } from 'node:crypto';
import { isDatabaseKey, Policies, reseal, SEALED, Sealer, sealCredential, unopenedBy } from '@muster/db';
import { useDatabase } from '@muster/testkit/database';
import { SEALED_COLUMNS } from '../queries/index.ts';

const database = useDatabase();

test('every column of bytes is in the list of what is sealed, or is known to be under no key', async () => {
  const NOT_SEALED = [
    'chat_threads.digest',
    'checkpoints.state',
    'device_logins.hash',
    'idempotency_keys.request_hash',
    'invitations.hash',
    'link_codes.hash',
    'mcp_sign_ins.hash',
    'sign_in_links.hash',
    'skill_files.content',
    'skills.markdown',
    'tokens.hash',
  ];
  const columns = await database.query(
    `select table_name || '.' || column_name as name from information_schema.columns
    where table_schema = 'public' and (data_type = 'bytea' or column_name like '%sealed%')`,
  );
  const sealed = SEALED_COLUMNS.map(({ table, column }) => `${table}.${column}`);
  expect(
    columns
      .map(({ name }) => name)
      .filter((name) => !NOT_SEALED.includes(name))
      .sort(),
  ).toEqual(sealed.sort());
});

test('the only sealed values that are not masked are those that no turn is given', () => {
  const unmasked = SEALED_COLUMNS.filter(({ credentials }) => !credentials).map(({ table }) => table);
  expect(unmasked.sort()).toEqual(['idempotency_keys', 'mcp_sign_ins', 'sso', 'webhooks']);
});

test.each(['gateway', 'agent-worker'])('the %s may read every column that it masks from', async (service) => {
  const policies = new Policies(database.as(service), database.sealer, SEALED_COLUMNS, {});
  expect((await policies.masker('everyone')).mask('plain text')).toBe('plain text');
});

test('a rotation seals anew what the earlier key opens, and counts what no key does', async () => {
  const { db, sealer } = database;
  const owner = await database.addUser();
  const kept = await database.addWorkspace(owner);
  const lost = await database.addWorkspace(owner);
  for (const [id, key] of [
    [kept, sealer],
    [lost, new Sealer('a lost key')],
  ])
    await db
      .updateTable('workspaces')
      .set({ sealedCredential: sealCredential(key, id, { token: 't' }) })
      .where('id', '=', id)
      .execute();
  const next = new Sealer(randomUUID());
  expect(await db.transaction().execute((tx) => reseal(tx, [sealer], next, SEALED_COLUMNS))).toBe(1);
  expect(await isDatabaseKey(db, next, SEALED_COLUMNS)).toBe(true);
  expect(await isDatabaseKey(db, sealer, SEALED_COLUMNS)).toBe(false);
  expect(await unopenedBy(db, next, SEALED_COLUMNS)).toEqual({ [SEALED.gitCredential.holds]: 1 });
});
