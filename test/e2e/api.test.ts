import { randomUUID } from 'node:crypto';
import { LIMITS, routes } from '@muster/api';
import { allPages } from '@muster/client';
import { addScriptedProvider, call, openSession, refuse, say } from '@muster/testkit';
import { expectNotStored, problem, repository, useStack } from '../support.ts';

const stack = useStack({ env: { TEAM_KEY: 'key-from-the-environment', OPENAI_API_KEY: 'never-asked-for' } });

const send = (method, path, { token = stack.token, headers, ...init } = {}) =>
  fetch(stack.url + path, { method, headers: { authorization: `Bearer ${token}`, ...headers }, ...init });

test('a refusal lists the fields at fault, each with plain words', async () => {
  const refused = (route, body) => stack.admin.call(route, { body }).catch(({ problem }) => problem);
  expect(
    await refused(routes.createProvider, { dialect: 'x', models: [{ id: 'm', contextWindow: 'big' }] }),
  ).toMatchObject({
    detail: expect.stringContaining('models[0].contextWindow: must be a number'),
    issues: expect.arrayContaining([
      { field: 'id', message: 'must be given' },
      { field: 'dialect', message: expect.stringMatching(/^must be one of .*anthropic/) },
      { field: 'models[0].contextWindow', message: 'must be a number' },
    ]),
  });
  expect(
    (await refused(routes.createUser, { name: 'Bot', role: 'member', kind: 'service', email: 'a@example.com' })).issues,
  ).toEqual([{ field: 'email', message: 'a service account has none.' }]);
});

test('with no model, a turn is refused with what to do', async () => {
  const { id: workspaceId } = await stack.admin.call(routes.createWorkspace, { body: { name: 'w' } });
  const session = await stack.admin.call(routes.createSession, { body: { workspaceId } });
  expect(session).toMatchObject({ mode: 'write', maxSteps: 200, model: null });
  const start = () => stack.admin.call(routes.createTurn, { params: { id: session.id }, body: { text: 'Hi' } });
  await expect(start()).rejects.toMatchObject(problem(400, /muster provider add/));
  await addScriptedProvider(stack, []);
  expect((await start()).status).toBe('queued');
});

test('every route is in the OpenAPI document, whose references all resolve', async () => {
  const document = await (await fetch(`${stack.url}/openapi.json`)).json();
  for (const [name, { path, method }] of Object.entries(routes))
    expect(document.paths[path][method.toLowerCase()].operationId).toBe(name);
  const referenced = [...JSON.stringify(document).matchAll(/#\/components\/schemas\/(\w+)/g)].map((match) => match[1]);
  expect(referenced).toContain('Turn');
  expect(referenced.filter((name) => !document.components.schemas[name])).toEqual([]);
});

test('lists hold only what the caller may see', async () => {
  const [author, colleague] = [await stack.addUser('member'), await stack.addUser('member')];
  const hidden = await openSession(stack, [], { client: author.client });
  const { workspaceId } = hidden;
  const shared = await openSession(stack, [], { client: author.client, workspaceId, visibility: 'workspace' });
  await hidden.run();
  const idsFor = async (route) => (await colleague.client.call(route, {})).items.map((item) => item.id);
  expect([await idsFor(routes.listWorkspaces), await idsFor(routes.listSessions)]).toEqual([[], []]);
  await expect(openSession(stack, [], { client: colleague.client, workspaceId })).rejects.toMatchObject(problem(404));

  await author.client.call(routes.putMember, { params: { id: workspaceId, userId: colleague.id }, body: {} });
  expect([await idsFor(routes.listWorkspaces), await idsFor(routes.listSessions)]).toEqual([
    [workspaceId],
    [shared.id],
  ]);
  await expect(hidden.as(colleague.client).events()).rejects.toMatchObject(problem(404));
  expect([(await hidden.ledger()).length, (await hidden.as(colleague.client).ledger()).length]).toEqual([1, 0]);
});

test('a list can be walked in pages', async () => {
  const page = (limit) => (cursor) => stack.admin.call(routes.listUsers, { query: { limit, cursor } });
  const all = await allPages(page(1000));
  expect(all.length).toBeGreaterThan(2);
  expect(await allPages(page(2))).toEqual(all);
});

describe('bad input', () => {
  const provider = { id: 'x', dialect: 'openai-chat', baseUrl: 'http://127.0.0.1:1', models: [{ id: 'm' }] };

  test.each([
    ['/v1/workspaces', '{"name": ', 400, /not valid JSON/],
    ['/v1/workspaces', Buffer.from('{"name":"caf\xe9"}', 'latin1'), 400, /not UTF-8/],
    ['/v1/workspaces', '', 400, /^name/],
    ['/v1/workspaces', { name: 'a\u0000b' }, 400, /^name: .*control/],
    ['/v1/workspaces', { name: 'a', sauce: {} }, 400, /sauce/],
    ['/v1/workspaces', { name: 'x'.repeat(LIMITS.jsonBodyBytes) }, 413, /limit of 4194304/],
    ['/v1/sessions', { workspaceId: randomUUID(), maxSteps: 501 }, 400, /^maxSteps/],
    ['/v1/providers', { ...provider, baseUrl: 'localhost:8080' }, 400, /^baseUrl/],
    ['/v1/providers', { ...provider, apiKeyEnv: 'MUSTER_SECRET_KEY' }, 400, /^apiKeyEnv/],
    ['/v1/providers', { ...provider, apiKey: 'k', apiKeyEnv: 'K' }, 400, /only one of/],
    [
      '/v1/providers',
      { ...provider, models: [{ id: 'm', prices: { input: 1, output: '1' } }] },
      400,
      /^models\[0]\.prices\.input: .*string/,
    ],
    ['/v1/turns/nonsense/cancel', '', 404, /malformed/],
    ['/v1/nowhere', '', 404, /no such route/],
    ['/v1/turns/%zz/cancel', '', 400, /url/],
  ])('%#: to %s gets a problem that names the cause', async (path, body, status, detail) => {
    const response = await send('POST', path, { body: body.constructor === Object ? JSON.stringify(body) : body });
    expect(response.headers.get('content-type')).toMatch(/^application\/problem\+json/);
    expect({ problem: await response.json() }).toMatchObject(problem(status, detail));
    expect(response.status).toBe(status);
  });

  test.each(['limit=0', 'limit=1001', 'cursor=%00'])('?%s is refused by name', async (search) => {
    expect({ problem: await (await send('GET', `/v1/sessions?${search}`)).json() }).toMatchObject(
      problem(400, search.split('=')[0]),
    );
  });

  test('is not what a byte order mark or the content type of curl -d is', async () => {
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    expect(
      (await (await send('POST', '/v1/workspaces', { headers, body: '\ufeff{"name": "世界"}\r\n' })).json()).name,
    ).toBe('世界');
  });
});

describe('an Idempotency-Key', () => {
  test('makes one thing on every route that creates, however many requests race', async () => {
    const [s, ended] = [await openSession(stack, []), await openSession(stack, [])];
    await ended.run();
    const { model } = await s.client.call(routes.getSession, { params: s });
    const schedule = {
      body: { name: 'n', workspaceId: s.workspaceId, model, prompt: 'p', tools: [], everySeconds: 86_400 },
    };
    const trigger = { body: { ...schedule.body, everySeconds: undefined, kind: 'webhook' } };
    const inputs = {
      createTrigger: trigger,
      testTrigger: { params: await s.client.call(routes.createTrigger, trigger), body: {} },
      continueTurn: { params: await (await openSession(stack, [call('get_now', {})], { maxSteps: 1 })).run() },
      retryTurn: { params: await (await openSession(stack, [refuse(401, 'bad key')])).run() },
      createSchedule: schedule,
      createRun: { params: await s.client.call(routes.createSchedule, schedule) },
      forkSession: { params: { id: ended.id }, body: {} },
      createSkill: { body: { workspaceId: ended.workspaceId, markdown: '---\nname: n\ndescription: d\n---' } },
      openPullRequest: {
        params: await openSession(stack, [], { source: { kind: 'git', url: repository(stack, { a: '' }) } }),
        body: { title: 'Once' },
      },
      createRole: { body: { name: 'once', prompt: 'Once.' } },
      createAgent: { body: { name: 'once', command: 'once' } },
      createMemory: { body: { scope: 'personal', text: 'Once.' } },
      createCollection: { body: { team: true, name: 'once' } },
      createDocument: {
        params: {
          collectionId: (await s.client.call(routes.createCollection, { body: { team: true, name: 'n' } })).id,
        },
        body: { name: 'n', text: 'Once.' },
      },
      createAttachment: { params: s, query: { name: 'a.txt' }, body: Buffer.from('a') },
      createRule: { body: { workspaceId: s.workspaceId, effect: 'deny', command: 'x' } },
      createInvitation: { body: { email: 'once@example.com' } },
      createBudget: { body: { sessionId: ended.id, period: 'day', limitUsd: '1' } },
      createWebhook: { body: { name: 'n', url: 'http://127.0.0.1:1' } },
      createRepricing: {
        body: {
          model: (await ended.events('model.started'))[0].model,
          from: '2020-01-01',
          to: '2999-01-01',
          prices: { input: '1', output: '1' },
          reason: 'r',
        },
      },
      openTerminal: { params: ended, body: {} },
      createUser: { body: { name: 'n', role: 'member' } },
      createToken: { params: await stack.admin.call(routes.getMe, {}), body: { name: 'n' } },
      createProvider: {
        body: { id: 'once', dialect: 'openai-chat', baseUrl: 'http://127.0.0.1:1', models: [{ id: 'm' }] },
      },
      addModel: {
        params: { providerId: model.split('/')[0] },
        body: { id: 'once' },
        headers: { 'if-none-match': '*' },
      },
      createSignInLink: { params: await stack.addUser('member') },
      createLinkCode: { params: await stack.admin.call(routes.getMe, {}), body: {} },
      replaceTriggerSecret: { params: await s.client.call(routes.createTrigger, trigger), body: {} },
      createWorkspace: { body: { name: 'n' } },
      createSession: { body: { workspaceId: s.workspaceId } },
      createTurn: { params: { id: s.id }, body: { text: 'Hi' } },
    };
    for (const [name, route] of Object.entries(routes).filter(([, { creates }]) => creates)) {
      const answers = await Promise.all(
        Array.from({ length: 12 }, () => stack.admin.call(route, { ...inputs[name], idempotencyKey: 'k' })),
      );
      expect(answers).toEqual(Array(12).fill(answers[0]));
      if (name === 'createToken') await expectNotStored(stack, answers[0].token);
    }
    expect(await s.events('turn.queued')).toHaveLength(1);
  });

  test('belongs to one user and one body', async () => {
    const create = (client, name) => client.call(routes.createWorkspace, { body: { name }, idempotencyKey: 'mine' });
    const mine = await create(stack.admin, 'a');
    expect((await create((await stack.addUser('member')).client, 'a')).id).not.toBe(mine.id);
    await expect(create(stack.admin, 'b')).rejects.toMatchObject({ problem: { code: 'idempotency_conflict' } });
  });
});

describe("a provider's key", () => {
  const authorisationWith = async (provider) => {
    const s = await openSession(stack, [say('Hi.')], { provider });
    await s.run();
    return s.requests[0].headers.authorization;
  };

  test('is sent to it, and is neither stored in the clear nor read back', async () => {
    expect(await authorisationWith({ apiKey: ' sk-stored-secret\r\n' })).toBe('Bearer sk-stored-secret');
    expect(await (await send('GET', '/v1/providers')).text()).not.toContain('sk-stored-secret');
    await expectNotStored(stack, 'sk-stored-secret');
    await expectNotStored(stack, stack.token);
  });

  test('comes from the environment only when asked for', async () => {
    expect(await authorisationWith({ apiKeyEnv: 'TEAM_KEY' })).toBe('Bearer key-from-the-environment');
    expect(await authorisationWith({})).toBeUndefined();
    const unset = await openSession(stack, [], { provider: { apiKeyEnv: 'NOT_SET' } });
    expect((await unset.run()).error).toMatchObject({
      code: 'provider_auth',
      detail: expect.stringMatching(/NOT_SET/),
    });
    expect(await unset.ledger()).toEqual([]);
  });

  test('that is refused fails the turn at once, and stays out of the error and the logs', async () => {
    const s = await openSession(stack, () => refuse(401, 'Incorrect API key provided: sk-quoted-secret'), {
      provider: { apiKey: 'sk-quoted-secret' },
    });
    expect((await s.run()).error).toMatchObject({
      code: 'provider_auth',
      detail: expect.stringContaining('provided: [key]'),
    });
    expect(s.requests).toHaveLength(1);
    await expectNotStored(stack, 'sk-quoted-secret');
    expect(stack.launcher.stdout).not.toContain('sk-quoted-secret');
  });

  test('does not follow a change of address', async () => {
    const { id, model } = await addScriptedProvider(stack, [], { provider: { apiKey: 'old' } });
    const { baseUrl, requests } = stack.model.add([]);
    const update = (body) => stack.admin.call(routes.updateProvider, { params: { providerId: id }, body });
    await expect(update({ baseUrl })).rejects.toMatchObject(problem(400, /needs apiKey/));
    await update({ baseUrl, apiKey: 'new' });
    await (await openSession(stack, [], { model })).run();
    expect(requests[0].headers.authorization).toBe('Bearer new');
  });
});
