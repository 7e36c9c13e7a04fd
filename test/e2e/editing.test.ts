import { readerOf, routes } from '@muster/api';
import { addScriptedProvider, openSession } from '@muster/testkit';
import { importServers } from '../extensions/support.ts';
import { problem, useStack } from '../support.ts';
import { startIdentityProvider } from '../teams/identity-provider.ts';

const stack = useStack({ args: ['--scale', 'gateway=2'] });
const api = (route, input = {}) => stack.admin.call(route, input);
const tagOf = async (route, params) => (await stack.admin.open(route, { params })).headers.get('etag');
const statusOf = (request) =>
  request.then(
    () => 'saved',
    (error) => error.problem?.status ?? Promise.reject(error),
  );
const edits = Object.entries(routes).filter(([, { method }]) => method === 'PUT' || method === 'PATCH');

test('every PUT and PATCH has a GET that gives its ETag, unless nobody edits a copy of the thing', () => {
  expect(edits.flatMap(([name, route]) => (readerOf(routes, route) ? [] : name)).sort()).toEqual([
    'importCatalog',
    'pinSession',
    // These two check the header themselves.
    'putFile',
    'setPassword',
    'uploadDocument',
  ]);
});

test('every POST that creates takes an Idempotency-Key, unless a repeat adds nothing', () => {
  const isListed = (path) =>
    Object.values(routes).some((one) => one.method === 'GET' && one.path === path && one.response?.shape?.nextCursor);
  const creating = Object.entries(routes).filter(
    ([name, { method, path, status }]) =>
      method === 'POST' && path.startsWith('/v1') && (status === 201 || /^create/.test(name) || isListed(path)),
  );
  expect(creating.length).toBeGreaterThan(25);
  expect(creating.flatMap(([name, { creates }]) => (creates ? [] : name)).sort()).toEqual([
    'addToolchain',
    'createFilePreview',
    'createPreview',
  ]);
});

test('of changes that race from one copy on two gateways, one is saved and the others get 412', async () => {
  const user = await stack.addUser('member');
  const s = await openSession(stack, []);
  const { workspaceId } = s;
  const { model } = await api(routes.getSession, { params: s });
  const providerId = model.split('/')[0];
  const name = 'edited';
  const make = (route, body, params) => api(route, { params, body });
  const task = { name, workspaceId, model, prompt: 'p', tools: [], paused: true };
  const { id: collectionId } = await make(routes.createCollection, { name, workspaceId });
  const document = await make(routes.createDocument, { name, text: 'Old.' }, { collectionId });
  const memory = await make(routes.createMemory, { scope: 'workspace', workspaceId, text: 'Old.' });
  const [server] = await importServers(stack.admin, { workspaceId }, { t: { command: 'true' } });
  const member = { id: workspaceId, userId: user.id };
  const secret = { id: workspaceId, secretName: 'A' };
  await make(routes.putMember, { role: 'viewer' }, member);
  await make(routes.putSecret, { value: `${name}-value` }, secret);
  await make(routes.createRole, { name, prompt: 'p' });
  await make(routes.createAgent, { name, command: 'true' });
  const identities = await startIdentityProvider(stack, {});
  using _ = { [Symbol.dispose]: identities.close };
  const cases = {
    updateWorkspace: [{ id: workspaceId }, { otherApprover: true }],
    updateSettings: [{}, { queuedTurns: 777 }],
    putSso: [{}, { name, issuer: identities.issuer, clientId: 'muster' }],
    updateSession: [s, { title: 'new' }],
    setFollow: [s, { isOn: false, maxRounds: 7 }],
    updateProvider: [{ providerId }, { maxConcurrency: 7 }],
    updateModel: [{ providerId, modelId: 'm' }, { maxOutputTokens: 777 }],
    updateUser: [user, { name: 'new' }],
    updateMe: [{}, { name: 'newer' }, user.client],
    putMember: [member, { role: 'member' }],
    putSecret: [secret, { value: `${name}-other`, commands: ['npm *'] }],
    updateRole: [{ roleName: name }, { prompt: 'new' }],
    updateAgent: [{ agentName: name }, { args: ['new'] }],
    updateMcpServer: [{ serverId: server.id }, { enabled: false }],
    updateMemory: [{ memoryId: memory.id }, { text: 'New.' }],
    updateCollection: [{ collectionId }, { autoRecall: true }],
    updateDocument: [{ collectionId, documentId: document.id }, { text: 'New.' }],
    updateSchedule: [await make(routes.createSchedule, { ...task, everySeconds: 86_400 }), { prompt: 'new' }],
    updateTrigger: [await make(routes.createTrigger, { ...task, kind: 'webhook' }), { maxQueued: 7 }],
    updateBudget: [await make(routes.createBudget, { workspaceId, period: 'day', limitUsd: '1' }), { limitUsd: '2' }],
  };
  const versioned = edits.filter(([, route]) => readerOf(routes, route));
  expect(Object.keys(cases).sort()).toEqual(versioned.map(([one]) => one).sort());

  for (const [one, [params, body, client = stack.admin]] of Object.entries(cases)) {
    const read = async () => (await client.open(readerOf(routes, routes[one]), { params })).headers.get('etag');
    const input = { params, body, headers: { 'if-match': await read() } };
    const requests = Array.from({ length: 10 }, () => client.open(routes[one], input));
    const statuses = await Promise.all(requests.map(statusOf));
    expect([one, statuses.toSorted()]).toEqual([one, [...Array(9).fill(412), 'saved']]);
    expect([one, (await requests[statuses.indexOf('saved')]).headers.get('etag')]).toEqual([one, await read()]);
  }
});

test('a file is replaced only from its present bytes, and If-None-Match keeps one that is there', async () => {
  const s = await openSession(stack, []);
  const params = { id: s.id, path: 'a/b.txt' };
  const put = (text, headers) => statusOf(api(routes.putFile, { params, body: Buffer.from(text), headers }));
  const onlyNew = { 'if-none-match': '*' };
  expect([await put('0', { 'if-match': '*' }), await put('1', onlyNew), await put('2', onlyNew)]).toEqual([
    412,
    'saved',
    412,
  ]);
  // As a proxy that compresses would hand it on.
  const headers = { 'if-match': `W/${await tagOf(routes.getFile, params)}` };
  const statuses = await Promise.all(['3', '4', '5'].map((text) => put(text, headers)));
  expect(statuses.toSorted()).toEqual([412, 412, 'saved']);
  expect(await s.file(params.path)).toBe(String(3 + statuses.indexOf('saved')));
});

test('a document that takes the place of another says so', async () => {
  const { workspaceId } = await openSession(stack, []);
  const params = { collectionId: (await api(routes.createCollection, { body: { name: 'c', workspaceId } })).id };
  const add = (text, headers) =>
    api(routes.uploadDocument, { params, query: { name: 'README.md' }, body: Buffer.from(text), headers });
  expect((await add('One.')).replaced).toBeUndefined();
  await expect(add('Two.', { 'if-none-match': '*' })).rejects.toMatchObject(problem(412));
  expect((await add('Two.')).replaced).toBe(true);
});

test('an MCP server that is pasted again keeps its token, or is replaced only on request', async () => {
  const { workspaceId } = await openSession(stack, []);
  const paste = (args, token, more) => {
    const config = JSON.stringify({ mcpServers: { t: { command: 'true', args, env: { API_TOKEN: token } } } });
    return api(routes.importMcpServers, { body: { workspaceId, config, ...more } });
  };
  const reference = ['$', '{TOKEN}'].join('');
  const refused = { imported: [], problems: [{ name: 't', needsReplace: true }] };
  await paste([], reference, { variables: { TOKEN: 'a-token-given-once' } });
  expect((await paste([], reference)).imported).toMatchObject([{ missing: [] }]);
  expect(await paste(['-v'], reference)).toMatchObject(refused);
  expect((await paste([], reference)).imported).toMatchObject([{ missing: [] }]);
  expect((await paste(['-v'], reference, { replace: true })).imported).toMatchObject([{ missing: ['TOKEN'] }]);

  expect((await paste([], 'a-token-in-the-text')).problems).toEqual([]);
  expect((await paste([], 'the-token-after-that')).problems).toEqual([]);
  expect(await paste([], reference)).toMatchObject(refused);
  expect(await paste([], 'YOUR_TOKEN_HERE', { replace: false })).toMatchObject(refused);
});

test('allowed models must be there, and include the default', async () => {
  const [one, other] = [await addScriptedProvider(stack, []), await addScriptedProvider(stack, [])];
  const params = await api(routes.createWorkspace, { body: { name: 'w', defaultModel: one.model } });
  const change = (body) => api(routes.updateWorkspace, { params, body });
  for (const [allowedModels, detail] of [
    [[one.model, `${one.model}x`], /has no model mx/],
    [[one.model, 'nobody/*'], /no provider nobody/],
    [[other.model], /the default model/],
  ])
    await expect(change({ allowedModels })).rejects.toMatchObject(problem(400, detail));
  const body = { allowedModels: [`${other.id}/*`], defaultModel: other.model };
  expect(await change(body)).toMatchObject(body);
});

test("one's own allow rules are revoked at once, and no others", async () => {
  const [ada, bob] = [await stack.addUser('member'), await stack.addUser('member')];
  const s = await openSession(stack, [], { client: ada.client });
  const { workspaceId } = s;
  await ada.client.call(routes.putMember, { params: { id: workspaceId, userId: bob.id }, body: {} });
  await s.rule({ effect: 'allow', command: 'mine' });
  await s.rule({ effect: 'deny', command: 'denied' });
  await bob.client.call(routes.createRule, { body: { workspaceId, effect: 'allow', command: 'his' } });
  const input = { params: { id: workspaceId }, query: { saved: true } };
  expect(await ada.client.call(routes.forgetLearnedRules, input)).toEqual({ revoked: 1 });
  const { items } = await ada.client.call(routes.listRules, { query: { workspaceId, source: 'manual' } });
  expect(items.map(({ command }) => command)).toEqual(['denied', 'his']);
});
