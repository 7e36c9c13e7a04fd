import { randomUUID } from 'node:crypto';
import { routes, Scope, scopeOf } from '@muster/api';
import { call, openSession } from '@muster/testkit';
import { problem, query, useStack } from '../support.ts';
import { join, share, tokenFor } from './support.ts';

const stack = useStack({ args: ['--scale', 'gateway=2'] });

describe('every route', () => {
  const guarded = Object.entries(routes).filter(([, route]) => route.access.kind !== 'public');
  let s;
  let admin;
  let send;

  beforeAll(async () => {
    const script = [call('present_artifact', { path: 'a' }), call('ask_user', { question: 'Well?' })];
    s = await openSession(stack, script, { visibility: 'workspace' });
    await s.put('a', 'x');
    await s.client.call(routes.putSecret, {
      params: { id: s.workspaceId, secretName: 'A' },
      body: { value: 'a-long-value' },
    });
    const turn = await s.send();
    const approval = await s.decide('deny');
    await s.ended(turn);
    admin = { id: turn.userId };
    const saved = (await s.events('tool.finished'))[0].structuredContent.ref.replace('/session', 'saved');
    const ids = { approval: approval.id, workspace: s.workspaceId, session: s.id, turn: turn.id, self: turn.userId };
    const { model } = await s.client.call(routes.getSession, { params: s });
    const body = {
      name: 's',
      workspaceId: s.workspaceId,
      model,
      prompt: 'Go.',
      tools: [],
      everySeconds: 10,
      paused: true,
    };
    ids.schedule = (await s.client.call(routes.createSchedule, { body })).id;
    const run = await s.client.call(routes.createRun, { params: { id: ids.schedule } });
    const trigger = { ...body, everySeconds: undefined, kind: 'webhook' };
    const { id: triggerId } = await s.client.call(routes.createTrigger, { body: trigger });
    send = ({ method, path, access }, headers) => {
      const filled = path
        .replace('triggers/{id}', `triggers/${triggerId}`)
        .replace('{id}', ids[access.kind] ?? randomUUID())
        .replace('{runId}', run.id)
        .replace('saved/{path}', saved)
        .replace('{secretName}', 'A')
        .replace('members/{userId}', `members/${admin.id}`)
        .replace('{path}', 'a')
        .replace(/text$/, 'text?path=a');
      return fetch(stack.url + filled.replace(/\{\w+\}/g, randomUUID()), { method, headers });
    };
  });

  const statusAs = async (route, { token }) => (await send(route, { authorization: `Bearer ${token}` })).status;

  test.each(guarded)('%s holds against a stranger, a non-member and a viewer', async (_, route) => {
    const [outsider, viewer] = [await stack.addUser('member'), await stack.addUser('viewer')];
    await share(stack, s, viewer, 'owner');
    const { kind, right, atLeast } = route.access;
    expect([(await send(route)).status, await statusAs(route, { token: 'wrong' })]).toEqual([401, 401]);
    if (right) {
      expect(await statusAs(route, outsider)).toBe(404);
      expect(await statusAs(route, viewer)).toBe(right === 'read' ? route.status : 403);
    } else {
      expect((await statusAs(route, outsider)) === 403).toBe(kind === 'self' || atLeast === 'admin');
      expect((await statusAs(route, viewer)) === 403).toBe(kind === 'self' || atLeast !== 'viewer');
    }
  });

  test("refuses an admin's token that lacks its scope", async () => {
    for (const lacking of ['write', 'approve', 'account', 'admin']) {
      const token = await tokenFor(stack, admin, { scopes: Scope.options.filter((scope) => scope !== lacking) });
      const needing = guarded.filter(([, route]) => scopeOf(route) === lacking || route.access.atLeast === lacking);
      expect(needing.length).toBeGreaterThan(0);
      for (const [name, route] of needing) expect([name, await statusAs(route, token)]).toEqual([name, 403]);
    }
  });

  test('that changes anything refuses a cookie that another site had the browser send', async () => {
    const { visitor } = await join(stack, { role: 'admin' });
    const cookie = [...visitor.cookies].map((pair) => pair.join('=')).join('; ');
    for (const [name, route] of Object.entries(routes).filter(
      ([, { method, access }]) => method !== 'GET' && !access.signed,
    )) {
      for (const headers of [{ cookie }, { cookie, 'x-requested-with': 'x', 'sec-fetch-site': 'same-site' }])
        expect([name, await (await send(route, headers)).text()]).toEqual([
          name,
          expect.stringMatching(/X-Requested-With/),
        ]);
    }
  });

  test('under /v1 needs a caller', () => {
    expect(
      Object.values(routes).filter(({ path, access }) => path.includes('/v1/') === (access.kind === 'public')),
    ).toEqual([]);
  });
});

test('a private session is not even shown to an admin, until its author shares it', async () => {
  const author = await stack.addUser('member');
  const s = await openSession(stack, [], { client: author.client });
  const listed = async () =>
    (await stack.admin.call(routes.listSessions, { query: { workspaceId: s.workspaceId } })).items;
  await expect(s.as(stack.admin).events()).rejects.toMatchObject(problem(404));
  expect(await listed()).toEqual([]);
  await author.client.call(routes.updateSession, { params: s, body: { visibility: 'workspace' } });
  expect(await listed()).toMatchObject([{ id: s.id, right: 'manage' }]);
});

test('a workspace keeps an owner', async () => {
  const [owner, other] = [await stack.addUser('member'), await stack.addUser('member')];
  const { id } = await owner.client.call(routes.createWorkspace, { body: { name: 'w' } });
  const put = (userId, role) => owner.client.call(routes.putMember, { params: { id, userId }, body: { role } });
  await expect(put(owner.id, 'member')).rejects.toMatchObject(problem(409, /last owner/));
  await expect(owner.client.call(routes.leaveWorkspace, { params: { id } })).rejects.toMatchObject(problem(409));
  const viewer = await stack.addUser('viewer');
  await put(viewer.id, 'owner');
  await expect(owner.client.call(routes.leaveWorkspace, { params: { id } })).rejects.toMatchObject(problem(409));
  await viewer.client.call(routes.leaveWorkspace, { params: { id } });
  await put(other.id, 'owner');
  await owner.client.call(routes.leaveWorkspace, { params: { id } });
  expect((await other.client.call(routes.listMembers, { params: { id } })).items).toMatchObject([{ userId: other.id }]);
});

test('turns are limited for each user across gateways, and a repeat does not count', async () => {
  const [busy, quiet] = [await stack.addUser('member'), await stack.addUser('member')];
  const s = await openSession(stack, [], { visibility: 'workspace' });
  for (const user of [busy, quiet]) await share(stack, s, user);
  const limit = (body) => stack.admin.call(routes.updateSettings, { body });
  await limit({ turnsPerMinute: 3 });
  const send = ({ token }, key = randomUUID()) =>
    fetch(`${stack.url}/v1/sessions/${s.id}/turns`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'idempotency-key': key },
      body: '{"text": "Hi"}',
    });
  const statuses = async (user, count) =>
    (await Promise.all(Array.from({ length: count }, () => send(user)))).map(({ status }) => status).sort();

  await send(busy, 'first');
  expect(await statuses(busy, 5)).toEqual([202, 202, 429, 429, 429]);
  expect(Number((await send(busy)).headers.get('retry-after'))).toBeGreaterThan(0);
  expect([(await send(busy, 'first')).status, (await send(quiet)).status]).toEqual([202, 202]);
  expect(await statuses(stack, 4)).toEqual([202, 202, 202, 202]);
  await limit({ limitAdmins: true });
  expect(await statuses(stack, 4)).toEqual([202, 202, 202, 429]);
  await limit({ turnsPerMinute: 60, limitAdmins: false });
  await query(stack.run.databaseUrl, 'update rate_counts set expires_at = now(), count = 1000');
  expect((await send(busy)).status).toBe(202);
});
