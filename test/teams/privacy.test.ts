import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { routes } from '@muster/api';
import { Client } from '@muster/client';
import { call, openSession, refuse, say, until } from '@muster/testkit';
import { memberOf } from '../memory/support.ts';
import { fork } from '../snapshots/support.ts';
import { expectNotStored, problem, query, repository, useStack } from '../support.ts';
import { isRead, requestsFor } from './every-route.ts';
import { join as joinTeam, secretOf, Visitor } from './support.ts';

/** It stands in for a collector of traces, and for whatever a webhook leads to. */
const received = [];
const server = createServer(async (request, response) => {
  received.push(await text(request));
  response.end('{}');
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const base = `http://127.0.0.1:${server.address().port}`;

const stack = useStack({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: base, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' } });
afterAll(() => server.close().closeAllConnections());

const bash = (command) => call('bash', { command });

describe('a marker in each private thing', () => {
  /** A search asks for the first word, so that an echo of the request is no find. */
  const marked = (what) => `zebra hush-${what}`;
  const markersIn = (said) => [...new Set(said.match(/hush-[a-z]+/g))];
  const IN_SESSION =
    'always answer asked attachment child command content denied error file host learned message note path proposal question recollection rule title'.split(
      ' ',
    );
  const PERSONAL = ['memory', 'reach', 'skill'];
  /** A change is tried if it names one of these, in its path or its body. */
  const NAMES_PRIVATE = /(sessions|turns|approvals)\/\{id\}|\{(callId|ruleId|memoryId|skillId|serverId)\}/;
  let ada;
  let others;
  let s;
  let known;

  async function plantInSession(workspaceId) {
    const { client } = ada;
    const script = [
      ...Array(3).fill(bash('touch /dev/shm/hush-learned')),
      bash('touch /dev/shm/hush-always'),
      bash(
        'cat > hush-file.txt <<END\nhush-command\nEND\ncurl -s -m 5 http://hush-host.invalid; echo hush-content > a',
      ),
      call('read_file', { path: 'hush-path' }),
      bash('touch /dev/shm/hush-denied'),
      call('ask_user', { question: marked('question') }),
      call('remember', { text: marked('proposal') }),
      call('present_artifact', { path: 'a' }),
      call('spawn_agent', { task: marked('child') }),
      call('agent', { action: 'wait' }),
      say(marked('answer')),
      refuse(400, marked('error')),
      bash('touch /dev/shm/hush-asked'),
    ];
    let step = 0;
    const isChild = ({ messages }) =>
      messages.some(({ role, content }) => role === 'user' && /hush-child/.test(content));
    const reply = (request) => (isChild(request) ? say('Done.') : (script[step++] ?? say('Done.')));
    s = await openSession(stack, reply, { client, workspaceId, mode: 'write', title: marked('title') });
    const sessionId = s.id;
    await s.rule({ effect: 'deny', command: 'touch /dev/shm/hush-rule', sessionId });
    await client.call(routes.createMemory, { body: { scope: 'session', sessionId, text: marked('recollection') } });
    const attachment = await client.call(routes.createAttachment, {
      params: s,
      query: { name: 'hush-attachment.txt' },
      body: Buffer.from(marked('attachment')),
    });
    const turn = await client.call(routes.createTurn, {
      params: s,
      body: { text: marked('message'), attachments: [attachment.id] },
    });
    for (const remember of [undefined, undefined, undefined, true, undefined])
      await s.decide('allow', undefined, remember);
    await s.decide('deny', marked('note'));
    await s.decide('allow', marked('note'));
    expect((await s.ended(turn)).text).toBe(marked('answer'));
    expect((await s.run()).status).toBe('failed');
    const forked = await fork(s);
    const waiting = await s.send();
    return { attachment, turn, forked, waiting, approval: await s.asked() };
  }

  async function plantPersonal() {
    const { client } = ada;
    await client.call(routes.createMemory, { body: { scope: 'personal', text: marked('memory') } });
    const markdown = `---\nname: hush-skill\ndescription: ${marked('skill')}\n---\n${marked('skill')}`;
    const skill = await client.call(routes.createSkill, { body: { personal: true, markdown } });
    const config = JSON.stringify({ mcpServers: { own: { command: 'true', args: ['hush-argument'] } } });
    const [{ id: serverId }] = (await client.call(routes.importMcpServers, { body: { personal: true, config } }))
      .imported;
    await client.call(routes.updateMcpServer, {
      params: { serverId },
      body: { allowedHosts: ['hush-reach.invalid'], enabled: false },
    });
    return { skill, serverId };
  }

  beforeAll(async () => {
    const source = { kind: 'git', url: repository(stack, { a: '' }) };
    const workspace = { name: 'w', source, allowedHosts: ['listed.invalid'] };
    const place = { workspaceId: (await stack.admin.call(routes.createWorkspace, { body: workspace })).id };
    const webhook = await stack.admin.call(routes.createWebhook, { body: { name: 'all', url: `${base}/hook` } });
    ada = await memberOf(stack, place);
    others = { admin: stack, outsider: await stack.addUser('member'), stranger: { token: '' } };
    for (const role of ['owner', 'member', 'viewer']) others[role] = await memberOf(stack, place, role);
    const { skill, serverId } = await plantPersonal();
    const { attachment, turn, forked, waiting, approval } = await plantInSession(place.workspaceId);
    await query(stack.run.databaseUrl, "update tool_calls set outcome = 'unknown' where judged like '%hush-command%'");

    const idsOf = async (route, input = {}) => (await ada.client.call(route, input)).items.map(({ id }) => id);
    const sessions = [s.id, forked.id, ...(await idsOf(routes.listChildren, { params: s }))];
    const [provider] = await idsOf(routes.listProviders);
    const saved = (await s.events('tool.finished')).find(({ name }) => name === 'present_artifact').structuredContent
      .ref;
    const none = [randomUUID()];
    known = {
      ...{ sessions, sessionId: sessions, turns: [turn.id, waiting.id], turnId: [turn.id], approvals: [approval.id] },
      ...{ workspaces: [place.workspaceId], workspaceId: [place.workspaceId], users: [ada.id], userId: [ada.id] },
      ...{ skillId: [skill.id], serverId: [serverId], attachmentId: [attachment.id], webhooks: [webhook.id] },
      ...{ callId: await idsOf(routes.listUnknownCalls), ruleId: await idsOf(routes.listRules) },
      memoryId: [
        ...(await idsOf(routes.listMemories)),
        ...(await idsOf(routes.listMemories, { query: { status: 'proposed' } })),
      ],
      path: ['a', saved.replace('/session/', '')],
      port: [3000],
      // Nothing private is kept under these.
      terminalId: none,
      ...{ budgets: none, roleName: ['coder'], secretName: ['A'] },
      ...{ schedules: none, triggers: none, runId: none, collectionId: none, documentId: none, agentName: ['none'] },
      ...{ providerId: [provider], modelId: ['m'], code: ['BCDF-GHJK'], everySeconds: [60] },
      ...{
        q: ['zebra'],
        text: ['zebra'],
        name: ['zebra'],
        title: ['zebra'],
        task: ['zebra'],
        variants: [[{ role: 'coder' }, { role: 'reviewer' }]],
      },
      ...{
        tool: ['bash'],
        arguments: [{ command: 'true' }],
        command: ['echo *'],
        days: [7],
        month: [new Date().toISOString().slice(0, 7)],
      },
      ...{ below: [1], ids: [none], limitUsd: ['1000'], period: ['total'] },
    };
  });

  /** The markers that a caller finds, each with a request that showed it. */
  async function sweep({ token }, isTried) {
    const found = {};
    const requests = Object.keys(routes)
      .filter((name) => isTried(routes[name]))
      .flatMap((name) => requestsFor(name, known));
    for (const { name, method, url, body } of requests) {
      if (!isRead(routes[name]) && !NAMES_PRIVATE.test(routes[name].path) && !body.includes('sessionId')) continue;
      const headers = { 'x-requested-with': 'test', ...(token && { authorization: `Bearer ${token}` }) };
      const response = await fetch(stack.url + url, { method, body, headers, redirect: 'manual' });
      expect([name, url, response.status]).not.toEqual([name, url, 500]);
      for (const marker of markersIn(await response.text())) found[marker] ??= `${name} ${url} ${body}`;
    }
    return found;
  }

  async function expectNothingFound() {
    const isTried = (route) => isRead(route) || NAMES_PRIVATE.test(route.path) || Boolean(route.body?.shape?.sessionId);
    const finds = await Promise.all(
      Object.entries(others).map(async ([role, caller]) => [role, await sweep(caller, isTried)]),
    );
    expect(finds).toEqual(Object.keys(others).map((role) => [role, {}]));
  }

  test('is found by its author, which shows that the routes are filled in', async () => {
    const found = Object.keys(await sweep(ada, isRead)).map((marker) => marker.replace('hush-', ''));
    expect(found.sort()).toEqual([...IN_SESSION, ...PERSONAL].sort());
  });

  test('is found by no other role, on any route', expectNothingFound);

  test('is in no webhook, trace, metric or log', async () => {
    const has = (words) => received.some((body) => body.includes(words));
    await until('a webhook and the traces', () => has('approval.waiting') && has('invoke_agent') && has('run bash'));
    const targets = JSON.parse(fs.readFileSync(join(stack.dataDir, 'metrics-targets.json'), 'utf8'));
    const metrics = await Promise.all(
      targets.map(async ({ targets: [at] }) => (await fetch(`http://${at}/metrics`)).text()),
    );
    const { stdout, stderr } = stack.launcher;
    expect([metrics.join(), stdout]).toEqual([
      expect.stringMatching(/muster_tool_seconds/),
      expect.stringMatching(/asked for a host.*turn finished/s),
    ]);
    expect([...received, ...metrics, ...stdout.split('\n'), stderr].filter((said) => markersIn(said).length)).toEqual(
      [],
    );
  });

  test("leaves an admin who did what kind of thing, and no way to guess a command's words", async () => {
    const { items } = await stack.admin.call(routes.listToolCalls, { query: { sessionId: s.id, effect: 'ask' } });
    expect(items.at(-1)).toMatchObject({
      userId: ada.id,
      tool: 'bash',
      decision: 'allow',
      outcome: 'ok',
      verdict: { effect: 'ask', rule: 'mode:write' },
    });
    expect(items.at(-1).judged).toEqual({ tier: 'exec', mode: 'write', targets: [] });
    const body = { workspaceId: s.workspaceId, effect: 'deny', command: 'touch /dev/shm/hush-d*' };
    const changedFor = async (client) => (await client.call(routes.replayRule, { body })).changed;
    expect([await changedFor(ada.client), await changedFor(stack.admin)]).toEqual([1, 0]);
  });

  test('is found by no other role once it is deleted, and is no longer stored', async () => {
    const { client } = ada;
    await s.ended(await s.cancel({ id: known.turns[1] }));
    for (const id of known.sessions.slice(0, 2)) await client.call(routes.deleteSession, { params: { id } });
    await expectNothingFound();
    for (const { id: ruleId } of (await client.call(routes.listRules, {})).items)
      await client.call(routes.deleteRule, { params: { ruleId } });
    for (const status of ['active', 'proposed'])
      for (const { id: memoryId, createdBy } of (await client.call(routes.listMemories, { query: { status } })).items)
        if (createdBy === ada.id) await client.call(routes.deleteMemory, { params: { memoryId } });
    await client.call(routes.deleteSkill, { params: { skillId: known.skillId[0] } });
    await client.call(routes.deleteMcpServer, { params: { serverId: known.serverId[0] } });
    await expectNotStored(stack, 'hush-');
  });
});

test("a shared session's commands stay in the audit when it is deleted", async () => {
  const s = await openSession(stack, [bash('echo shared')], {
    client: (await stack.addUser('member')).client,
    visibility: 'workspace',
  });
  await s.run();
  await s.client.call(routes.deleteSession, { params: s });
  const { items } = await stack.admin.call(routes.listToolCalls, { query: { sessionId: s.id } });
  expect(items).toMatchObject([{ judged: { command: 'echo shared' } }]);
});

test('"Always" in a private session holds for its author alone, until an owner has everyone\'s forgotten', async () => {
  const { workspaceId } = await openSession(stack, []);
  const [ada, bob] = [await memberOf(stack, { workspaceId }), await memberOf(stack, { workspaceId })];
  const open = ({ client }) => openSession(stack, [bash('touch a')], { client, workspaceId, mode: 'write' });
  const asks = async (user) => (await (await open(user)).allowingAll()).asked.length;
  const s = await open(ada);
  const turn = await s.send();
  await s.decide('allow', undefined, true);
  await s.ended(turn);
  expect([await asks(ada), await asks(bob)]).toEqual([0, 1]);
  await stack.admin.call(routes.forgetLearnedRules, { params: { id: workspaceId }, query: { everyone: true } });
  expect(await asks(ada)).toBe(1);
});

describe('a call that hands text to other people', () => {
  const ingest = call('ingest_document', { collection: 'notes', name: 'n', text: 'salary' });
  const found = async ({ workspaceId }) =>
    (await stack.admin.call(routes.searchKnowledge, { query: { workspaceId, q: 'salary' } })).items.length;

  test('asks in a private session, whatever the mode and the rules', async () => {
    const s = await openSession(stack, [ingest, ingest]);
    await s.rule({ effect: 'allow', tool: 'ingest_document' });
    const turn = await s.send();
    expect(await s.decide('deny')).toMatchObject({
      always: [],
      reason: expect.stringMatching(/private.*Everyone in the workspace/),
    });
    await s.asked();
    expect(await found(s)).toBe(0);
    await s.decide('allow');
    await s.ended(turn);
    expect(await found(s)).toBe(1);
  });

  test('asks in a shared session until a rule allows it', async () => {
    const s = await openSession(stack, [ingest, ingest], { visibility: 'workspace' });
    const turn = await s.send();
    await s.decide('allow', undefined, true);
    await s.ended(turn);
    expect((await s.events('tool.finished')).map(({ status }) => status)).toEqual(['ok', 'ok']);
  });

  test.each([
    ['private', 'workspace', 1],
    ['private', 'private', 0],
    ['workspace', 'workspace', 0],
  ])('from a %s session to a %s peer asks %i times', async (visibility, theirs, times) => {
    const peer = await openSession(stack, [], { visibility: theirs });
    const s = await openSession(stack, [call('message_peer', { id: peer.id, text: 'Hi.' })], {
      workspaceId: peer.workspaceId,
      visibility,
    });
    const { asked, results } = await s.allowingAll();
    expect([asked.length, results[0].status]).toEqual([times, 'ok']);
  });
});

test('a person is told of each way that an admin makes into her account, and that way cannot dismiss the news', async () => {
  const { id, visitor } = await joinTeam(stack);
  const params = { id };
  const told = async () => (await visitor.call(routes.listNotifications)).body.items;
  const filled = (route, value) => ({ ...route, path: route.path.replace('{id}', value) });
  expect((await visitor.call(filled(routes.createToken, id), { name: 'own' })).status).toBe(201);
  await stack.admin.call(routes.updateUser, { params, body: { name: 'Ada L.' } });
  expect(await told()).toEqual([]);

  const { token } = await stack.admin.call(routes.createToken, { params, body: { name: 'look' } });
  const link = await stack.admin.call(routes.createSignInLink, { params });
  await stack.admin.call(routes.updateUser, { params, body: { email: `${id}@example.org` } });
  const [email, ofLink, ofToken] = await told();
  expect([email, ofLink, ofToken]).toMatchObject(
    ['email', 'link', 'token'].map((way) => ({ type: 'account.access', data: { way } })),
  );

  await expect(
    new Client(stack.url, token).call(routes.dismissNotification, { params: ofToken }),
  ).rejects.toMatchObject(problem(403, /from before/));
  const byLink = new Visitor(stack.url);
  await byLink.call(routes.signInWithLink, { token: secretOf(link) });
  expect((await byLink.call(filled(routes.dismissNotification, ofLink.id))).status).toBe(403);
  expect((await visitor.call(filled(routes.dismissNotification, ofLink.id))).status).toBe(204);
});
