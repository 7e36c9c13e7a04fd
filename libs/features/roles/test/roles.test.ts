import { allRoles, roleNamed } from '@muster/db';
import { useDatabase } from '@muster/testkit/database';
import { deleteRole, saveRole } from '../queries/roles.ts';

const database = useDatabase();

test('a changed built-in role keeps its limits and can be put back, and a deleted role is refused', async () => {
  const db = database.as('gateway');
  const builtIn = roleNamed(await allRoles(db), 'reviewer');
  await saveRole(db, 'reviewer', { prompt: 'Be brief.' }, false);
  expect(await saveRole(db, 'reviewer', { description: 'Brief' }, false)).toEqual({
    ...builtIn,
    prompt: 'Be brief.',
    description: 'Brief',
    origin: 'changed',
  });
  await saveRole(db, 'auditor', { prompt: 'Audit.' }, true);
  for (const name of ['reviewer', 'auditor']) await deleteRole(db, name);
  const roles = await allRoles(db);
  expect(roleNamed(roles, 'reviewer')).toEqual(builtIn);
  expect(() => roleNamed(roles, 'auditor')).toThrow('there is no role auditor');
});
