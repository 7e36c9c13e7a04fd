import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { routes, SERVICES } from '@muster/api';
import { call, latch, openSession, refuse, say, until } from '@muster/testkit';
import { Webhook } from 'standardwebhooks';
import { expectNotStored, query, useStack } from '../support.ts';

/** It stands in for a collector of traces, and for whatever a webhook leads to. */
const received = [];
const refusals = new Map();
const server = createServer(async (request, response) => {
  received.push({ path: request.url, headers: request.headers, body: await text(request) });
  response.writeHead(refusals.get(request.url)?.shift() ?? 200, { location: '/elsewhere' }).end('{}');
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const base = `http://127.0.0.1:${server.address().port}`;
const at = (path) => received.filter((request) => request.path === path);

const stack = useStack({
  ownServers: true,
  env: { OTEL_EXPORTER_OTLP_ENDPOINT: base, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json', MUSTER_LOG_LEVEL: 'debug' },
});
afterAll(() => server.close().closeAllConnections());

const linesOf = ({ id }) =>
  stack.launcher.stdout
    .split('\n')
    .filter((line) => line.includes(id) && line.endsWith('}'))
    .map(JSON.parse);

async function metricsOf(service) {
  const targets = JSON.parse(fs.readFileSync(join(stack.dataDir, 'metrics-targets.json'), 'utf8'));
  const target = targets.find(({ labels }) => labels.service === service)?.targets[0];
  return target ? (await fetch(`http://${target}/metrics`)).text() : '';
}
const metric = async (service, name) =>
  Number(
    (await metricsOf(service))
      .split('\n')
      .find((line) => line.startsWith(`${name} `))
      ?.split(' ')[1],
  );

describe('a turn whose worker dies while it asks the model', () => {
  const [TRACE, SECRET] = ['0af7651916cd43dd8448eb211c80319c', `ghp_${'a1'.repeat(18)}`];
  let turn;
  beforeAll(async () => {
    const replies = [call('bash', { command: 'touch a; echo the-output' }), say(latch()), say(`The answer. ${SECRET}`)];
    const s = await openSession(stack, (_, n) => replies[n], {
      mode: 'ask',
      modelFields: { prices: { input: '1', output: '1' } },
    });
    const headers = { traceparent: `00-${TRACE}-b7ad6b7169203331-01` };
    turn = await s.client.call(routes.createTurn, { params: s, body: { text: `The question. ${SECRET}` }, headers });
    await s.asked();
    expect(await metric('gateway', 'muster_pending_approvals')).toBe(1);
    await s.decide('allow');
    await until(
      'the spans so far',
      () => s.requests.length === 2 && at('/v1/traces').some(({ body }) => body.includes('execute_tool')),
    );
    stack.signal('agent-worker', 'SIGKILL');
    await s.ended(turn);
    await until('its last line', () => linesOf(turn).some(({ text }) => text?.startsWith('The answer')));
  });

  test('is one trace, from the request to the runner', async () => {
    const spansSoFar = () =>
      at('/v1/traces')
        .flatMap(({ body }) => JSON.parse(body).resourceSpans)
        .flatMap(({ resource, scopeSpans }) =>
          scopeSpans[0].spans.map((span) => ({
            ...span,
            service: resource.attributes.find(({ key }) => key === 'service.name').value.stringValue,
          })),
        );
    const spans = await until('all spans', () => spansSoFar().length === 7 && spansSoFar());
    const tree = (parent) =>
      spans
        .filter(({ parentSpanId }) => parentSpanId === parent)
        .map(({ service, name, spanId }) => [`${service}: ${name}`, ...tree(spanId)]);
    const chat = ['muster-agent-worker: chat m'];
    expect(tree('b7ad6b7169203331')).toEqual([
      [
        'muster-gateway: POST /v1/sessions/{id}/turns',
        [
          'muster-agent-worker: invoke_agent muster',
          chat,
          ['muster-agent-worker: execute_tool bash', ['muster-tool-runner: run bash']],
          chat,
          chat,
        ],
      ],
    ]);
    expect(new Set(spans.map(({ traceId }) => traceId))).toEqual(new Set([TRACE]));
    expect(spans.find(({ name }) => name === 'chat m').attributes).toEqual(
      expect.arrayContaining([{ key: 'gen_ai.usage.input_tokens', value: { intValue: 100 } }]),
    );
    expect(JSON.stringify(spans)).not.toMatch(/question|the-output/);
  });

  test('is explained by the logs, with its words only at debug level and its secrets nowhere', () => {
    const { info, debug } = Object.groupBy(linesOf(turn), ({ level }) => level);
    const asking = ['model call began', 'request sent', 'model call ended'];
    expect(info.filter(({ service }) => service === 'agent-worker').map(({ msg }) => msg)).toEqual([
      ...['turn started', ...asking, 'waiting for a person', 'tool call allowed', 'tool call ended'],
      ...[...asking, ...asking, 'turn finished'],
    ]);
    expect(info.find(({ msg }) => msg === 'approval ended')).toMatchObject({ decision: 'allow', userId: turn.userId });
    expect(info.at(-1)).toMatchObject({
      status: 'completed',
      modelCalls: 3,
      toolCalls: 1,
      approvals: 1,
      usage: { input: 200 },
    });
    expect(JSON.stringify(info)).not.toMatch(/question|answer|the-output/);
    expect(JSON.stringify(debug)).toMatch(/The question.*the-output.*The answer/);
    const endpoint = expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/.*chat\/completions$/);
    expect(info.find(({ msg }) => msg === 'request sent')).toMatchObject({ endpoint });
    expect(debug.find(({ msg }) => msg === 'words of a request')).toMatchObject({ endpoint, body: { model: 'm' } });
    expect(stack.launcher.stdout).not.toContain(SECRET);
  });

  test('shows in the metrics, which every service has', async () => {
    for (const service of SERVICES) expect(await metric(service, 'process_cpu_seconds_total')).toBeGreaterThan(0);
    expect(
      await Promise.all(
        ['muster_takeovers_total', 'muster_turns_total{status="completed"}'].map((name) =>
          metric('agent-worker', name),
        ),
      ),
    ).toEqual([1, 1]);
    expect(await metricsOf('agent-worker')).toMatch(/muster_first_token_seconds_count\{model=.*} 1/);
    expect(await metricsOf('tool-runner')).toMatch(/muster_tool_seconds_count\{tool="bash",status="ok"} 1/);
    await until('no lag', async () => (await metric('ledger', 'muster_ledger_lag_calls')) === 0);
  });
});

test("a provider's complaint, which may quote the request, is logged only at debug level", async () => {
  const s = await openSession(stack, () => refuse(400, "Invalid (messages.1): {'input': 'private words'}"));
  const turn = await s.run();
  await until('its last lines', () =>
    ['turn finished', 'words of model.finished'].every((last) => linesOf(turn).some(({ msg }) => msg === last)),
  );
  const { warn, debug } = Object.groupBy(linesOf(turn), ({ level }) => level);
  const error = { code: 'provider_rejected', detail: expect.stringMatching(/^[^(]+ \(HTTP 400\)$/) };
  expect(warn).toMatchObject([{ error }, { error }]);
  expect(JSON.stringify(debug)).toContain('private words');
});

test('the queue is as deep as the sessions that no worker has', async () => {
  const s = await openSession(stack, []);
  stack.signal('agent-worker', 'SIGSTOP');
  const turn = await s.send();
  const depth = await metric('gateway', 'muster_queue_depth').finally(() => stack.signal('agent-worker', 'SIGCONT'));
  await s.ended(turn);
  expect([depth, await metric('gateway', 'muster_queue_depth')]).toEqual([1, 0]);
});

describe('notifications', () => {
  const hook = (path, fields) =>
    stack.admin.call(routes.createWebhook, { body: { name: 'test', url: base + path, ...fields } });

  test('of a budget reach the inbox and a webhook once, signed, and are tried again until they arrive', async () => {
    const [owner, bystander] = [await stack.addUser('member'), await stack.addUser('member')];
    const reply = ({ max_tokens }) => ({ ...say('Hi'), usage: { prompt_tokens: 0, completion_tokens: max_tokens } });
    const s = await openSession(stack, reply, {
      client: owner.client,
      modelFields: { maxOutputTokens: 400, prices: { input: '0', output: '1000' } },
    });
    refusals.set('/secret-path', [307]);
    const webhook = await hook('/secret-path', { workspaceId: s.workspaceId });
    await stack.admin.call(routes.createBudget, {
      body: { workspaceId: s.workspaceId, period: 'total', limitUsd: '1' },
    });
    const inbox = async ({ client }) =>
      (await client.call(routes.listNotifications, {})).items.filter(({ type }) => type.startsWith('budget.'));

    for (let n = 0; n < 2; n++) await s.run();
    await until('the second try', () => at('/secret-path').length === 2);
    const [first, second] = at('/secret-path');
    expect(new Webhook(webhook.secret).verify(second.body, second.headers)).toMatchObject({
      id: first.headers['webhook-id'],
      type: 'budget.warning',
      data: { spentUsd: '0.8' },
      url: `${stack.url}/settings/budgets`,
    });
    for (let n = 0; n < 2; n++) await s.run();
    await until('the next', () => at('/secret-path').length === 3);
    const told = await inbox(owner);
    expect([told.map(({ type }) => type), await inbox(bystander), at('/elsewhere')]).toEqual([
      ['budget.exceeded', 'budget.warning'],
      [],
      [],
    ]);

    await owner.client.call(routes.dismissNotification, { params: told[0] });
    expect([(await inbox(owner)).length, (await inbox({ client: stack.admin })).length]).toEqual([1, 2]);
    expect((await stack.admin.call(routes.listDeliveries, { params: webhook })).items.at(-1)).toMatchObject({
      status: 'delivered',
      tries: 2,
    });
    for (const secret of ['secret-path', webhook.secret]) await expectNotStored(stack, secret);
    expect(stack.launcher.stdout).not.toContain('secret-path');
  });

  test('of an approval go to Slack without the command, and with no name made into a mention', async () => {
    const s = await openSession(stack, [call('bash', { command: 'touch private' })], {
      mode: 'ask',
      workspace: { name: '<!channel>' },
    });
    await hook('/slack', { format: 'slack', types: ['approval.waiting'] });
    const deaf = await hook('/budgets-only', { types: ['budget.warning'] });
    await s.send();
    const { body } = await until('the message', () => at('/slack')[0]);
    expect(JSON.parse(body).text).toBe('A turn of admin in &lt;!channel&gt; waits for approval to use bash.');
    expect(body).not.toContain('private');
    await stack.admin.call(routes.testWebhook, { params: deaf });
    await until('the test', () => at('/budgets-only').length);
    expect([at('/budgets-only').map((request) => JSON.parse(request.body).type), at('/slack').length]).toEqual([
      ['test'],
      1,
    ]);
  });

  test('that cannot be made stop no other, and follow once they can', async () => {
    const sql = (text) => query(stack.run.databaseUrl, text);
    const asking = () => openSession(stack, [call('bash', { command: 'touch a' })], { mode: 'ask' });
    const [bad, good] = [await asking(), await asking()];
    await hook('/despite', { types: ['approval.waiting'] });
    const told = ({ id }) => at('/despite').some(({ body }) => body.includes(id));
    await sql(`revoke select on budget_standing from muster_scheduler;
      alter table notifications add constraint broken check (page <> '/sessions/${bad.id}')`);
    for (const s of [bad, good]) await s.send().then(() => s.asked());
    await until('the notice of the other', () => told(good));
    expect(told(bad)).toBe(false);
    await until('the warning', () => stack.launcher.stdout.includes('warning of budgets is failing'));

    await sql('grant select on budget_standing to muster_scheduler; alter table notifications drop constraint broken');
    await until('the notice that failed', () => told(bad));
  });
});
