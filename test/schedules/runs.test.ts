import { routes } from '@muster/api';
import { call, latch, refuse, say, until } from '@muster/testkit';
import { problem, repository, userTexts, useStack, WAITING_COMMAND } from '../support.ts';
import { openSchedule } from './support.ts';

const stack = useStack({ env: { MUSTER_DRAIN_SECONDS: '1' } });
const concurrently = test.concurrent;

const write = (path = 'report.md', content = 'x') => call('write_file', { path, content });
const retryNow = (one) =>
  one.sql("update runs set retry_at = now() where schedule_id = $1 and retry_status = 'pending'");

describe('what a run may do', () => {
  concurrently('it has only its tools, and is in the ledger as its schedule', async () => {
    const one = await openSchedule(stack, [call('bash', { command: 'true' }), call('made_up', {})], {
      tools: ['read_file'],
    });
    await one.rule({});
    const run = await one.run();
    expect(run).toMatchObject({
      status: 'blocked',
      cause: 'refused',
      costUsd: '0.00033',
      verdicts: { allowed: 0, refused: [{ tool: 'bash', always: [] }] },
    });
    expect(one.requests[0].body.tools.map((tool) => tool.function.name)).toEqual(['read_file']);
    expect(userTexts(one.requests[0])).toEqual([
      expect.stringContaining('unattended run of the schedule "Report"'),
      'Go.',
    ]);
    expect(one.requests[2].body.messages.at(-1).content).toMatch(/The nearest name is read_file\.$/);
    await expect(one.client.call(routes.allowRun, one.about(run))).rejects.toMatchObject(problem(409));

    const session = one.sessionOf(run);
    await session.run('And by hand.');
    expect((await session.ledger()).map(({ kind, scheduleId }) => [kind, scheduleId]).sort()).toEqual([
      ['chat', null],
      ...Array(3).fill(['schedule', one.id]),
    ]);
    expect((await one.ended(run)).costUsd).toBe('0.00033');
    await one.client.call(routes.deleteSchedule, one);
    const { items } = await one.client.call(routes.getUsage, {
      query: { by: 'schedule', workspaceId: one.workspaceId },
    });
    expect(items).toContainEqual(expect.objectContaining({ name: 'Report', calls: 3 }));
  });

  concurrently("neither the workspace's allow rules nor its prompt let it write, and its own rules do", async () => {
    const script = [write(), call('bash', { command: 'touch report.md' })];
    const one = await openSchedule(stack, script, { tools: ['write_file', 'bash'], prompt: 'Create report.md.' });
    await one.s.rule({ effect: 'allow', tier: 'write' });
    const blocked = await one.run();
    expect(blocked.reason).toMatch(/^write_file report.md was refused \(and 1 more\)\. Mode ask needs approval/);
    expect(await one.s.file('report.md')).toBeNull();
    await one.run();
    expect(await one.sql("select from notifications where data->>'scheduleId' = $1")).toHaveLength(1);

    const { rules } = await one.client.call(routes.allowRun, one.about(blocked));
    expect(rules).toMatchObject([
      { scheduleId: one.id, path: '/report.md' },
      { scheduleId: one.id, command: 'touch report.md' },
    ]);
    expect(await one.run()).toMatchObject({ status: 'done', reason: null, verdicts: { allowed: 2, refused: [] } });
    const explain = async (scope) =>
      (
        await one.client.call(routes.explainCall, {
          body: { ...scope, tool: 'bash', arguments: { command: 'touch report.md' } },
        })
      ).verdict.effect;
    expect([await explain({ scheduleId: one.id }), await explain({ workspaceId: one.workspaceId })]).toEqual([
      'allow',
      'ask',
    ]);
    await one.s.rule({ effect: 'deny', command: 'touch *' });
    expect(await explain({ scheduleId: one.id })).toBe('deny');
  });

  concurrently('a tool that it lacks is refused to its programs too', async () => {
    const input = "await tools.bash({ command: 'touch x' })";
    const one = await openSchedule(stack, [call('run_code', { input })], { tools: ['run_code'] });
    await one.rule({});
    expect(await one.run()).toMatchObject({ status: 'blocked', verdicts: { refused: [{ tool: 'bash', always: [] }] } });
    expect(await one.s.file('x')).toBeNull();
  });

  concurrently('a tool that its workspace has switched off since blocks it', async () => {
    const one = await openSchedule(stack, [], { tools: ['grep'] });
    await one.client.call(routes.updateWorkspace, { params: { id: one.workspaceId }, body: { tools: ['read_file'] } });
    expect(await one.run()).toMatchObject({ status: 'blocked', cause: 'tool_missing' });
  });

  concurrently('a refusal that it overcomes does not block it', async () => {
    const one = await openSchedule(stack, [write(), call('read_file', { path: 'report.md' }), write()], {
      tools: ['read_file', 'write_file'],
    });
    await Promise.all([one.s.put('report.md', 'yesterday'), one.rule({ path: 'report.md' })]);
    expect(await one.run()).toMatchObject({ status: 'done' });
    expect(one.requests[1].body.messages.at(-1).content).toMatch(/^Refused.*Read it first\.$/);
  });

  concurrently('it is blocked if it runs out of steps, or has a question for nobody', async () => {
    const steps = await openSchedule(stack, () => call('get_now', {}), { tools: ['get_now'], maxSteps: 2 });
    expect(await steps.run()).toMatchObject({ status: 'blocked', cause: 'out_of_steps' });
    const asks = await openSchedule(stack, [call('ask_user', { question: 'Which?' })], { tools: ['ask_user'] });
    expect(await asks.run()).toMatchObject({ status: 'blocked', cause: 'refused' });
  });

  concurrently('it waits for an approver if its schedule says so, and "Always" is for that schedule', async () => {
    const one = await openSchedule(stack, [call('bash', { command: 'echo hi' })], {
      tools: ['bash'],
      approvalSeconds: 3600,
    });
    const run = await one.runWhen(await one.start(), ({ waiting }) => waiting);
    expect(await one.start()).toMatchObject({ status: 'skipped', cause: 'busy' });
    expect(await one.fire()).toMatchObject({ status: 'skipped', cause: 'busy', sessionId: null });
    expect(await one.sessionOf(run).decide('allow', undefined, true)).toMatchObject({ scheduleId: one.id });
    expect([(await one.ended(run)).status, (await one.run()).status]).toEqual(['done', 'done']);
    const { items } = await one.client.call(routes.listRules, { query: { workspaceId: one.workspaceId } });
    expect(items).toMatchObject([{ scheduleId: one.id }]);
  });

  concurrently('it waits in vain only once', async () => {
    const one = await openSchedule(stack, [write('a'), write('b')], { tools: ['write_file'], approvalSeconds: 1 });
    const run = await one.run();
    expect(run).toMatchObject({
      status: 'blocked',
      verdicts: { refused: [{ always: [{ path: '/a' }] }, { always: [{ path: '/b' }] }] },
    });
    expect(await one.sessionOf(run).events('approval.requested')).toHaveLength(1);
  });

  concurrently('its budget stops it', async () => {
    const { client } = await stack.addUser('member');
    const one = await openSchedule(stack, [], {}, { client });
    await client.call(routes.createBudget, { body: { scheduleId: one.id, period: 'day', limitUsd: '0' } });
    expect(await one.run()).toMatchObject({
      status: 'failed',
      reason: expect.stringMatching(/budget of schedule Report (is used up|has too little left)/),
    });
    expect([one.requests, (await one.s.run()).status]).toEqual([[expect.anything()], 'completed']);
  });
});

describe('completion checks', () => {
  concurrently('decide, also against a refusal, and no model sees them run', async () => {
    const checks = [
      { kind: 'exists', path: 'out' },
      { kind: 'not_empty', path: 'out/a.json' },
      { kind: 'contains', path: 'notes.txt', text: '完成\nall ok' },
      { kind: 'json_field', path: 'out/a.json', field: 'items[0].v1.2' },
      { kind: 'command', command: 'test -s notes.txt && echo once >> checked' },
    ];
    const one = await openSchedule(
      stack,
      [
        say(
          { call: 'write_file', args: { path: 'a', content: '' } },
          { call: 'bash', args: { command: 'cp -rp made/. .' } },
        ),
      ],
      { tools: ['write_file', 'bash'], checks, maxSteps: 1 },
    );
    await one.rule({ command: 'cp *' });
    await one.s.put('made/out/a.json', '\ufeff{"items": [{"v1.2": false}]}');
    await one.s.put('made/notes.txt', Buffer.from('\ufeff完成\r\nall\u00a0ok\r\n', 'utf16le'));
    const run = await one.run();
    expect(run).toMatchObject({
      status: 'done',
      verdicts: { refused: [{}], checks: checks.map((check) => ({ check, passed: true })) },
    });
    expect(await one.s.file('checked')).toBe('once\n');
    const audit = await one.client.call(routes.listToolCalls, { query: { sessionId: run.sessionId } });
    expect(audit.items.map(({ tool }) => tool).sort()).toEqual([
      'bash',
      'bash',
      ...Array(4).fill('check_file'),
      'write_file',
    ]);
    expect(await one.sessionOf(run).run('More.')).toMatchObject({ status: 'completed' });
    expect(one.requests.at(-1).body.messages.filter(({ role }) => role === 'tool')).toHaveLength(2);
  });

  const REPORT = {
    tools: ['bash', 'read_file', 'write_file', 'edit_file', 'present_artifact'],
    checks: [{ kind: 'not_empty', path: 'out/report.md' }],
  };
  const present = call('present_artifact', { path: 'out/report.md' });
  const read = call('read_file', { path: 'out/report.md' });
  const sh = (command) => call('bash', { command });

  concurrently.each([
    ['makes no call', [], 'failed'],
    ['only presents it', [present], 'failed'],
    ['only changes its permissions', [sh('chmod +x out/report.md'), present], 'failed'],
    ['runs something else', [sh('touch other'), present], 'failed'],
    [
      'fails to edit it',
      [read, call('edit_file', { path: 'out/report.md', old_text: 'none', new_text: 'y' }), present],
      'failed',
    ],
    ['is refused its write', [write('out/report.md'), present], 'blocked'],
    ['writes the same again', [read, write('out/report.md'), present], 'done'],
    ['has a command write the same again', [sh('printf x | tee out/report.md'), present], 'done'],
  ])("ask for this run's file, from one that %s", async (_, script, status) => {
    const one = await openSchedule(stack, script, REPORT);
    await Promise.all([one.s.put('out/report.md', 'x'), one.rule({})]);
    expect(await one.run()).toMatchObject({ status, artifacts: status === 'done' ? [{ name: 'report.md' }] : [] });
  });

  const byCommand = { checks: [{ kind: 'command', command: 'test -s out/report.md' }] };
  const unchecked = { checks: [] };
  const reading = { ...byCommand, tools: ['present_artifact'] };
  const noWork = { status: 'failed', cause: 'no_work', artifacts: [] };
  const sent = { status: 'done', artifacts: [{ name: 'report.md' }] };

  concurrently.each([
    ['makes no call', byCommand, [], noWork],
    ['has its command fail', byCommand, [sh('./gen.sh')], noWork],
    ['runs something else', byCommand, [sh('touch other'), present], noWork],
    ['presents it after a failure', unchecked, [sh('./gen.sh'), present], noWork],
    ['presents it after a refusal', unchecked, [sh('touch forbidden'), present], { status: 'blocked', artifacts: [] }],
    ['lacks the tool to make it', reading, [sh('./gen.sh'), present], { status: 'blocked', artifacts: [] }],
    ['writes it', byCommand, [sh('date | tee out/report.md'), present], sent],
    ['writes the same again', unchecked, [sh('printf x | tee out/report.md'), present], sent],
    ['can only send it', reading, [present], sent],
    ['can only answer', reading, [], { status: 'done' }],
  ])("without one on a file, last week's is not the work of a run that %s", async (_, fields, script, outcome) => {
    const one = await openSchedule(stack, script, { ...REPORT, ...fields });
    await one.s.rule({ effect: 'deny', command: 'touch forbidden' });
    await Promise.all([one.s.put('out/report.md', 'x'), one.rule({})]);
    expect(await one.run()).toMatchObject(outcome);
  });

  concurrently("do not take a new clone's file for the run's", async () => {
    const source = { kind: 'git', url: repository(stack, { 'report.md': 'x' }) };
    const one = await openSchedule(
      stack,
      [sh('touch other')],
      { ...REPORT, checks: [{ kind: 'exists', path: 'report.md' }] },
      { source },
    );
    await one.rule({});
    expect(await one.run()).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('did not write report.md'),
    });
  });

  concurrently('that are commands do not outweigh a write that was refused', async () => {
    const checks = [{ kind: 'command', command: 'test -s out/report.md' }];
    const one = await openSchedule(stack, [write('out/report.md'), present], { ...REPORT, checks });
    await one.s.put('out/report.md', 'x');
    expect(await one.run()).toMatchObject({ status: 'blocked', artifacts: [] });
  });

  concurrently('fail a run whose turn completed, each with its cause', async () => {
    const failing = [
      [{ kind: 'exists', path: 'none' }, 'none does not exist.'],
      [{ kind: 'not_empty', path: 'blank' }, 'blank is empty.'],
      [{ kind: 'not_empty', path: 'wide' }, 'wide is empty.'],
      [{ kind: 'contains', path: 'a.json', text: '.*' }, 'a.json does not contain that text.'],
      [{ kind: 'json_field', path: 'a.json', field: 'total' }, 'a.json has no value at total.'],
      [{ kind: 'json_field', path: 'a.json', field: 'constructor' }, 'a.json has no value at constructor.'],
      [{ kind: 'json_field', path: 'blank', field: 'a' }, 'blank is not JSON.'],
      [{ kind: 'command', command: 'echo no; exit 3' }, 'no\n[exit code 3]'],
      [{ kind: 'command', command: 'touch forbidden' }, 'Refused. A rule refuses `touch *`.'],
    ];
    const one = await openSchedule(stack, [], { checks: failing.map(([check]) => check) });
    await Promise.all([
      one.s.put('blank', ' \n'.repeat(1000)),
      one.s.put('wide', Buffer.from('\ufeff\r\n', 'utf16le')),
      one.s.put('a.json', '{"total": null}'),
      one.s.rule({ effect: 'deny', command: 'touch *' }),
    ]);
    expect(await one.run()).toMatchObject({
      ...{
        status: 'failed',
        cause: 'checks_failed',
        reason: 'The check that none exists failed (and 8 more). This run did not write blank.',
        retry: null,
      },
      verdicts: { checks: failing.map(([, detail]) => ({ passed: false, detail })) },
    });
  });
});

describe('a failed timed run', () => {
  concurrently('is retried once after a minute, in the same session', async () => {
    const one = await openSchedule(stack, (_, n) => (n ? say('Done.') : refuse(400, 'No\0 way.')));
    const failed = await one.ended(await one.fire());
    expect(failed).toMatchObject({ status: 'failed', cause: 'turn_failed', retry: { status: 'pending' } });
    expect([Date.parse(failed.retry.at) - Date.parse(failed.endedAt), await one.told('run.failed')]).toEqual([
      60_000,
      [],
    ]);
    await retryNow(one);
    const done = await one.runWhen(failed, ({ status }) => status === 'done');
    expect(done).toMatchObject({
      sessionId: failed.sessionId,
      startedAt: failed.startedAt,
      retry: { status: 'started', reason: failed.reason },
    });
    expect(userTexts(one.requests[1]).slice(1)).toEqual(['Go.', expect.stringContaining('The first try failed')]);
  });

  concurrently('keeps the refusals and artifacts of its first try', async () => {
    const script = [
      write(),
      write('a.csv'),
      call('present_artifact', { path: 'a.csv' }),
      refuse(400, 'No.'),
      say('Done.'),
    ];
    const one = await openSchedule(stack, (_, n) => script[n], { tools: ['write_file', 'present_artifact'] });
    await one.rule({ path: 'a.csv' });
    const failed = await one.ended(await one.fire());
    await retryNow(one);
    expect(
      await one.runWhen(failed, ({ status, retry }) => retry.status === 'started' && status !== 'running'),
    ).toMatchObject({ status: 'blocked', cause: 'refused', artifacts: [{ name: 'a.csv' }] });
  });

  concurrently('is not retried twice, or while another run is going', async () => {
    const hold = latch();
    const one = await openSchedule(stack, (_, n) => (n < 3 ? refuse(400, 'No.') : say(hold)));
    const first = await one.ended(await one.fire());
    await retryNow(one);
    await one.runWhen(first, ({ status, retry }) => status === 'failed' && retry.status === 'started');
    expect(await one.told('run.failed')).toMatchObject([{ data: { runId: first.id } }]);
    const second = await one.ended(await one.fire());
    const going = await one.start();
    await retryNow(one);
    expect((await one.runWhen(second, ({ retry }) => retry.status === 'skipped')).retry.reason).toMatch(/still going/);
    await one.client.call(routes.deleteSchedule, one);
    expect(await one.s.ended({ id: going.turnId })).toMatchObject({ status: 'cancelled' });
  });

  concurrently('is not retried long after', async () => {
    const one = await openSchedule(stack, [refuse(400, 'No.')]);
    const failed = await one.ended(await one.fire());
    await one.sql("update runs set retry_at = now() - interval '1 day' where schedule_id = $1");
    expect((await one.runWhen(failed, ({ retry }) => retry.status !== 'pending')).retry.status).toBe('skipped');
  });

  concurrently('pauses its schedule if it is the fifth in a row', async () => {
    const one = await openSchedule(stack, (_, n) => (n === 1 ? say('Done.') : refuse(400, 'No.')));
    for (let runs = 0; runs < 6; runs++) await one.run();
    expect(await one.get()).toMatchObject({ paused: false });
    await one.ended(await one.fire());
    expect(await one.get()).toMatchObject({ paused: true, pausedFor: 'failures', nextTimes: [] });
    expect(await one.told('schedule.paused')).toMatchObject([
      { text: expect.stringMatching(/5 runs in a row have failed.*No\./) },
    ]);
    expect(await one.client.call(routes.resumeSchedule, one)).toMatchObject({
      paused: false,
      nextTimes: { length: 5 },
    });
    expect(await one.told('schedule.paused')).toEqual([]);
  });
});

test("a run is not retried if a call's outcome is unknown", async () => {
  const one = await openSchedule(stack, [call('bash', { command: WAITING_COMMAND }), refuse(400, 'No.')], {
    tools: ['bash'],
  });
  await one.rule({ tool: 'bash' }).then(() => one.rule({ tier: 'write' }));
  const run = await one.fire();
  await until('the command', () => one.s.file('began'));
  stack.signal('tool-runner', 'SIGTERM');
  expect(await one.ended(run)).toMatchObject({
    status: 'failed',
    verdicts: { unknown: 1 },
    retry: { status: 'skipped', reason: expect.stringMatching(/unknown/) },
  });
});
