import { routes } from '@muster/api';
import { addScriptedProvider, call, openSession, refuse, say, until } from '@muster/testkit';
import { deliver } from '../schedules/support.ts';
import { MockSlack } from '../slack/mock-slack.ts';
import { query, useStack } from '../support.ts';
import { DIGEST, miss, runsOf } from './sample-schedules.ts';
import { click, fill, gone, seen, useBrowser } from './support.ts';

const stack = useStack();
const { open } = useBrowser(stack);
const card = (page, name) => page.getByRole('region', { name, exact: true });
const choose = (page, label, option) => page.getByLabel(label, { exact: true }).selectOption({ label: option });
const unfold = (page, title) => page.locator('summary', { hasText: title }).click();
const schedules = async () => (await stack.admin.call(routes.listSchedules, {})).items;
const rulesOf = async ({ id }) => (await stack.admin.call(routes.listRules, { query: { scheduleId: id } })).items;

let workspaceId;
let model;
beforeAll(async () => {
  ({ model } = await addScriptedProvider(stack, [
    call('write_file', { path: 'out.md', content: 'Hello' }),
    say('Done.'),
  ]));
  await stack.admin.call(routes.updateSettings, { body: { defaultModel: model } });
  ({ id: workspaceId } = await stack.admin.call(routes.createWorkspace, { body: { name: 'docs' } }));
});

const make = (fields) =>
  stack.admin.call(routes.createSchedule, {
    body: { workspaceId, model, prompt: 'Write it.', tools: ['write_file'], everySeconds: 3600, ...fields },
  });

test('the editor offers the tools that the server lists, including one that the console has never heard of', async () => {
  const { items } = await stack.admin.call(routes.listScheduleTools, {});
  expect(items).toContainEqual({ name: 'bash', tier: 'exec', preset: true });
  expect(items).toContainEqual({ name: 'move_file', tier: 'write', preset: false });
  expect(items.map(({ name }) => name)).not.toContain('propose_schedule');

  const page = await open('/schedules');
  const withNewTool = [...items, { name: 'launch', tier: 'exec', preset: true }];
  await page.route('**/v1/schedules/tools*', (route) =>
    route.fulfill({ json: { items: withNewTool, nextCursor: null } }),
  );
  await click(page, 'New schedule', 'link');
  await page.getByLabel('Run commands').check();
  await unfold(page, 'Tools one by one');
  const valuesOf = (selector) => page.locator(selector).evaluateAll((boxes) => boxes.map(({ value }) => value));
  expect((await valuesOf('[name=tool]')).sort()).toEqual(withNewTool.map(({ name }) => name).sort());
  expect(await valuesOf('[name=tool]:checked')).toEqual([
    'read_file',
    'list_dir',
    'grep',
    'find_files',
    'present_artifact',
    'skill',
    'bash',
    'launch',
  ]);
});

test('a schedule is made in the editor, which keeps what was typed when it is refused, and is then changed', async () => {
  const page = await open('/schedules', { timezoneId: 'Asia/Tokyo' });
  await seen(page, 'Nothing is scheduled');
  await click(page, 'New schedule', 'link');
  await fill(page, 'Name', '<b>Report</b>');
  await fill(page, 'Prompt', 'Write the report.');
  await choose(page, 'Frequency', 'By a cron expression');
  await fill(page, 'Cron expression', '0 9 31 2 *');
  await page.locator('.field', { has: page.locator('[aria-invalid]'), hasText: 'never fires' }).waitFor();
  await choose(page, 'Frequency', 'Every week');
  await page.getByLabel('Thu').check();
  await fill(page, 'Time', '07:30');
  await seen(page, 'At 07:30, only on Monday and Thursday (Asia/Tokyo)');
  expect(await page.getByRole('list', { name: 'Next times' }).getByRole('listitem').count()).toBe(5);

  await page.getByLabel('Write files').check();
  await fill(page, 'Paths that it may write', 'reports/\n../outside');
  await unfold(page, 'Approvals');
  await choose(page, 'A call that no rule allows', 'Waits for an approver');
  await fill(page, 'Deadline', '1.5');
  await unfold(page, 'Completion checks');
  await click(page, 'Add a check');
  await fill(page, 'Path', 'reports/today.md');
  await unfold(page, 'Delivery');
  await page.getByLabel('Send the answer').check();
  await fill(page, 'Webhook URL', `${stack.url}/never-called`);
  await click(page, 'Make the schedule');
  await seen(page, /The rule “writing · ..\/outside”: Path: /);
  expect(await schedules()).toEqual([]);

  await fill(page, 'Paths that it may write', 'reports/');
  await click(page, 'Make the schedule');
  expect(await page.getByLabel('Signing secret').inputValue()).toMatch(/^whsec_/);
  await click(page, 'Done');
  await page.getByRole('heading', { name: '<b>Report</b>' }).waitFor();
  const [made] = await schedules();
  expect(made).toMatchObject({
    ...{ prompt: 'Write the report.', cron: '30 7 * * 1,4', timeZone: 'Asia/Tokyo', paused: false },
    ...{ approvalSeconds: 5400, checks: [{ kind: 'exists', path: 'reports/today.md' }], delivery: { format: 'json' } },
    tools: expect.arrayContaining(['read_file', 'write_file']),
  });
  expect(await rulesOf(made)).toMatchObject([{ effect: 'allow', tier: 'write', path: 'reports/' }]);

  const params = { id: made.id };
  const before = await stack.admin.call(routes.updateSchedule, { params, body: { cron: '30 7 * * mon-fri' } });
  await page.goto(`/schedules/${made.id}/edit`);
  expect(await page.getByLabel('Frequency').inputValue()).toBe('weekdays');
  await fill(page, 'Paths that it may write', 'notes/');
  await click(page, 'Save');
  await seen(page, 'writing · notes/');
  expect(await schedules()).toEqual([{ ...before, nextTimes: expect.anything() }]);
  expect(await rulesOf(made)).toMatchObject([{ path: 'notes/' }]);

  await click(page, /^Actions for/);
  await click(page, 'Delete', 'menuitem');
  await click(page, 'Delete');
  await seen(page, 'Nothing is scheduled');
});

test('a blocked run says why, is allowed for next time, and the next is done and counted', async () => {
  const schedule = await make({ name: 'Greeting', checks: [{ kind: 'not_empty', path: 'out.md' }] });
  const page = await open(`/schedules/${schedule.id}`);
  await click(page, 'Run now');
  await seen(page, /write_file out.md was refused/);
  await click(page, 'Allow next time');
  await page.getByRole('dialog').getByText('writing · /out.md').waitFor();
  await click(page, 'Save the rules');
  await card(page, 'Rules').getByText('writing · /out.md').waitFor();
  await seen(page, 'The rules for next time are saved.');

  await click(page, 'Run now');
  await seen(page, '1 of 1 checks passed');
  await choose(page, 'Status', 'Done');
  await gone(page, 'was refused');
  expect(await page.locator('.run').allTextContents()).toEqual([expect.stringMatching(/Done.*By hand.*unpriced/)]);

  await click(page, 'Session', 'link');
  await page.getByRole('link', { name: 'Schedule “Greeting”' }).waitFor();
  await page.getByRole('button', { name: /Check out.md is not empty Passed/ }).waitFor();
  expect(await page.locator('.session-list .session').count()).toBe(0);

  await click(page, 'Usage', 'link');
  await choose(page, 'Grouped by', 'Schedule');
  await card(page, 'Who spent what').getByRole('cell', { name: 'Greeting' }).waitFor();
  await page.goto('/settings/budgets');
  await click(page, 'New budget');
  await fill(page, 'Limit in US dollars', '5');
  await choose(page, 'Schedule', 'Greeting');
  await click(page, 'Save');
  await seen(page, 'Schedule “Greeting”');
});

test('missed runs are decided from the inbox, which gives their true total', async () => {
  const schedule = await make({ name: 'Hourly', tools: [] });
  await miss(stack, schedule, 7);
  const page = await open('/inbox');
  await seen(page, '“Hourly” missed 7 runs');
  const offered = page.locator('.notification .item');
  await offered
    .nth(1)
    .getByRole('button', { name: /^Dismiss/ })
    .click();
  await offered.nth(1).waitFor({ state: 'detached' });
  await offered.getByRole('button', { name: /^Run/ }).click();
  await gone(page, 'missed 7 runs');
  expect((await runsOf(stack, schedule)).slice(0, 3)).toMatchObject([
    { trigger: 'catch_up', sessionId: expect.any(String) },
    { status: 'missed', backlog: 'dismissed' },
    { status: 'missed', backlog: null },
  ]);
});

test('one proposal is declined and one confirmed, and both are on record', async () => {
  const script = [call('propose_schedule', { ...DIGEST, name: 'Too often' }), call('propose_schedule', DIGEST)];
  const session = await openSession(stack, script, { workspaceId });
  await session.send('Keep me posted');
  const page = await open(`/sessions/${session.id}`);
  await seen(page, 'At 16:30, only on Friday (Europe/Berlin)');
  await seen(page, DIGEST.prompt);
  await click(page, 'Decline');
  await seen(page, 'Schedule “Weekly digest”?');

  await page.goto('/inbox');
  await click(page, 'Confirm');
  await click(page, 'Open the schedule', 'link');
  await page.getByRole('heading', { name: DIGEST.name }).waitFor();
  await click(page, 'Schedules', 'link');
  const proposals = card(page, 'Proposed by the agent').getByRole('listitem');
  await proposals.nth(1).waitFor();
  expect(await proposals.allTextContents()).toEqual([
    expect.stringMatching(/^Weekly digestConfirmed by/),
    expect.stringMatching(/^Too oftenDeclined by/),
  ]);
  expect((await schedules()).map(({ name }) => name)).not.toContain('Too often');
});

test('only its owner is offered to change a schedule, or to allow its run for good', async () => {
  const fresh = await stack.admin.call(routes.createWorkspace, { body: { name: 'fresh' } });
  const schedule = await make({ name: 'Patient', workspaceId: fresh.id, approvalSeconds: 600 });
  const user = await stack.addUser('admin');
  const { sessionId } = await stack.admin.call(routes.createRun, { params: { id: schedule.id } });
  const other = await open(`/schedules/${schedule.id}`, { user });
  await seen(other, 'Run now');
  expect(await other.getByRole('link', { name: 'Edit' }).count()).toBe(0);
  await other.goto(`/sessions/${sessionId}`);
  await seen(other, 'A schedule’s run waits for this');
  expect(await other.getByRole('button', { name: 'Always' }).count()).toBe(0);

  const page = await open('/inbox');
  await click(page, 'Always');
  await until('the rule', async () => (await rulesOf(schedule)).length);
  await page.goto('/settings/rules');
  await page.getByRole('combobox', { name: 'Workspace' }).first().selectOption(fresh.id);
  await seen(page, 'Only for the schedule “Patient”');
});

test('a schedule that failures have paused is told of, shows its retry, and is resumed and duplicated', async () => {
  const { model } = await addScriptedProvider(stack, [refuse(400, 'No.')]);
  const { id } = await make({ name: 'Flaky', model });
  await query(
    stack.run.databaseUrl,
    "update schedules set failures = 4, next_due_at = date_trunc('second', now()) where id = $1",
    [id],
  );
  await until('the pause', async () => (await schedules()).find((one) => one.id === id).paused);
  const page = await open('/inbox');
  await click(page, /Flaky/, 'link');
  await seen(page, 'It will be tried again on');
  await click(page, 'Resume');
  await click(page, 'Pause');
  await seen(page, 'It does not run by itself until it is resumed.');
  await click(page, 'Actions for Flaky');
  await click(page, 'Duplicate', 'menuitem');
  await choose(page, 'Frequency', 'Every month');
  await click(page, 'Make the schedule');
  expect(
    await until('the copy', async () => (await schedules()).find((one) => one.name === 'Flaky (copy)' && !one.paused)),
  ).toMatchObject({
    ...{ model, tools: ['write_file'] },
    cron: expect.stringMatching(/^\d+ \d+ 1 \* \*$/),
  });
});

test('a scheduler that is not at work shows with the schedules and in the inbox', async () => {
  stack.signal('scheduler', 'SIGSTOP');
  try {
    // A beat that was under way may still land.
    await until('it to count as dead', async () => {
      await query(stack.run.databaseUrl, `update scheduler_state set seen_at = now() - interval '1 hour'`);
      return !(await stack.admin.call(routes.getScheduler, {})).alive;
    });
    const page = await open('/schedules');
    await page.getByRole('alert').getByText('The scheduler is not running.').waitFor();
    await click(page, /^Inbox/, 'link');
    await page.getByRole('heading', { name: 'Inbox' }).waitFor();
    await seen(page, 'The scheduler is not running.');
  } finally {
    stack.signal('scheduler', 'SIGCONT');
  }
});

test('a trigger is made, tested and edited, and says when it is broken', async () => {
  const page = await open('/schedules');
  await click(page, 'New trigger', 'link');
  await page.getByLabel('Name', { exact: true }).fill('Disk alerts');
  await page.getByLabel('Prompt').fill('Look into this alert.');
  await page.getByLabel('Payload filter').fill('status = firing');
  await click(page, 'Make the trigger');
  const saved = page.getByRole('dialog', { name: 'The trigger is saved' });
  const url = await saved.getByLabel('Webhook URL').inputValue();
  const secret = await saved.getByLabel('The sender’s secret').inputValue();
  await click(page, 'Done');

  await click(page, 'Test delivery');
  await click(page, 'Send');
  await seen(card(page, 'History'), 'the payload has no value there');
  expect((await deliver({ url, secret }, 'd-1', { status: 'firing' })).status).toBe(202);
  await deliver({ url, secret: 'wrong' }, 'd-2', {});
  await seen(page, 'The last request had a wrong signature');

  await click(page, 'Edit', 'link');
  await page.getByLabel('Queued at most').fill('7');
  await click(page, 'Save');
  await seen(page, '0 of at most 7');
  await seen(page, 'status = firing');
});

test('a Slack trigger is made from its tokens, and keeps them through an edit', async () => {
  const slack = await new MockSlack().start();
  const page = await open('/schedules');
  await click(page, 'New trigger', 'link');
  await choose(page, 'Events come from', 'Slack');
  const link = await page.getByRole('link', { name: 'Make the app in Slack' }).getAttribute('href');
  expect(JSON.parse(new URL(link).searchParams.get('manifest_json')).settings.socket_mode_enabled).toBe(true);
  await page.getByLabel('Name', { exact: true }).fill('Chat');
  await page.getByLabel('App-level token').fill(slack.tokens.appToken);
  await page.getByLabel('Bot token').fill('xoxb-wrong');
  await page.getByLabel('Slack’s API').fill(slack.settings.apiUrl);
  await click(page, 'Make the trigger');
  await seen(page, 'Slack refused the bot token');
  await page.getByLabel('Bot token').fill(slack.tokens.botToken);
  await click(page, 'Make the trigger');
  await seen(page, 'mentions in public channels');

  await click(page, 'Edit', 'link');
  await page.getByLabel('Also work in private channels').check();
  await click(page, 'Save');
  await seen(page, 'mentions in public and private channels');
  const { items } = await stack.admin.call(routes.listTriggers, {});
  const made = items.find(({ kind }) => kind === 'slack');
  await stack.admin.call(routes.deleteTrigger, { params: made });
  slack.close();
  expect(made).toMatchObject({ approvalSeconds: 86_400, tools: expect.arrayContaining(['ask_user']) });
});
