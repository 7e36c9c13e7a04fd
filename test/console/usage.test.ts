import { readFile } from 'node:fs/promises';
import { routes } from '@muster/api';
import { call, openSession, say, until } from '@muster/testkit';
import { generateCalls, rolledUp } from '../ledger/generate.ts';
import { useStack } from '../support.ts';
import { click, fill, gone, seen, useBrowser } from './support.ts';

const stack = useStack();
const { open } = useBrowser(stack);
const card = (page, name) => page.getByRole('region', { name, exact: true });
const figure = (page, name) => page.locator('.figures > div', { hasText: name }).locator('dd').allTextContents();

beforeAll(async () => {
  await generateCalls(stack, { calls: 800, days: 182, users: 7, workspaces: 3 });
  await rolledUp(stack);
});

test('the usage page shows the totals, begins its weeks on Monday, pages as it scrolls, and exports', async () => {
  const page = await open('/usage');
  await page.getByLabel('Period').selectOption('all');
  const { total } = await stack.admin.call(routes.getUsage, { query: {} });
  await until('all calls', async () => (await figure(page, 'Calls'))[0] === '800');
  expect(await figure(page, 'Cost')).toEqual([
    `$${Number(total.costUsd).toFixed(2)}`,
    `${total.unpricedCalls} unpriced`,
  ]);

  const days = page.locator('.heatmap i');
  const first = await days.first().getAttribute('title');
  expect([new Date(first.slice(0, 10)).getUTCDay(), Math.ceil((await days.count()) / 7)]).toEqual([1, 26]);
  await days.first().hover();
  await seen(card(page, 'The last 26 weeks'), first);

  await page.getByLabel('Grouped by').selectOption('workspace');
  await seen(card(page, 'Who spent what'), 'Workspace 2');
  const rows = card(page, 'Model calls').locator('tbody tr');
  await until('the first page', async () => (await rows.count()) === 50);
  await page.locator('.scrolling').evaluate((all) => all.scrollTo(0, all.scrollHeight));
  await until('the second page', async () => (await rows.count()) === 100);

  const downloading = page.waitForEvent('download');
  await card(page, 'Model calls').getByRole('link', { name: 'CSV' }).click();
  expect((await readFile(await (await downloading).path(), 'utf8')).trim().split('\n')).toHaveLength(801);
});

test("it has each model's tokens by kind and each tool call, and remembers its period", async () => {
  const user = await stack.addUser('member');
  const script = [call('bash', { command: 'echo row' }), call('read_file', { path: 'missing.txt' }), say('Done.')];
  await (await openSession(stack, script, { client: user.client })).run();
  await rolledUp(stack);
  const page = await open('/usage', { user });
  const { total } = await user.client.call(routes.getUsage, { query: {} });
  const model = card(page, 'Tokens and speed by model').locator('tbody td');
  await model.first().waitFor();
  const [, , cacheRead, , output, , duration] = await model.allTextContents();
  expect([cacheRead, output]).toEqual([total.usage.cacheRead, total.usage.output].map(String));
  expect(duration).toMatch(/\d m?s$/);

  await page.getByLabel('Tool calls shown').selectOption('rows');
  await seen(page, 'echo row');
  expect(await card(page, 'Tool calls').locator('tbody tr').allTextContents()).toEqual([
    expect.stringMatching(/read_filemissing.txtFailed/),
    expect.stringMatching(/bashecho rowSucceeded/),
  ]);
  const earlier = await user.client.call(routes.listToolCalls, { query: { to: '2020-01-01' } });
  expect(earlier.items).toEqual([]);

  await page.getByLabel('Period').selectOption('7');
  await page.goto('/usage');
  expect(await page.getByLabel('Period').inputValue()).toBe('7');
  await page.goto('/usage?window=90');
  expect(await page.getByLabel('Period').inputValue()).toBe('90');
});

test('a member sees their own calls, and goes from one to its turn and its timeline', async () => {
  const user = await stack.addUser('member');
  const s = await openSession(stack, [call('list_dir', {}), say('Nothing there.')], { client: user.client });
  await s.run();
  await rolledUp(stack);
  const page = await open('/usage', { user });
  await until('two calls', async () => (await figure(page, 'Calls'))[0] === '2');
  await card(page, 'Model calls').locator('tbody a').first().click();
  await seen(page, 'Nothing there.');
  await click(page, 'Timeline');
  await seen(page, 'In the queue');
  const kinds = await page.locator('.timeline li').evaluateAll((all) => all.map(({ dataset }) => dataset.kind));
  expect(kinds).toEqual(['queue', 'model', 'tool', 'model']);
});

test('a budget is typed as people write money, and what it stops is in the inbox', async () => {
  const user = await stack.addUser('member');
  const page = await open('/settings/budgets', { user });
  await click(page, 'New budget');
  await fill(page, 'Limit in US dollars', 'plenty');
  await click(page, 'Save');
  await seen(page, 'Must be an amount of US dollars');
  await fill(page, 'Limit in US dollars', '$1,000');
  await click(page, 'Save');
  await seen(page, '$0.00 of $1,000.00');
  await click(page, 'Change');
  await fill(page, 'Limit in US dollars', '0');
  await click(page, 'Save');
  await seen(page, '$0.00 of $0.00');

  const s = await openSession(stack, [say('Never said.')], {
    client: user.client,
    modelFields: { prices: { input: '1', output: '5' } },
  });
  expect((await s.run()).error.code).toBe('budget_exceeded');
  const { text } = await until(
    'the notification',
    async () => (await user.client.call(routes.listNotifications, {})).items[0],
  );
  await page.goto('/inbox');
  await seen(page, text);
  await click(page, 'Dismiss');
  await gone(page, text);
});

test("a person reads in the Inbox of an admin's token for her account", async () => {
  const user = await stack.addUser('member');
  const page = await open('/', { user });
  await stack.admin.call(routes.createToken, { params: user, body: { name: 'look' } });
  await page.goto('/inbox');
  await seen(page, /made an API token for your account/);
  await click(page, 'Dismiss');
  await gone(page, /made an API token for your account/);
});

test('an admin corrects a price, sets the retention and adds a webhook', async () => {
  const page = await open('/settings/billing');
  await click(page, 'Correct a price');
  const typed = {
    Model: 'acme/small',
    'First day': '2020-01-01',
    'Last day': new Date().toISOString().slice(0, 10),
    'Input price': '$1',
    'Output price': '5',
    Reason: 'The contract has a discount',
  };
  for (const [label, text] of Object.entries(typed)) await fill(page, label, text);
  await click(page, 'Reprice');
  await seen(card(page, 'Repricings'), /^[−+]\$/);

  await click(page, 'Retention', 'link');
  await click(page, 'Show what would be removed');
  await seen(page, 'there is nothing to remove');
  await page.getByLabel('Keep an idle session').selectOption('180');
  await click(page, 'Save');
  await seen(page, 'Saved.');
  expect((await stack.admin.call(routes.getSettings, {})).retentionDays).toBe(180);

  await click(page, 'Webhooks', 'link');
  await click(page, 'New webhook');
  await fill(page, 'Name', 'Alerts');
  await fill(page, 'Webhook URL', `${stack.url}/hook`);
  await click(page, 'Save');
  expect(await page.getByLabel('Signing secret').inputValue()).toMatch(/^whsec_/);
});
