import { routes } from '@muster/api';
import { call, latch, openSession, say, until } from '@muster/testkit';
import { byMessage, doing, PRICED, planning, step } from '../agents/support.ts';
import { openSchedule } from '../schedules/support.ts';
import { query, useStack } from '../support.ts';
import { miss } from './sample-schedules.ts';
import { click, fill, gone, seen, useBrowser } from './support.ts';

const stack = useStack();
const { open } = useBrowser(stack);
const sql = (text, ...values) => query(stack.run.databaseUrl, text, values);
const counted = (reply, tokens) => ({ ...reply, usage: { prompt_tokens: tokens, completion_tokens: 0 } });

let user;
let mine;
beforeEach(async () => {
  user = await stack.addUser('member');
  mine = { client: user.client };
});

test('Skip on a call that was just allowed elsewhere says who allowed it', async () => {
  const s = await openSession(stack, [call('bash', { command: 'touch a' }), say('Done.')], {
    ...mine,
    mode: 'ask',
    visibility: 'workspace',
  });
  await s.send();
  await s.asked();
  const page = await open('/inbox', { user });
  await page.route('**/decision', async (route) => {
    await s.as(stack.admin).decide('allow');
    await route.continue();
  });
  await click(page, 'Skip');
  await seen(page, 'admin had already allowed this. Your choice changed nothing.');
});

test('a budget under 80% that refuses a call says why, is marked, and leaves the inbox when it is raised', async () => {
  const modelFields = { prices: { input: '100', output: '0' } };
  const s = await openSession(stack, () => counted(say('Hi'), 70_000), { ...mine, modelFields });
  const body = { workspaceId: s.workspaceId, period: 'total', limitUsd: '10' };
  const budget = await user.client.call(routes.createBudget, { body });
  await s.run();
  expect((await s.run()).error.detail).toMatch(/has too little left for the next call: \$7 of \$10 is spent/);
  const page = await open('/settings/budgets', { user });
  await seen(page, 'Too little left');
  await page.goto('/inbox');
  await seen(page, '$7 of $10 is spent');
  await user.client.call(routes.updateBudget, { params: budget, body: { limitUsd: '100' } });
  await seen(page, 'Nothing waits for you');
});

test('a result is shown only for the fields and the rules that it was made with', async () => {
  const s = await openSession(stack, [], { ...mine, workspace: { experiments: true } });
  const page = await open('/settings/rules', { user });
  await fill(page, 'Command', 'git push');
  await click(page, 'Judge it');
  const verdict = page.getByRole('region', { name: 'Dry run' }).locator('.notice');
  await seen(verdict, /^Ask$/);

  await click(page, 'New rule');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Effect').selectOption('deny');
  await fill(dialog, 'Command', 'git *');
  await click(page, 'Try it on past calls');
  await seen(page, 'it would have changed');
  await fill(dialog, 'Command', 'git push *');
  await gone(page, 'it would have changed');
  await click(page, 'Add the rule');
  await seen(verdict, /A rule refuses/);
  await fill(page, 'Command', 'ls');
  await verdict.waitFor({ state: 'detached' });

  await page.goto(`/sessions/${s.id}`);
  await click(page, /^How to work on it/);
  await click(page, /^Experiment/, 'menuitemradio');
  await click(page, 'Preview');
  await seen(page, '2 runs, of the 12');
  await click(page, 'Add a variant');
  await gone(page, '2 runs, of the 12');
});

test('"cannot be reached" goes when the connection is back', async () => {
  const page = await open('/settings/budgets', { user });
  await seen(page, 'New budget');
  await click(page, 'New budget');
  await fill(page, 'Limit in US dollars', '5');
  await page.context().setOffline(true);
  await click(page, 'Save');
  await seen(page, 'cannot be reached');
  await page.context().setOffline(false);
  await seen(page, 'The connection was lost, and is back now.');
  await gone(page, 'cannot be reached');
});

test("a plan's cost includes its running agents, and a step waits while an agent under it does", async () => {
  const replies = byMessage(
    planning(step('a')),
    [doing('a'), call('spawn_agent', { task: 'Dig.', role: 'coder' }), call('agent', { action: 'wait' })],
    [/Dig\./, call('bash', { command: 'touch a' })],
  );
  // Each call costs a dollar.
  const modelFields = { prices: { input: '1000', output: '0' } };
  const s = await openSession(stack, (body) => counted(replies(body), 1000), { ...mine, modelFields, mode: 'write' });
  await user.client.call(routes.createTurn, { params: s, body: { text: 'Go', plan: true } });
  const page = await open(`/sessions/${s.id}`, { user });
  await seen(page, 'An agent waits for you:');
  const steps = page.getByRole('list', { name: 'Steps' });
  await Promise.all([seen(steps.locator('.state'), 'Waiting'), seen(steps.locator('.child'), 'Waiting')]);
  await Promise.all([seen(steps, '$3.00'), seen(page.locator('.turn-status'), '$4.00')]);
  expect(await steps.getByText(/Working|Running/).count()).toBe(0);
});

test("a schedule's page names its role and model, links a refusal to its rule, and queues missed runs", async () => {
  const held = latch();
  const script = (_, n) =>
    [call('bash', { command: 'curl example.com' }), say('Refused.'), say(held)][n] ?? say('Done.');
  const fields = { tools: ['bash'], everySeconds: 3600, checks: [{ kind: 'command', command: 'touch checked' }] };
  const one = await openSchedule(stack, script, fields, mine);
  const role = `role-${one.id.slice(-8)}`;
  await stack.admin.call(routes.createRole, { body: { name: role, prompt: 'Be brief.', model: one.model } });
  await user.client.call(routes.updateSchedule, { params: one.params, body: { role, model: null } });
  await user.client.call(routes.createRule, {
    body: { workspaceId: one.workspaceId, effect: 'deny', command: 'curl *' },
  });
  await one.run();
  await miss(stack, one, 2);
  const [first, second] = await one.runs({ backlog: 'offered' });
  await user.client.call(routes.dismissRun, one.about(second));

  const page = await open(`/schedules/${one.id}`, { user });
  for (const text of [role, `${one.model}, from its role`, 'The commands of its checks need no rule'])
    await seen(page, text);
  expect(await page.getByText('can only read').count()).toBe(0);
  await click(page.getByRole('region', { name: 'Missed runs to decide' }), /^Run the one of/);
  await seen(page, 'The run has begun.');
  await click(page.locator('.run', { hasText: 'Dismissed' }), /^Run the one of/);
  await seen(page, 'It will run after the one that is going.');
  held.open();
  for (const run of [first, second])
    await one.runWhen(run, ({ startedAt, status }) => startedAt && status !== 'running');

  await click(page, 'See the rule', 'link');
  await seen(page.locator('.item[aria-current]'), 'curl *');
});

test('the Files panel follows a running turn and opens a folder, and a new session is not filtered out', async () => {
  const after = latch();
  const script = [say('See [the docs](docs).'), call('write_file', { path: 'docs/new.md', content: 'x' }), say(after)];
  const s = await openSession(stack, script, mine);
  await s.put('docs/old.md', 'x');
  await s.run();
  const page = await open(`/sessions/${s.id}`, { user });
  await click(page, 'the docs');
  const files = page.getByRole('complementary', { name: 'Files' });
  await seen(files, 'old.md');
  const turn = await s.send();
  await seen(files, 'new.md');
  after.open();
  await s.ended(turn);

  await click(page, 'Filter the sessions');
  await click(page, 'Archived', 'menuitemradio');
  await seen(page, 'Sessions that you archive wait here.');
  await click(page, 'Fork from here');
  await until('both sessions', async () => (await page.locator('.session-list .session').count()) === 2);
});

test('a patch without changes is not downloaded', async () => {
  const s = await openSession(stack, [], mine);
  const page = await open(`/sessions/${s.id}`, { user });
  await click(page, /^Actions for/);
  await click(page, 'Download the changes as a patch', 'menuitem');
  await seen(page, 'No file has changed, so there is no patch.');
});

test('an admin is not led to a private session, sees the cost on a phone, and is told when retention removes', async () => {
  const s = await openSession(stack, [counted(say('Hi'), 1000)], { ...mine, ...PRICED });
  await s.run();
  const rowFor = async (client) => (await client.call(routes.listModelCalls, { query: { sessionId: s.id } })).items[0];
  expect([await rowFor(user.client), await rowFor(stack.admin)]).toMatchObject([
    { canOpenSession: true },
    { canOpenSession: false },
  ]);
  const page = await open(`/usage?user=${user.id}`, { viewport: { width: 360, height: 740 } });
  const calls = page.getByRole('table', { name: 'Model calls' });
  await seen(calls, 'Succeeded');
  expect(await calls.getByRole('link').count()).toBe(0);

  await page.goto('/settings/billing');
  const { x, width } = await page.getByRole('columnheader', { name: 'Cost' }).boundingBox();
  expect(x + width).toBeLessThan(360);

  const idle = await openSession(stack, [], mine);
  await sql("update sessions set active_at = now() - interval '1 year' where id = $1", idle.id);
  await page.goto('/settings/retention');
  await page.getByLabel('Keep an idle session').selectOption('90');
  await click(page, 'Save');
  await seen(page, 'Saving removes nothing yet.');
});
