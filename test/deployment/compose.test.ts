import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { routes, SERVICES } from '@muster/api';
import { Client, follow } from '@muster/client';
import { call, liveText, ScriptedModel, START_MS, say, TestSession, until } from '@muster/testkit';
import { validate } from 'dockerfile-utils';
import { obtain } from '../../apps/cli/src/launcher/programs/obtain.ts';
import { png } from '../context/files.ts';
import { pdfOf } from '../memory/files.ts';
import { skipIf, whyMissing } from '../skipping.ts';
import { Containers } from './containers.ts';
import { Hosts, IP } from './hosts.ts';

const COMPOSE = {
  title: 'Compose',
  names: ['docker-compose'],
  // The build of conda-forge calls its version "dev".
  oldest: [0, 0],
  conda: 'docker-compose',
  debian: 'docker-compose',
};
const NGINX = { title: 'nginx', names: ['nginx'], oldest: [1, 18], debian: 'nginx', versionOption: '-v' };

test('the Dockerfile passes a linter, and ends as an ordinary user', () => {
  const dockerfile = fs.readFileSync('Dockerfile', 'utf8');
  expect(validate(dockerfile).map(({ message }) => message)).toEqual([]);
  expect(dockerfile.match(/^USER .*/gm).at(-1)).toBe('USER node');
});

const obstacle =
  (process.getuid() !== 0 && 'only root can give each host a user of its own') ||
  (spawnSync('unshare', ['--net', 'true']).status !== 0 && 'a network namespace cannot be made here') ||
  (await whyMissing(Promise.all([COMPOSE, NGINX, IP].map((wanted) => obtain(wanted)))));

skipIf(obstacle, describe)('the Compose file, on a host for each container, behind nginx', () => {
  const [model, relays] = [new ScriptedModel(), []];
  let [scratch, config, hosts, containers, admin] = [];
  const adminToken = () => fs.readFileSync(join(containers.volume('gateway-secrets'), 'admin-token'), 'utf8').trim();

  async function relay(from, to) {
    const server = net.createServer((socket) => {
      const other = net.connect(to);
      for (const [a, b] of [
        [socket, other],
        [other, socket],
      ])
        a.on('error', () => b.destroy()).pipe(b);
    });
    relays.push(server);
    await once(server.listen(from), 'listening');
    return server.address();
  }

  /** The location that is shipped, with a short timeout. Sockets in the file system lead in from this test, and out to its model. */
  async function startNginx(host) {
    const [at, { path, env }] = [(name) => join(scratch, name), await obtain(NGINX)];
    const [location] = /location \/ \{[^}]*}/.exec(fs.readFileSync('deploy/nginx.conf', 'utf8'));
    const upstreams = containers.hostsOf('gateway').map(({ addresses }) => `server ${addresses.default}:7420;`);
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
      (kind) => `${kind}_temp_path ${at(kind)};`,
    );
    fs.writeFileSync(
      at('nginx.conf'),
      `daemon off; master_process off; user root; pid ${at('pid')}; error_log stderr; events {}
      http { access_log off; ${temporary.join(' ')} upstream muster { ${upstreams.join(' ')} }
        server { listen unix:${at('in.sock')}; proxy_read_timeout 15s; ${location} }
        server { listen 80; location / { proxy_pass http://unix:${at('model.sock')}; proxy_buffering off; } } }`,
    );
    hosts.start(host, [path, '-e', 'stderr', '-c', at('nginx.conf')], { PATH: process.env.PATH, ...env });
    await relay({ path: at('model.sock') }, { port: new URL(model.add([]).baseUrl).port, host: '127.0.0.1' });
    return `http://127.0.0.1:${(await relay({ port: 0, host: '127.0.0.1' }, { path: at('in.sock') })).port}`;
  }

  beforeAll(async () => {
    scratch = fs.mkdtempSync(join(tmpdir(), 'muster-hosts-'));
    config = JSON.parse(execFileSync((await obtain(COMPOSE)).path, ['config', '--format', 'json'], { env: {} }));
    hosts = new Hosts(scratch, await obtain(IP));
    containers = new Containers(config, hosts, { gateway: 2, 'agent-worker': 3, 'tool-runner': 2 });
    await Promise.all([containers.up(), model.start()]);
    const proxy = await hosts.add('proxy', ['default']);
    await Promise.all(SERVICES.map((name) => containers.start(name)));
    admin = new Client(await startNginx(proxy), adminToken());
    await until('/readyz', () => admin.call(routes.getReadiness, {}).catch(() => false));
  }, START_MS);

  afterAll(() => {
    hosts?.close();
    for (const server of [model, ...relays]) server.close();
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });

  async function open(id, script) {
    const { baseUrl } = model.add(script);
    await admin.call(routes.createProvider, {
      body: {
        id,
        dialect: 'openai-chat',
        baseUrl: `http://proxy${new URL(baseUrl).pathname}`,
        models: [{ id: 'm' }],
      },
    });
    const { id: workspaceId } = await admin.call(routes.createWorkspace, { body: { name: id } });
    const session = await admin.call(routes.createSession, { body: { workspaceId, model: `${id}/m`, mode: 'auto' } });
    return new TestSession(admin, session.id, workspaceId, []);
  }

  test("only the gateway's port is published, only the runner is less confined, and that cannot reach Postgres", async () => {
    const having = (field) => Object.keys(config.services).filter((name) => config.services[name][field]);
    expect([having('ports'), having('security_opt'), having('privileged'), having('cap_add')]).toEqual([
      ['gateway'],
      ['tool-runner'],
      [],
      [],
    ]);
    const connect = `require('net').connect(5432, '${containers.hostsOf('postgres')[0].addresses.data}', () => process.exit())`;
    const reaches = async (name) =>
      (await containers.exec(containers.hostsOf(name)[0], ['node', '-e', connect]).exited) === 0;
    expect([await reaches('ledger'), await reaches('tool-runner')]).toEqual([true, false]);
    expect(fs.readFileSync(join(containers.volume('tool-runner-secrets'), 'settings'), 'utf8')).toMatch(
      /^MUSTER_NATS_URL=\S+\n$/,
    );
  });

  test('the pruned build has the console, and all that tools load at run time', async () => {
    expect(await (await fetch(admin.url)).text()).toContain('<script');
    const program = call('run_code', { input: 'return (await tools.grep({ pattern: "let" })).content' });
    const s = await open('tools', [
      program,
      call('diagnostics', { path: 'a.ts' }),
      call('read_file', { path: 'a.png' }),
      call('ingest_document', { path: 'a.pdf', collection: 'c' }),
    ]);
    await admin.call(routes.createCollection, { body: { workspaceId: s.workspaceId, name: 'c' } });
    await s.put('a.ts', 'let a: string = 1;');
    await s.put('a.png', await png(8, 8));
    await s.put('a.pdf', pdfOf('Plum'));
    expect((await s.allowingAll()).results.map(({ name, status, text }) => [name, status === 'ok' || text])).toEqual(
      ['grep', 'run_code', 'diagnostics', 'read_file', 'ingest_document'].map((name) => [name, true]),
    );
  });

  test('a command that is quiet for 45 s streams through on one connection', async () => {
    const s = await open('quiet', [call('bash', { command: 'echo before; sleep 45; echo after' }), say('It ended.')]);
    const [seen, connections] = [[], []];
    let whenLive;
    await s.send();
    for await (const event of follow(admin, s.id, { onConnection: (isUp) => connections.push(isUp) })) {
      seen.push(event);
      if (!whenLive && liveText(seen, 'tool.output')) whenLive = await s.events('tool.finished');
      if (event.type === 'turn.finished') break;
    }
    expect([connections, whenLive, seen.at(-1).status]).toEqual([[true], [], 'completed']);
    expect(seen.find(({ type }) => type === 'tool.finished').text).toBe('before\nafter\n[exit code 0]');
  });

  test('a backup restores with only its key, and a rotation hands the services a new encryption key', async () => {
    const s = await open('kept', () => say('Hi.'));
    const page = fs.readFileSync('docs/guides/backup.md', 'utf8');
    const [, entrypoint] = /- (MUSTER_DATABASE_URL=.*)/.exec(page);
    const volumes = Array.from(page.matchAll(/^ +- ([\w/-]+):(\/[\w/]+)/gm), ([, source, target]) => ({
      source,
      target,
    }));
    config.services.tools = { user: 'root', volumes };
    const host = await hosts.add('tools', ['data']);
    async function ran(running, input) {
      running.child.stdin.end(input);
      if ((await running.exited) !== 0) throw new Error(running.said);
      return running.said;
    }
    const tools = (args, input) =>
      ran(containers.exec(host, ['sh', '-c', entrypoint.replaceAll('$$', '$'), 'muster', ...args]), input);
    const setup = (name) => join(containers.volume('setup-secrets'), name);
    const keyOfWorkers = () =>
      /MUSTER_SECRET_KEY=(.*)/.exec(
        fs.readFileSync(join(containers.volume('agent-worker-secrets'), 'settings'), 'utf8'),
      )[1];
    const first = keyOfWorkers();

    const backupKey = await tools(['backup-key']);
    await tools(['backup', '/backups/file']);
    await Promise.all([...SERVICES, 'secrets', 'migrate'].map((name) => containers.stop(name)));
    // As on a new machine.
    fs.rmSync(setup('backup-key'));
    fs.writeFileSync(setup('secret-key'), 'generated there'.repeat(4));
    await tools(['restore', '/backups/file', '--force', '--key', '-'], backupKey);

    const said = await ran(
      containers.exec(containers.hostsOf('migrate')[0], ['muster', 'compose', 'rotate-key', '/secrets']),
    );
    expect(said).toMatch(/^Sealed [1-9]/);
    expect(keyOfWorkers()).not.toBe(first);
    await Promise.all(SERVICES.map((name) => containers.start(name)));
    await until('/readyz', () => admin.call(routes.getReadiness, {}).catch(() => false));
    expect(await s.run()).toMatchObject({ status: 'completed', text: 'Hi.' });
  });

  test("once the first admin's token is revoked, the next start gives the gateway a new one", async () => {
    const { id } = await admin.call(routes.getMe, {});
    const [token] = (await admin.call(routes.listTokens, { params: { id }, query: {} })).items;
    await admin.call(routes.deleteToken, { params: { id, tokenId: token.id } });
    await expect(admin.call(routes.getMe, {})).rejects.toMatchObject({ problem: { status: 401 } });
    for (const name of ['secrets', 'migrate']) containers.started.delete(name);
    await Promise.all(['secrets', 'migrate'].map((name) => containers.start(name)));
    expect(await new Client(admin.url, adminToken()).call(routes.getMe, {})).toMatchObject({ role: 'admin' });
  });
});
