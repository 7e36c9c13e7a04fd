import fs from 'node:fs';
import { routes, SERVICES } from '@muster/api';
import { Client } from '@muster/client';
import { call, muster, ScriptedModel, Seaweed, START_MS, say, TestSession, until, whyNoSeaweed } from '@muster/testkit';
import { buildImages, IMAGES, whyNoPodman } from '../deployment/engine/index.ts';
import { skipFileIf, skipIf } from '../skipping.ts';
import { ControlPlane, obstacle } from './control-plane.ts';
import { serveMetricsApi } from './metrics-api.ts';
import { PodNetwork } from './pod-network.ts';
import { PodmanNode } from './podman-node.ts';
import { PASSWORD, startServers } from './servers.ts';

skipFileIf(obstacle);

const [CHART, EXAMPLE] = ['deploy/helm/muster', '--values=deploy/helm/example-values.yaml'];
const cluster = new ControlPlane();
const keys = ['--data-dir', cluster.at('keys')];

const helm = (command, values, ...options) =>
  cluster.helm(
    [command, 'muster', CHART, '--namespace=muster', EXAMPLE, '--values=-', ...options],
    JSON.stringify(values),
  );
const apply = (...items) =>
  cluster.kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
const object = (kind, metadata, fields) => ({ apiVersion: 'v1', kind, metadata, ...fields });
const named = async (path, service) =>
  (await cluster.list(path)).find(({ metadata }) => metadata.name === `muster-${service}`);
const podOf = async (service) => (await named('apis/apps/v1/deployments', service)).spec.template.spec;

async function printed(...args) {
  const { code, stdout, stderr } = await muster(['kubernetes', ...args, ...keys]);
  if (code) throw new Error(stderr);
  return stdout;
}

beforeAll(async () => {
  await cluster.start();
  const namespace = (name, level) =>
    object('Namespace', { name, labels: { 'pod-security.kubernetes.io/enforce': level } });
  const { items } = JSON.parse(await printed('secrets', '--new'));
  await apply(namespace('muster', 'restricted'), namespace('muster-runners', 'privileged'), ...items);
}, START_MS);

afterAll(() => cluster.close());

describe('credentials', () => {
  test("each service's Secret has only what it needs, and no password of another's", async () => {
    const secrets = await Promise.all(SERVICES.map((service) => named('api/v1/secrets', service)));
    expect(secrets.map(({ metadata, data }) => [metadata.namespace, metadata.name, ...Object.keys(data)])).toEqual([
      ['muster', 'muster-gateway', 'admin-token', 'database-password', 'nats-password', 'secret-key'],
      ['muster', 'muster-agent-worker', 'database-password', 'nats-password', 'secret-key'],
      ['muster-runners', 'muster-tool-runner', 'nats-password'],
      ['muster', 'muster-scheduler', 'database-password', 'secret-key'],
      ['muster', 'muster-ledger', 'database-password', 'nats-password'],
    ]);
    const passwords = secrets.flatMap(({ data }) =>
      [data['database-password'] ?? [], data['nats-password'] ?? []].flat(),
    );
    expect(new Set(passwords).size).toBe(8);
  });

  test('a second run prints the same ones, and a mistyped folder gets no new key', async () => {
    expect(await printed('secrets', '--new')).toBe(await printed('secrets'));
    const mistyped = cluster.at('kyes');
    expect(await muster(['kubernetes', 'secrets', '--data-dir', mistyped])).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/has no encryption key.*--new/),
    });
    expect(fs.existsSync(mistyped)).toBe(false);
  });
});

describe('values', () => {
  test('all that are missing are named at once', async () => {
    const { message } = await cluster
      .helm(['install', 'muster', CHART, '--set=ingress.enabled=true'])
      .catch((error) => error);
    expect(message.match(/(?<=- Set )\S+/g)).toEqual([
      ...['images.runner', 'images.services', 'ingress.trustedProxies', 'nats.hosts', 'networkPolicy.gatewayFrom'],
      ...['postgres.host', 'postgres.passwordSecret.name', 'publicUrl', 'redis.host', 's3.url'],
    ]);
  });

  test.each([
    [{ postgres: { hots: 'db' } }, /postgres.*hots/],
    [{ drainSeconds: 101 }, /drainSeconds.*100/],
    [{ publicUrl: 'https://example.com/muster' }, /publicUrl/],
    [{ settings: { MUSTER_DATABASE_URL: 'postgres://' } }, /Take MUSTER_DATABASE_URL out of settings/],
    [{ networkPolicy: { runnerPorts: [5432] } }, /could reach Postgres or Redis on port 5432/],
    [{ redis: { port: 443 } }, /could reach Postgres or Redis on port 443/],
    [{ autoscaling: { enabled: true, 'tool-runner': { maxReplicas: 1 } } }, /tool-runner.maxReplicas is below/],
  ])('%j is refused', (values, reason) => expect(helm('install', values)).rejects.toThrow(reason));
});

describe('with every option, and no node', () => {
  const values = {
    drainSeconds: 100,
    caConfigMap: 'ca',
    images: { pullSecrets: ['registry'] },
    s3: { endpoint: 'https://s3.example.com:9000' },
    settings: { MUSTER_COPY_MIB: 10_000_000 },
    services: {
      'agent-worker': { envFromSecrets: ['providers'] },
      'tool-runner': { nodeSelector: { pool: 'runners' } },
    },
    runners: { runtimeClassName: 'kata' },
    autoscaling: { enabled: true },
  };
  const pods = async (service) =>
    (await cluster.list('api/v1/pods')).filter(({ spec }) => spec.containers[0].name === service);
  async function makeReady(service) {
    const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
    for (const { metadata } of await pods(service))
      await cluster.call('PATCH', `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}/status`, { status });
  }

  beforeAll(async () => {
    await apply({ ...object('RuntimeClass', { name: 'kata' }, { handler: 'kata' }), apiVersion: 'node.k8s.io/v1' });
    await helm('install', values, '--no-hooks');
    await until('all pods to be admitted', async () => (await cluster.list('api/v1/pods')).length === 8);
  });

  afterAll(() => cluster.helm(['uninstall', 'muster', '--namespace=muster']));

  test("the level `restricted` admits all pods but the tool-runner's, which has no privilege either", async () => {
    const [{ spec }] = await pods('tool-runner');
    const copy = {
      metadata: { name: 'copy' },
      spec: { ...spec, serviceAccountName: 'default', serviceAccount: 'default' },
    };
    await expect(cluster.call('POST', '/api/v1/namespaces/muster/pods', copy)).rejects.toThrow(/violates PodSecurity/);
    expect(spec).toMatchObject({ hostUsers: false, runtimeClassName: 'kata', nodeSelector: { pool: 'runners' } });
    expect(spec.securityContext).toMatchObject({ runAsNonRoot: true });
    expect(spec.containers[0].securityContext).toEqual({
      ...{ privileged: false, allowPrivilegeEscalation: false, readOnlyRootFilesystem: true },
      ...{ capabilities: { drop: ['ALL'] }, procMount: 'Unmasked' },
      ...{ seccompProfile: { type: 'Unconfined' }, appArmorProfile: { type: 'Unconfined' } },
    });
    expect(spec.volumes.filter(({ emptyDir }) => !emptyDir).map(({ name }) => name)).toEqual(['ca']);
  });

  test('a tool-runner is told of neither Postgres nor Redis, and its policy leaves their ports out', async () => {
    const [{ spec, metadata }] = await pods('tool-runner');
    expect(JSON.stringify(spec)).not.toMatch(/DATABASE|REDIS|SECRET_KEY|postgres/);
    expect(spec.containers[0].env).toContainEqual({ name: 'MUSTER_COPY_MIB', value: '10000000' });
    const policy = await named('apis/networking.k8s.io/v1/networkpolicies', 'tool-runner');
    expect(metadata).toMatchObject({
      namespace: policy.metadata.namespace,
      labels: policy.spec.podSelector.matchLabels,
    });
    expect(policy.spec.policyTypes).toEqual(['Ingress', 'Egress']);
    expect(policy.spec.egress.map(({ ports }) => ports.map(({ port }) => port))).toEqual([
      [53, 53, 4222, 9000, 22, 80, 443],
    ]);
  });

  test('the ingress leads the public host and every preview to the gateway', async () => {
    const { spec } = await named('apis/networking.k8s.io/v1/ingresses', 'gateway');
    const backend = { service: { name: 'muster-gateway', port: { name: 'http' } } };
    const hosts = ['muster.example.com', '*.previews.example.net'];
    expect(spec.rules).toMatchObject(hosts.map((host) => ({ host, http: { paths: [{ path: '/', backend }] } })));
    expect(spec.tls.flatMap((tls) => tls.hosts)).toEqual(hosts);
    const [{ metadata }] = await pods('gateway');
    expect(metadata.labels).toMatchObject((await named('api/v1/services', 'gateway')).spec.selector);
  });

  test('every grace period outlasts the longest drain', async () => {
    for (const service of SERVICES) {
      const { terminationGracePeriodSeconds, containers } = await podOf(service);
      const beforeSignal = containers[0].lifecycle?.preStop.sleep.seconds ?? 0;
      expect(terminationGracePeriodSeconds - beforeSignal).toBeGreaterThanOrEqual(values.drainSeconds + 10);
    }
  });

  test('of two gateways, only one may be evicted', async () => {
    await makeReady('gateway');
    const budget = () => named('apis/policy/v1/poddisruptionbudgets', 'gateway');
    await until('the budget', async () => (await budget()).status.disruptionsAllowed === 1);
    const evict = ({ metadata: { name } }) =>
      cluster.call('POST', `/api/v1/namespaces/muster/pods/${name}/eviction`, { metadata: { name } });
    const [first, second] = await pods('gateway');
    await evict(first);
    await expect(evict(second)).rejects.toThrow(/violate the pod's disruption budget/);
  });

  test("an old queue adds workers, and the runners' load adds runners", async () => {
    for (const service of ['agent-worker', 'tool-runner']) await makeReady(service);
    const readings = { muster_queue_oldest_seconds: '0', muster_worker_load: '100m', muster_runner_load: '1' };
    await using _api = await serveMetricsApi(cluster, readings);
    await until('a third runner', async () => (await pods('tool-runner')).length > 2);
    expect(await pods('agent-worker')).toHaveLength(2);
    readings.muster_queue_oldest_seconds = '60';
    await until('more workers', async () => (await pods('agent-worker')).length > 2);
  });

  test('after the stop that a migration needs, an upgrade brings all five back', async () => {
    const [command] = /(?<=^kubectl )delete deployments .*/m.exec(fs.readFileSync('docs/guides/kubernetes.md', 'utf8'));
    // Only a garbage collector would end a deletion in the foreground.
    await cluster.kubectl(command.replace('=foreground', '=background').split(' '));
    expect(await cluster.list('apis/apps/v1/deployments')).toEqual([]);
    await helm('upgrade', values, '--no-hooks');
    expect(await cluster.list('apis/apps/v1/deployments')).toHaveLength(5);
  });
});

skipIf(whyNoPodman() || (await whyNoSeaweed()), describe)('with its pods under podman', () => {
  const [network, seaweed, model] = [new PodNetwork(), new Seaweed(), new ScriptedModel()];
  let [node, values] = [];

  async function admin() {
    const token = fs.readFileSync(cluster.at('keys/secrets/admin-token'), 'utf8').trim();
    return new Client(await network.urlOf(node.ready('gateway').address, 7420), token);
  }
  const rollOut = (command, more) => node.during(helm(command, { ...values, ...more }, '--wait', '--timeout=8m'));
  const ran = (service) => [...node.pods.values()].filter((pod) => pod.service === service);

  beforeAll(async () => {
    await Promise.all([buildImages('podman'), seaweed.start(), model.start()]);
    await network.start();
    const bucket = seaweed.settings();
    const secret = (namespace, name, stringData) => object('Secret', { namespace, name }, { stringData });
    const s3Keys = {
      'access-key-id': bucket.MUSTER_S3_ACCESS_KEY_ID,
      'secret-access-key': bucket.MUSTER_S3_SECRET_ACCESS_KEY,
    };
    await apply(
      ...['postgres-owner', 'redis'].map((name) => secret('muster', name, { password: PASSWORD })),
      ...['muster', 'muster-runners'].map((namespace) => secret(namespace, 's3', s3Keys)),
    );
    values = {
      ...(await startServers(network, await printed('nats-users'))),
      images: { services: IMAGES.services, runner: IMAGES.runner },
      s3: { url: bucket.MUSTER_S3_URL, endpoint: await network.offer(bucket.MUSTER_S3_ENDPOINT) },
      services: Object.fromEntries(SERVICES.map((service) => [service, { replicas: 1 }])),
    };
    // No garbage collector has removed those of the earlier release.
    for (const kind of ['replicasets', 'pods']) await cluster.kubectl(['delete', kind, '--all', '-A', '--wait=false']);
    node = new PodmanNode(cluster, network);
    await rollOut('install');
  }, 3 * START_MS);

  afterAll(async () => {
    node?.close();
    model.close();
    await Promise.all([network.close(), seaweed.close()]);
  });

  test('the job migrates without a superuser, and the command in the notes prints a sign-in link', async () => {
    expect(ran('migrate')).toMatchObject([{ exitCode: 0, log: expect.stringContaining('up to date') }]);
    const [, script] = /sh -c '(.*)'/.exec(await cluster.helm(['get', 'notes', 'muster', '--namespace=muster']));
    expect(await network.podman.cli(['exec', node.ready('gateway').name, 'sh', '-c', script])).toContain(
      'https://muster.example.com/link#',
    );
  });

  test('a sandboxed command outlasts an upgrade that replaces every pod, and its files reach the next runner', async () => {
    const { baseUrl } = model.add([
      call('bash', { command: 'echo $(id -un)@$(hostname) $(env | grep -c MUSTER_NATS) | tee kept' }),
      say('Done.'),
      call('bash', { command: 'sleep 1d; echo once >> kept', timeout_ms: 600_000 }),
      say('Done.'),
      call('bash', { command: 'cat kept' }),
    ]);
    const client = await admin();
    const provider = { id: 'p', dialect: 'openai-chat', baseUrl: await network.offer(baseUrl), models: [{ id: 'm' }] };
    await client.call(routes.createProvider, { body: provider });
    const { id: workspaceId } = await client.call(routes.createWorkspace, { body: { name: 'w' } });
    const { id } = await client.call(routes.createSession, { body: { workspaceId, model: 'p/m', mode: 'auto' } });
    const before = new TestSession(client, id, workspaceId, []);
    expect(await before.results()).toMatchObject([{ text: 'agent@sandbox 0\n[exit code 0]' }]);

    const old = SERVICES.map((service) => node.ready(service));
    const runner = node.ready('tool-runner');
    const inRunner = (script) => network.podman.cli(['exec', runner.name, 'sh', '-c', script]);
    const turn = await before.send();
    const sleeper = await until('the command', () => inRunner('pgrep --full "^sleep 1d"').catch(() => false));
    const upgraded = rollOut('upgrade', { settings: { MUSTER_LOG_LEVEL: 'warn' } });
    await node.during(until('the runner to drain', () => runner.isSignalled, 300));
    await inRunner(`kill ${sleeper}`);
    await upgraded;
    await node.during(until('the old pods to end', () => old.every(({ exitCode }) => exitCode !== undefined)));
    expect([...old, ...ran('migrate')].map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0, 0, 0, 0]);

    const after = before.as(await admin());
    expect(await after.ended(turn)).toMatchObject({ status: 'completed' });
    expect(await after.events('tool.finished')).toMatchObject([{ status: 'ok' }, { status: 'ok' }]);
    expect(await after.results()).toMatchObject([{ text: 'agent@sandbox 0\nonce\n[exit code 0]' }]);
  });

  test("an upload that the bucket does not take is counted in the gateway's metrics", async () => {
    const client = await admin();
    const { id: workspaceId } = await client.call(routes.createWorkspace, { body: { name: 'uploads' } });
    const params = await client.call(routes.createSession, { body: { workspaceId, model: 'p/m' } });
    const metrics = `${await network.urlOf(node.ready('gateway').address, 7421)}/metrics`;
    const errors = async () => Number(/^muster_blob_errors_total (.+)$/m.exec(await (await fetch(metrics)).text())[1]);
    const upload = () =>
      client.call(routes.createAttachment, { params, query: { name: 'a.txt' }, body: Buffer.from('a') });
    await upload();
    const before = await errors();
    await seaweed.stop();
    await expect(upload()).rejects.toMatchObject({ problem: { status: 503 } });
    expect(await errors()).toBeGreaterThan(before);
  });
});
