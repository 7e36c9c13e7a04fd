import fs from 'node:fs';
import { routes } from '@muster/api';
import { Client, follow } from '@muster/client';
import { call, isDockerAvailable, liveText, ScriptedModel, say, TestSession, until } from '@muster/testkit';
import { obtain } from '../../apps/cli/src/launcher/programs/obtain.ts';
import { png } from '../context/files.ts';
import { pdfOf } from '../memory/files.ts';
import { skipIf, whyMissing } from '../skipping.ts';
import { WAITING_COMMAND } from '../support.ts';
import { secretOf, Visitor } from '../teams/support.ts';
import { COMPOSE, ComposeProject } from './compose-project.ts';
import { buildImages, Docker, Podman, USES_STAND_INS, whyNoPodman } from './engine/index.ts';

const BUILD_MS = 30 * 60_000;
const REPLICAS = ['gateway', 'agent-worker', 'tool-runner'].map((name) => `--scale ${name}=2`).join(' ');

const hasDocker = isDockerAvailable();
const whyNot = !hasDocker && (whyNoPodman() || (await whyMissing(obtain(COMPOSE))));
const where = hasDocker ? 'Docker' : `podman${USES_STAND_INS ? ', with stand-ins for all six base images' : ''}`;

skipIf(whyNot && `no Docker engine answers, and ${whyNot}`, describe)(`the Compose file, on ${where}`, () => {
  const model = new ScriptedModel();
  let [engine, project, admin] = [];
  const compose = (line) => project.sh(`docker compose ${line}`);
  const adminToken = async () => (await compose('exec -T gateway cat /run/muster/admin-token')).trim();

  async function withLogs(work) {
    try {
      await work;
    } catch (error) {
      throw new Error(`${error.message}\n${await compose('logs --tail 15')}`);
    }
  }

  async function connect() {
    admin = new Client(project.url, await adminToken());
    await until('/readyz', () => admin.call(routes.getReadiness, {}).catch(() => false));
  }

  beforeAll(async () => {
    await Promise.all([buildImages(hasDocker ? 'docker' : 'podman'), model.start()]);
    engine = hasDocker ? new Docker() : await Podman.start();
    project = new ComposeProject(engine);
    await project.prepare(new URL(model.add([]).baseUrl).port, { MUSTER_DEMO: 'true', MUSTER_HEALTH_HOST: '0.0.0.0' });
    await withLogs(compose(`up --wait ${REPLICAS}`));
    await connect();
  }, BUILD_MS);

  afterAll(async () => {
    model.close();
    await project?.close();
    await engine?.close();
  });

  async function open(id, script) {
    const baseUrl = `http://proxy${new URL(model.add(script).baseUrl).pathname}`;
    await admin.call(routes.createProvider, { body: { id, dialect: 'openai-chat', baseUrl, models: [{ id: 'm' }] } });
    const { id: workspaceId } = await admin.call(routes.createWorkspace, { body: { name: id } });
    const session = await admin.call(routes.createSession, { body: { workspaceId, model: `${id}/m`, mode: 'auto' } });
    return new TestSession(admin, session.id, workspaceId, []);
  }

  test('it prints a link that signs the admin in, and publishes the console', async () => {
    const [url] = /http\S+#[\w-]+/.exec(await compose('logs welcome'));
    expect(new URL(url).origin).toBe(project.url);
    const visitor = new Visitor(project.url);
    await visitor.call(routes.signInWithLink, { token: secretOf({ url }) });
    expect(await visitor.me()).toMatchObject({ role: 'admin' });

    const published = (await compose('port gateway 7420')).trim();
    const read = `fetch('http://${published}').then((response) => response.text()).then(console.log)`;
    expect(await engine.run([process.execPath, '-e', read])).toContain('<script');
  });

  test("the demo's model fixes its test", async () => {
    const { items } = await admin.call(routes.listWorkspaces, { query: {} });
    const { id: workspaceId } = items.find(({ name }) => name === 'demo');
    const { id } = await admin.call(routes.createSession, { body: { workspaceId, mode: 'auto' } });
    const turn = await new TestSession(admin, id, workspaceId, []).run('Fix the failing test');
    expect(turn).toMatchObject({ status: 'completed', text: expect.stringContaining('Both tests pass') });
  });

  test("the runner reaches other services' metrics, but neither Postgres nor its password", async () => {
    const inRunner = (line) => compose(`exec -T tool-runner ${line}`);
    expect(await inRunner('curl -s --noproxy ledger http://ledger:7421/metrics')).toContain('muster_ledger_lag_calls');
    expect(await inRunner('cat /run/muster/settings')).toMatch(/^MUSTER_NATS_URL=\S+\n$/);
    const [postgres] = JSON.parse(await engine.cli(['inspect', (await compose('ps -q postgres')).trim()]));
    const [{ IPAddress }] = Object.values(postgres.NetworkSettings.Networks);
    const dial = `node -e "setTimeout(process.exit, 3000); net.connect(5432, '${IPAddress}', () => { console.log('reached'); process.exit() }).on('error', () => process.exit())"`;
    expect(await Promise.all([compose(`exec -T ledger ${dial}`), inRunner(dial)])).toEqual(['reached\n', '']);
  });

  test('the images have all that tools load at run time, and a browser', async () => {
    const page = `python3 -m http.server 8123 --bind 127.0.0.1`;
    const s = await open('tools', [
      call('run_code', { input: 'return (await tools.grep({ pattern: "let" })).content' }),
      call('diagnostics', { path: 'a.ts' }),
      call('read_file', { path: 'a.png' }),
      call('ingest_document', { path: 'a.pdf', collection: 'c' }),
      call('bash', { command: page, run_in_background: true }),
      call('bash', { command: 'until curl -s 127.0.0.1:8123; do sleep 0.2; done; touch up' }),
      call('browser', { url: 'http://localhost:8123/' }),
    ]);
    await admin.call(routes.createCollection, { body: { workspaceId: s.workspaceId, name: 'c' } });
    await s.put('a.ts', 'let a: string = 1;');
    await s.put('a.png', await png(8, 8));
    await s.put('a.pdf', pdfOf('Plum'));
    await s.put('index.html', '<h1></h1><script>document.querySelector("h1").innerText = 6 * 707</script>');
    const { results } = await s.allowingAll();
    expect(results.map(({ name, status, text }) => [name, status === 'ok' || text])).toEqual(
      ['grep', 'run_code', 'diagnostics', 'read_file', 'ingest_document', 'bash', 'bash', 'browser'].map((name) => [
        name,
        true,
      ]),
    );
    expect(results.at(-1).text).toContain('4242');
    expect(await compose('logs tool-runner')).not.toContain('overlays cannot be mounted');
  });

  test("a command that is quiet for longer than nginx's timeout streams through on one connection", async () => {
    const s = await open('quiet', [call('bash', { command: 'echo before; sleep 18; echo after' }), say('It ended.')]);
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

  test('a turn that compiles a program in the sandbox outlives its containers, and runs no command twice', async () => {
    const build = `make -s sum && python3 -m zipfile -c a.zip sum.c && unzip -tq a.zip >/dev/null && ./sum | jq .sum && hostname`;
    const s = await open('killed', [
      call('bash', { command: `${WAITING_COMMAND}; ${build}`, timeout_ms: 600_000 }),
      call('bash', { command: 'echo y >> began; sleep 600', timeout_ms: 600_000 }),
      call('bash', { command: 'cat began; ./sum' }),
    ]);
    await s.put('sum.c', '#include <stdio.h>\nint main(void) { printf("{\\"sum\\": %d}\\n", 2 + 3); }');
    const turn = await s.send();

    await until('the first command', () => s.file('began'));
    await compose('kill postgres gateway agent-worker proxy');
    // Under podman, Compose would otherwise replace the containers that still run.
    await withLogs(compose(`up --wait --no-recreate ${REPLICAS}`));
    await connect();
    await s.put('go', '');

    await until('the second command', async () => (await s.file('began')) === 'x\ny\n');
    await compose('kill tool-runner');
    await withLogs(compose('up --detach --no-recreate --no-deps --scale tool-runner=2 tool-runner'));

    expect(await s.ended(turn)).toMatchObject({ status: 'completed' });
    expect(await s.events('tool.finished')).toMatchObject([
      { status: 'ok', text: 'finished\n5\nsandbox\n[exit code 0]' },
      { status: 'unknown' },
      { status: 'ok', text: 'x\ny\n{"sum": 5}\n[exit code 0]' },
    ]);
  });

  test("the manual's commands back it up, restore it into new volumes, and rotate its key", async () => {
    const s = await open('kept', [
      ...[call('bash', { command: 'echo plum > kept' }), say('Written.')],
      ...[call('bash', { command: 'cat kept' }), say('Read.')],
    ]);
    await s.run();
    const [, section] = fs.readFileSync('docs/guides/backup.md', 'utf8').split('\n## Compose\n');
    const [backUp, restore] = Array.from(section.matchAll(/```sh\n(.*?)```/gs), ([, lines]) =>
      lines.replaceAll('KEY_FILE', project.at('key')),
    );
    await project.sh(backUp);
    await compose('down --volumes --timeout 0');

    const [file] = fs.readdirSync(project.at('backups'));
    const [, rotate] = /`(docker compose run .*?rotate-key .*?)`/.exec(fs.readFileSync('docs/guides/keys.md', 'utf8'));
    await withLogs(project.sh(restore.replace('/FILE', `/${file}`)));
    const tokenBefore = admin;
    await connect();
    expect(await tokenBefore.call(routes.getMe, {})).toMatchObject({ role: 'admin' });
    expect(await s.results()).toMatchObject([{ status: 'ok', text: 'plum\n[exit code 0]' }]);

    const { id } = await admin.call(routes.getMe, {});
    const [token] = (await admin.call(routes.listTokens, { params: { id }, query: {} })).items;
    await admin.call(routes.deleteToken, { params: { id, tokenId: token.id } });
    const keyOfWorker = () => compose('exec -T agent-worker grep SECRET_KEY /run/muster/settings');
    const keyBefore = await keyOfWorker();
    await compose('stop');
    expect(await project.sh(rotate)).toMatch(/^Sealed [1-9]/m);
    await withLogs(compose('up --wait'));
    await connect();
    expect(await keyOfWorker()).not.toBe(keyBefore);
    // That start has also replaced the token that was revoked.
    expect(await s.as(admin).run()).toMatchObject({ status: 'completed' });
  });
});
