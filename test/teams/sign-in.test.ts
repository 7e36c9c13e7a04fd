import fs from 'node:fs';
import { join as joinPath } from 'node:path';
import { routes } from '@muster/api';
import { Client } from '@muster/client';
import { CliRun, muster, until } from '@muster/testkit';
import { expectNotStored, problem, query, useStack } from '../support.ts';
import { join, PASSWORD, secretOf, Visitor } from './support.ts';

const stack = useStack();

const stranger = () => new Visitor(stack.url);
const signIn = (visitor, email, password = PASSWORD) => visitor.call(routes.signInWithPassword, { email, password });
const printedLink = () => /http\S+\/link#\w+/.exec(stack.launcher.stdout)?.[0];

test('the printed link signs the first admin in once, and is printed until they have a password', async () => {
  const [visitor, token] = [stranger(), secretOf({ url: printedLink() })];
  const { body: admin, headers } = await visitor.call(routes.signInWithLink, { token });
  expect(headers.get('set-cookie')).toMatch(
    /^muster_sign_in_\w+=\w+; Max-Age=\d+; Path=\/; HttpOnly; SameSite=Strict$/,
  );
  expect(await visitor.me()).toMatchObject({ role: 'admin', hasPassword: false, mayResetPassword: true });
  expect((await stranger().call(routes.signInWithLink, { token })).body.code).toBe('link_expired');

  expect((await visitor.call(routes.setPassword, { password: PASSWORD })).body.detail).toMatch(/email address/);
  await stack.admin.call(routes.updateUser, { params: admin, body: { email: 'root@example.com' } });
  await visitor.call(routes.setPassword, { password: PASSWORD });
  await stack.stop();
  await stack.start();
  expect([printedLink(), (await visitor.me()).id]).toEqual([undefined, admin.id]);
});

test('the last admin can be neither removed nor demoted', async () => {
  const params = await stack.admin.call(routes.getMe, {});
  await stack.admin.call(routes.createUser, { body: { name: 'bot', role: 'admin', kind: 'service' } });
  await expect(stack.admin.call(routes.removeUser, { params })).rejects.toMatchObject(problem(409, /last admin/));
  await expect(stack.admin.call(routes.updateUser, { params, body: { role: 'member' } })).rejects.toMatchObject(
    problem(409),
  );
});

test("the data folder's token stays revoked after a start, and the folder gets a new one", async () => {
  const read = () => fs.readFileSync(joinPath(stack.dataDir, 'secrets/admin-token'), 'utf8').trim();
  const old = new Client(stack.url, read());
  await old.call(routes.signOut, {});
  await stack.stop();
  await stack.start();
  await expect(old.call(routes.getMe, {})).rejects.toMatchObject(problem(401));
  expect((await new Client(stack.url, read()).call(routes.getMe, {})).role).toBe('admin');
});

test('behind a TLS proxy the cookie is Secure and bound to its host', async () => {
  const { email } = await join(stack);
  const headers = { 'x-requested-with': 'test', 'x-forwarded-proto': 'https' };
  const answer = await stranger().call(routes.signInWithPassword, { email, password: PASSWORD }, headers);
  expect(answer.headers.get('set-cookie')).toMatch(/^__Host-muster.*; Secure/);
});

describe('an invitation', () => {
  const invite = (body, client = stack.admin) => client.call(routes.createInvitation, { body });
  const accept = (invitation, password = PASSWORD) =>
    stranger().call(routes.acceptInvitation, { token: secretOf(invitation), name: '李雷', password });

  test('lets one person in, with its role and workspaces', async () => {
    const { id } = await stack.admin.call(routes.createWorkspace, { body: { name: 'w' } });
    const invitation = await invite({ email: ' Li@Example.com ', role: 'viewer', workspaceIds: [id] });
    await expectNotStored(stack, secretOf(invitation));
    expect((await accept(invitation, 'short')).body.detail).toMatch(/^password: must have at least 10/);

    const tries = await Promise.all([accept(invitation), accept(invitation), accept(invitation)]);
    expect(tries.map(({ status }) => status).sort()).toEqual([200, 410, 410]);
    const visitor = stranger();
    expect((await signIn(visitor, 'LI@example.com')).body).toMatchObject({ name: '李雷', role: 'viewer' });
    expect((await visitor.call(routes.listWorkspaces)).body.items).toMatchObject([{ id, right: 'read' }]);
    await expect(invite({ email: 'li@example.com' })).rejects.toMatchObject(problem(409, /has an account/));
    await expectNotStored(stack, PASSWORD);
  });

  test('ends when it is replaced, revoked or old, or its maker is no longer an admin', async () => {
    const maker = await stack.addUser('admin');
    const [replaced, revoked, old] = [
      await invite({ email: 'a@x' }),
      await invite({ email: 'b@x' }),
      await invite({ email: 'c@x' }),
    ];
    const orphan = await invite({ email: 'd@x', role: 'admin' }, maker.client);
    const fresh = await invite({ email: 'a@x' });
    await stack.admin.call(routes.deleteInvitation, { params: revoked });
    await query(stack.run.databaseUrl, 'update invitations set expires_at = now() where id = $1', [old.id]);
    await stack.admin.call(routes.updateUser, { params: maker, body: { role: 'member' } });
    for (const invitation of [replaced, revoked, old, orphan]) expect((await accept(invitation)).status).toBe(410);
    expect((await stack.admin.call(routes.listInvitations, {})).items).toMatchObject([{ id: fresh.id }]);
  });
});

describe('a password', () => {
  test('that is wrong gets the same answer as an unknown address, and both are audited', async () => {
    const { email } = await join(stack);
    const [wrong, unknown] = [await signIn(stranger(), email, 'wrong'), await signIn(stranger(), 'nobody@example.com')];
    expect([wrong.status, wrong.body]).toEqual([401, unknown.body]);
    expect(
      (await stack.admin.call(routes.listAudit, { query: { action: 'signInWithPassword', limit: 2 } })).items,
    ).toMatchObject([
      { outcome: 'refused', details: { email: 'nobody@example.com' } },
      { outcome: 'refused', details: { email } },
    ]);
  });

  test('can be guessed ten times, even at once, and that locks nobody else out', async () => {
    const [{ email }, guesser] = [await join(stack), stranger()];
    const guesses = await Promise.all(Array.from({ length: 14 }, (_, n) => signIn(guesser, email, `guess ${n}`)));
    expect(guesses.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
    const refused = await signIn(guesser, email);
    expect([refused.body.code, Number(refused.headers.get('retry-after')) > 0]).toEqual(['rate_limited', true]);
    expect((await signIn(stranger(), email)).status).toBe(200);
  });

  test('is changed with the present one, which signs the other browsers out', async () => {
    const [{ email, visitor }, other] = [await join(stack), stranger()];
    await signIn(other, email);
    const password = 'crème brûlée 口令';
    expect((await visitor.call(routes.setPassword, { password })).status).toBe(403);
    expect((await visitor.call(routes.setPassword, { password, currentPassword: PASSWORD })).status).toBe(204);
    expect([await other.me(), (await visitor.me()).email]).toEqual([null, email]);
    expect([
      (await signIn(other, email)).status,
      (await signIn(other, email, password.normalize('NFD'))).status,
    ]).toEqual([401, 200]);
    await expectNotStored(stack, PASSWORD);
  });

  test("that is forgotten is reset by an admin's link", async () => {
    const [person, visitor] = [await join(stack), stranger()];
    await visitor.call(routes.signInWithLink, {
      token: secretOf(await stack.admin.call(routes.createSignInLink, { params: person })),
    });
    await visitor.call(routes.setPassword, { password: 'another password' });
    expect((await signIn(stranger(), person.email, 'another password')).status).toBe(200);
    await query(stack.run.databaseUrl, "update tokens set created_at = now() - interval '2 hours' where user_id = $1", [
      person.id,
    ]);
    expect((await visitor.me()).mayResetPassword).toBe(false);
  });

  test('of a removed person opens nothing', async () => {
    const person = await join(stack);
    await stack.admin.call(routes.removeUser, { params: person });
    expect([await person.visitor.me(), (await signIn(stranger(), person.email)).status]).toEqual([null, 401]);
  });
});

test('signing out ends the cookie on the server too', async () => {
  const [{ visitor }, thief] = [await join(stack), stranger()];
  thief.cookies = new Map(visitor.cookies);
  await visitor.call(routes.signOut);
  expect([visitor.cookies.size, await thief.me()]).toEqual([0, null]);
});

test('muster user audit finds a removed person by their email address', async () => {
  const person = await join(stack, {}, 'Gone');
  await stack.admin.call(routes.removeUser, { params: person });
  const { stdout } = await muster(['user', 'audit', '--user', person.email, '--data-dir', stack.dataDir]);
  expect(stdout).toMatch(/Gone +ok +accepted an invitation/);
});

describe('muster login', () => {
  async function begin() {
    const env = { XDG_CONFIG_HOME: stack.folder(), XDG_DATA_HOME: stack.folder() };
    const run = new CliRun(['login', `${stack.url}/sessions/some-page`], { env });
    return { env, run, code: await until('the code', () => /the code (\S+)\./.exec(run.stderr)?.[1]) };
  }

  test('gets a token that a person confirms, and logout revokes it', async () => {
    const { visitor } = await join(stack, {}, 'Grace');
    const { env, run, code } = await begin();
    const body = { code: ` ${code.toLowerCase()} `, decision: 'allow' };
    await expect(stack.admin.call(routes.decideDeviceLogin, { body })).rejects.toMatchObject(problem(403, /console/));
    await visitor.call(routes.decideDeviceLogin, body);
    expect([await run.exited, run.stdout]).toEqual([0, expect.stringMatching(/Signed in as Grace \(member\)/)]);

    const file = joinPath(env.XDG_CONFIG_HOME, 'muster/logins.json');
    const token = JSON.parse(fs.readFileSync(file, 'utf8')).tokens[stack.url];
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
    expect((await muster(['whoami'], { env })).stdout).toMatch(/^Grace/);
    expect((await muster(['whoami', '--data-dir', stack.dataDir], { env })).stdout).toMatch(/^admin/);
    expect((await muster(['whoami', '--url', 'http://127.0.0.1:1'], { env })).stderr).toMatch(/muster login http/);
    expect((await muster(['logout'], { env })).code).toBe(0);
    await expect(new Client(stack.url, token).call(routes.getMe, {})).rejects.toMatchObject(problem(401));
  });

  test('with a pasted token leaves it working after logout', async () => {
    const [{ token, client, id }, env] = [await stack.addUser('member'), { XDG_CONFIG_HOME: stack.folder() }];
    await muster(['login', stack.url, '--with-token'], { env, input: token });
    expect((await muster(['logout'], { env })).stdout).toMatch(/still works/);
    expect(fs.readFileSync(joinPath(env.XDG_CONFIG_HOME, 'muster/logins.json'), 'utf8')).not.toContain(token);
    expect(await client.call(routes.getMe, {})).toMatchObject({ id });
  });

  test('ends when it is turned away', async () => {
    const [{ visitor }, { run, code }] = [await join(stack), await begin()];
    await visitor.call(routes.decideDeviceLogin, { code, decision: 'deny' });
    expect([await run.exited, run.stderr]).toEqual([1, expect.stringMatching(/turned away/)]);
  });

  test('takes a token as Windows pipes it, and then manages people and tokens', async () => {
    const env = { XDG_CONFIG_HOME: stack.folder() };
    const run = async (...args) => (await muster(args, { env })).stdout.trim();
    expect((await muster(['login', stack.url, '--with-token'], { env, input: 'wrong' })).stderr).toMatch(/unknown/);
    await muster(['login', stack.url.slice('http://'.length), '--with-token'], {
      env,
      input: Buffer.from(`\ufeff${stack.token}\r\n`, 'utf16le'),
    });

    await run('user', 'add', 'nightly', '--service');
    const bot = new Client(
      stack.url,
      await run('token', 'add', 'reader', '--user', 'nightly', '--scope', 'read', '--days', '2'),
    );
    expect(await bot.call(routes.getMe, {})).toMatchObject({
      kind: 'service',
      token: { scopes: ['read'], expiresAt: expect.any(String) },
    });
    await run('token', 'revoke', 'reader', '--user', 'nightly');
    expect(await run('token', 'list', '--user', 'nightly')).toMatch(/^NAME.*\nfirst[^\n]*$/);
    expect(await run('user', 'invite', 'new@example.com')).toMatch(/\/join#muster_/);
    expect(await run('user', 'link', 'root@example.com')).toMatch(/\/link#muster_/);
    expect(await run('user', 'set', 'nightly', '--role', 'viewer')).toBe('nightly has the role viewer.');
    await run('user', 'remove', 'nightly');
    expect(await run('user', 'list')).not.toMatch(/nightly/);
    expect(await run('user', 'audit', '--limit', '1')).toMatch(/admin +ok +removed the user \S/);
  });
});
