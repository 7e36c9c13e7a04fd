import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { routes } from '@muster/api';
import { call, freePort, muster, openSession, START_MS, Stack, until } from '@muster/testkit';
import { WebSocketServer } from 'ws';
import { BUBBLEWRAP, NATS, POSTGRES, REDIS } from '../../apps/cli/src/launcher/programs/catalog.ts';
import { obtain } from '../../apps/cli/src/launcher/programs/obtain.ts';
import { checked, importServers } from '../extensions/support.ts';
import { IP, NetworkNamespace } from '../network-namespace.ts';
import { listen, sessionOn, startVendor } from '../providers/vendor.ts';
import { VENDORS } from '../providers/vendor-rules.ts';
import { notOnPath, skipFileIf, whyMissing } from '../skipping.ts';
import { git, problem, query, repository } from '../support.ts';
import { Visitor } from '../teams/support.ts';
import { certificateFor, PASSWORD, splice, startProxy, withPassword } from './proxy.ts';

// Muster runs in a network namespace that has nothing but loopback, and so no DNS. One of its ports leads to this
// file's proxy, and every name below is one that the proxy maps to a server of this file.

skipFileIf(
  notOnPath('openssl') ||
    (spawnSync('unshare', ['--net', 'true']).status !== 0 && 'a network namespace cannot be made here') ||
    (await whyMissing(Promise.all([IP, POSTGRES, REDIS, NATS, BUBBLEWRAP].map((wanted) => obtain(wanted))))),
);

const NAMES = ['model', 'socket', 'catalog', 'hook', 'mcp', 'docs', 'git', 'traces'].map((name) => `${name}.test`);
const GOOGLE = 'accounts.google.com';
const PROXY = 'http://127.0.0.1:3129';
const LOCAL_MODEL_PORT = 3130;
const relays = [];
let [stack, network, proxy, tls] = [];

const loopback = (port) => ({ host: '127.0.0.1', port: Number(port) });
const socketFile = (name) => ({ path: join(stack.scratch, `${name}.sock`) });

async function relay(from, to) {
  const server = net.createServer((socket) => splice(socket, net.connect(to)));
  relays.push(server);
  await once(server.listen(from), 'listening');
  return server.address();
}

async function relayInside(from, to) {
  const argv = [process.execPath, resolve('test/outbound/relay.js'), JSON.stringify([from, to])];
  const started = network.start(argv, { PATH: process.env.PATH });
  await until('a relay', () => started.said.includes('listening'));
}

/** Returns the port out here that leads to one in the namespace. */
async function reachInside(port, ownPort = 0) {
  await relayInside(socketFile(`in-${port}`), loopback(port));
  return (await relay(loopback(ownPort), socketFile(`in-${port}`))).port;
}

async function offerInside(port, ownPort) {
  await relay(socketFile(`out-${port}`), loopback(ownPort));
  await relayInside(loopback(port), socketFile(`out-${port}`));
}

async function serve(name, handler) {
  proxy.hosts[`${name}:443`] = await listen(handler, tls);
}

const answering = (body) => (_, response) =>
  response.setHeader('content-type', 'application/json').end(JSON.stringify(body));

async function addProvider(id, baseUrl, fields) {
  const body = { id, dialect: 'openai-chat', baseUrl, models: [{ id: 'm' }], ...fields };
  await stack.admin.call(routes.createProvider, { body });
  return sessionOn(stack, { model: `${id}/m` });
}

beforeAll(async () => {
  stack = new Stack({ ownServers: true });
  const certificate = certificateFor(stack.scratch, [...NAMES, GOOGLE]);
  tls = certificate.tls;
  proxy = await startProxy();
  await serve('traces.test', answering({}));
  await stack.model.start();
  stack.port = await freePort();

  network = await NetworkNamespace.open(await obtain(IP));
  await Promise.all([
    offerInside(new URL(PROXY).port, proxy.address().port),
    offerInside(LOCAL_MODEL_PORT, new URL(stack.model.add([]).baseUrl).port),
    reachInside(stack.port, stack.port),
  ]);

  const bin = stack.folder({ micromamba: '#!/bin/sh\necho "no way through $https_proxy" >&2; exit 1\n' });
  fs.chmodSync(join(bin, 'micromamba'), 0o755);
  stack.options.under = network.enter;
  stack.options.env = {
    ...{ https_proxy: '', HTTPS_PROXY: withPassword(PROXY), http_proxy: withPassword(PROXY) },
    ...{ no_proxy: '', NO_PROXY: 'exempt.test' },
    ...{ NODE_EXTRA_CA_CERTS: certificate.path, GIT_SSL_CAINFO: certificate.path },
    PATH: `${bin}:${process.env.PATH}`,
    MUSTER_ALLOWED_PRIVATE_HOSTS: 'registry.test,barred.test',
    OTEL_EXPORTER_OTLP_ENDPOINT: 'https://traces.test',
  };
  await stack.start();
}, START_MS);

afterAll(async () => {
  await stack.stop();
  network?.close();
  for (const server of relays) server.close();
  await stack.close();
});

/** The scripted model is on the namespace's loopback, which the proxy would refuse. */
function localSession(script, options) {
  const url = Object.assign(new URL(stack.model.add(script).baseUrl), { port: LOCAL_MODEL_PORT });
  return openSession(stack, [], { ...options, provider: { baseUrl: url.href } });
}

test('a provider is reached over HTTPS and over a WebSocket, and traces are sent', async () => {
  const [chat, socket] = [await startVendor('openai-chat', [], { tls }), await listen(undefined, tls)];
  Object.assign(proxy.hosts, { 'model.test:443': chat.server, 'socket.test:443': socket });
  new WebSocketServer({ server: socket }).on('connection', (client) =>
    client.on('message', (data) => {
      for (const event of VENDORS['openai-responses'].events({ text: 'Done.' }, JSON.parse(data), new Map()))
        client.send(JSON.stringify(event));
    }),
  );
  const overSocket = { dialect: 'openai-responses', websocket: true };
  for (const s of [
    await addProvider('a', 'https://model.test'),
    await addProvider('b', 'https://socket.test', overSocket),
  ])
    expect(await s.run()).toMatchObject({ text: 'Done.', error: null });
  await until('a trace', () => proxy.seen.includes('CONNECT traces.test:443'));
});

test("a provider's own proxy wins, and NO_PROXY is obeyed", async () => {
  const tested = async (providerId, baseUrl, fields) => {
    await addProvider(providerId, baseUrl, fields);
    return (await stack.admin.call(routes.testProvider, { params: { providerId }, body: {} })).detail;
  };
  expect(await tested('own', 'https://model.test', { proxy: PROXY })).toMatch(/wants a valid user name and password/);
  expect(await tested('exempt', 'https://exempt.test')).toMatch(/ENOTFOUND|EAI_AGAIN/);
  // Plain HTTP is handed to the proxy, whose refusal quotes the password.
  expect(await tested('plain', 'http://barred.test')).toMatch(/HTTP 403: \[key]/);
});

test('the catalog, a webhook and an MCP server are reached', async () => {
  await serve('catalog.test', answering({ vendor: { models: { m: { cost: { input: 1, output: 2 } } } } }));
  await stack.admin.call(routes.updateSettings, { body: { catalogUrl: 'https://catalog.test/api.json' } });
  await stack.admin.call(routes.syncCatalog, {});

  await serve('hook.test', answering({}));
  const params = await stack.admin.call(routes.createWebhook, { body: { name: 'hook', url: 'https://hook.test/in' } });
  await stack.admin.call(routes.testWebhook, { params });
  await until('its delivery', async () =>
    (await stack.admin.call(routes.listDeliveries, { params })).items.some(({ status }) => status === 'delivered'),
  );

  await serve('mcp.test', async (request, response) => {
    const { id, method, params } = request.method === 'POST' ? await json(request) : {};
    if (id === undefined) return response.writeHead(method ? 202 : 405).end();
    const result = {
      initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: 'far', version: '1' } },
      'tools/list': { tools: [{ name: 'echo', inputSchema: { type: 'object' } }] },
    }[method];
    const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
    answering({ jsonrpc: '2.0', id, ...outcome })(request, response);
  });
  const [server] = await importServers(
    stack.admin,
    { team: true },
    { far: { type: 'http', url: 'https://mcp.test/mcp' } },
  );
  expect(JSON.stringify(await checked(stack.admin, server))).toContain('echo');
  await stack.admin.call(routes.deleteMcpServer, { params: { serverId: server.id } });
});

// Only here can a server of the tests have Google's name.
test("single sign-on goes through it, and Google's is only for the hosted domain", async () => {
  const issuer = `https://${GOOGLE}`;
  const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  let claims;
  await serve(GOOGLE, (request, response) => {
    const token = { iss: issuer, aud: 'muster', iat: 1, exp: 2 ** 32, email_verified: true, ...claims };
    const body = request.url.endsWith('/token')
      ? { access_token: 'a', token_type: 'bearer', id_token: `${encoded({ alg: 'RS256' })}.${encoded(token)}.c2ln` }
      : { issuer, authorization_endpoint: `${issuer}/auth`, token_endpoint: `${issuer}/token` };
    answering(body)(request, response);
  });
  async function signIn(sub, hd) {
    const visitor = new Visitor(stack.url);
    const { searchParams } = new URL((await visitor.fetch('/auth/sso')).headers.get('location'));
    claims = { sub, hd, email: `${sub}@acme.test`, nonce: searchParams.get('nonce') };
    const back = await visitor.fetch(`/auth/sso/callback?code=c&state=${searchParams.get('state')}`);
    return (await visitor.me())?.role ?? back.headers.get('location').split('=')[1];
  }
  const body = { name: 'Google', issuer, clientId: 'muster', otherwise: 'member' };
  await expect(stack.admin.call(routes.putSso, { body })).rejects.toMatchObject(problem(400, /^domains: anyone/));
  await stack.admin.call(routes.putSso, { body: { ...body, domains: ['acme.test'] } });
  expect([await signIn('staff', 'acme.test'), await signIn('personal'), await signIn('rival', 'rival.test')]).toEqual([
    'member',
    'wrong_domain',
    'wrong_domain',
  ]);

  // As 0.1.0 stored it.
  const database = new URL(stack.run.databaseUrl);
  database.port = await reachInside(database.port);
  await query(database.href, "update sso set config = config::jsonb - 'domains'");
  expect([await signIn('staff'), await signIn('newcomer', 'acme.test')]).toEqual(['member', 'wrong_domain']);
  expect((await stack.admin.call(routes.getSso, {})).config).toMatchObject({ otherwise: 'member', domains: [] });
});

test("git reads an admin's source and a member's", async () => {
  const folder = repository(stack, { file: 'far away' });
  git(folder, 'update-server-info');
  await serve('git.test', (request, response) =>
    fs.readFile(join(folder, '.git', request.url.split('?')[0].replace('/team.git', '')), (error, bytes) =>
      response.writeHead(error ? 404 : 200).end(bytes),
    ),
  );
  for (const client of [stack.admin, (await stack.addUser('member')).client]) {
    const source = { kind: 'git', url: 'https://git.test/team.git' };
    const s = await localSession([call('read_file', { path: 'file' })], { source, client });
    expect((await s.results())[0].text).toContain('far away');
    const barred = { name: 'w', source: { kind: 'git', url: 'https://barred.test/team.git' } };
    await expect(client.call(routes.createWorkspace, { body: barred })).rejects.toMatchObject(
      problem(400, /^(?!.*hush).*403/),
    );
  }
});

test('web_fetch and commands get out, the address guard holds, and neither sees the password', async () => {
  await serve('docs.test', answering('the docs'));
  const registry = await listen(answering('a package'));
  Object.assign(proxy.hosts, { 'registry.test:80': registry, 'registry.test:443': registry });
  const asking = (request) =>
    call('bash', { command: `exec 3<>/dev/tcp/127.0.0.1/3128; printf '${request}\\r\\n\\r\\n' >&3; cat <&3` });
  const steps = [
    [call('web_fetch', { url: 'https://docs.test/' }), /the docs/],
    [call('web_fetch', { url: 'http://barred.test/' }), /answered 403 for barred\.test:80/],
    [call('web_fetch', { url: 'http://unchecked.test/' }), /cannot be checked/],
    [call('web_fetch', { url: `${PROXY}/` }), /private address/],
    [asking('GET http://registry.test/ HTTP/1.0'), /200.*a package/s],
    [asking('CONNECT registry.test:443 HTTP/1.0\\r\\n\\r\\nGET / HTTP/1.0'), /Established.*a package/s],
    [asking('GET http://barred.test/ HTTP/1.0'), /502.*answered 403/s],
    [asking('CONNECT unchecked.test:443 HTTP/1.0'), /403.*MUSTER_PROXY_CHECKS_ADDRESSES/s],
    [call('bash', { command: 'env; cat /proc/[0-9]*/environ | grep -a -c "hus[h]"' }), /HTTPS_PROXY=\S+:3128\n.*^0$/ms],
  ];
  const allowedHosts = ['docs.test', 'registry.test', 'barred.test', 'unchecked.test'];
  const s = await localSession(
    steps.map(([step]) => step),
    { workspace: { allowedHosts } },
  );
  const texts = (await s.allowingAll()).results.map(({ text }) => text);
  expect(texts).toEqual(steps.map(([, expected]) => expect.stringMatching(expected)));
  expect(texts.join()).not.toContain('hush');
  expect(proxy.seen.join()).not.toMatch(/unchecked|127\.0\.0\.1|exempt/);
});

test("a toolchain's installer is given the proxy, and no error, log or finding has its password", async () => {
  await stack.admin.call(routes.addToolchain, { body: { install: 'node' } });
  const failure = await until(
    'its end',
    async () => (await stack.admin.call(routes.listToolchains, {})).items[0].problem,
  );
  expect(failure).toContain('no way through http://muster:[password]@127.0.0.1:3129');

  const doctor = await muster(['doctor', '--json', '--no-providers', '--data-dir', stack.dataDir], stack.options);
  expect(doctor.stdout).toContain(`go through ${PROXY}.`);
  const runFile = fs.readFileSync(join(stack.dataDir, 'run.json'), 'utf8');
  for (const text of [runFile, doctor.stdout, stack.launcher.stdout, stack.launcher.stderr])
    expect(text).not.toContain(PASSWORD.slice(0, 4));
});

test('a proxy that cannot be used stops a start, and the doctor says why', async () => {
  const options = { ...stack.options, env: { https_proxy: `socks5://muster:${PASSWORD}@127.0.0.1:3129` } };
  for (const command of ['up', 'doctor']) {
    const { code, stdout, stderr } = await muster([command, '--data-dir', stack.folder()], options);
    expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/^(?!.*hush).*https_proxy: must be an http/s)]);
  }
});
