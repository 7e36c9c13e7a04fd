import { once } from 'node:events';
import { createServer } from 'node:http';
import { routes } from '@muster/api';
import { call, openSession, refuse, say, until } from '@muster/testkit';
import { useSharedStack } from '../support.ts';
import { click, fill, seen, useBrowser } from './support.ts';

const stack = useSharedStack();
const { open } = useBrowser(stack);

async function problemBeside(page, label) {
  const control = page.getByLabel(label, { exact: true }).and(page.locator('[aria-invalid=true]'));
  return page.locator(`[id="${await control.getAttribute('aria-describedby')}"]`).textContent();
}

test('a refusal stands in words beside its field, until the field is changed', async () => {
  const page = await open('/settings/budgets');
  await click(page, 'New budget');
  await fill(page, 'Limit in US dollars', 'ten');
  await click(page, 'Save');
  expect(await problemBeside(page, 'Limit in US dollars')).toBe(
    'Must be an amount of US dollars, such as 250 or 0.50.',
  );
  expect(await page.locator('dialog').textContent()).not.toMatch(/limitUsd/);
  await page.keyboard.type('x');
  await page.locator('[aria-invalid]').waitFor({ state: 'detached' });
});

test('a wrong key is put down to the key, and not to the list of models', async () => {
  await using server = createServer((_, response) =>
    response.writeHead(401).end('{"error":{"message":"No such key"}}'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const page = await open('/settings/providers');
  await click(page, 'Connect a provider');
  await click(page, 'My own server');
  await fill(page, 'Base URL', `http://127.0.0.1:${server.address().port}/v1`);
  await fill(page, 'API key', 'a-wrong-key');
  await click(page, 'Connect and test');
  expect(await problemBeside(page, 'API key')).toMatch(/^Provider \S+ refused the API key\..*No such key/);
  expect(await page.getByText('name them').count()).toBe(0);
});

test("in Chinese, a turn's failure, the gate's reason and the audit log are Chinese", async () => {
  const user = await stack.addUser('admin');
  const script = (_, number) => (number ? call('bash', { command: 'touch a' }) : refuse(401, 'Bad key'));
  const s = await openSession(stack, script, { client: user.client, mode: 'write' });
  await s.run();
  const page = await open(`/sessions/${s.id}`, { user, locale: 'zh-CN' });
  await seen(page, '拒绝了 API 密钥。需要管理员提供有效的密钥。');
  const turn = await s.send();
  await seen(page, '“写入”模式下，运行命令需要批准。');
  await user.client.call(routes.cancelTurn, { params: turn });

  const rule = await s.rule({ effect: 'deny', command: 'curl *' });
  await user.client.call(routes.deleteRule, { params: { ruleId: rule.id } });
  await page.goto('/settings/audit');
  await page.getByRole('combobox').selectOption(user.id);
  await seen(page, /已在工作区 .+ 中撤销规则：拒绝 curl \*/);
});

test('math is drawn and prices are not, thinking is folded, and an empty answer says so', async () => {
  const answer = String.raw`<think>Let me see.</think>It costs $5 and $10, and $\vec{v}_1$ is $$\frac{a}{b}$$ or $\nosuch$.`;
  const s = await openSession(stack, [say('Plain.'), say(answer), say('')]);
  await s.run();
  const page = await open(`/sessions/${s.id}`);
  // Chromium logs no violation that a script has caught, as zod does when it tries eval.
  await page.addInitScript(() => {
    window.violations = [];
    addEventListener('securitypolicyviolation', (event) => window.violations.push(event.violatedDirective));
  });
  await page.reload();
  await seen(page, 'Plain.');
  expect(
    await page.evaluate(() => performance.getEntriesByType('resource').some(({ name }) => /typeset/.test(name))),
  ).toBe(false);

  await s.run();
  await until('two formulas', async () => (await page.locator('.katex').count()) === 2);
  await seen(page, 'It costs $5 and $10, and');
  await seen(page, String.raw`\nosuch`);
  const [above, below] = await Promise.all(
    ['a', 'b'].map((letter) => page.locator('.katex-html').getByText(letter, { exact: true }).boundingBox()),
  );
  expect(below.y).toBeGreaterThan(above.y + 10);
  expect(await page.getByText('Let me see.').count()).toBe(0);
  await click(page, 'Reasoning');
  await seen(page, 'Let me see.');

  await s.run();
  await seen(page, 'The model gave an empty answer.');
  expect(await page.evaluate(() => window.violations)).toEqual([]);
});

test('a file lists the turns that changed it, and forks are told apart', async () => {
  const write = (command) => [call('bash', { command }), say('Done.')];
  const s = await openSession(stack, [...write('echo one > a'), ...write('touch b'), ...write('echo two >> a')]);
  for (const text of ['Begin a', 'Begin b', 'Go on with a']) await s.run(text);
  const page = await open(`/sessions/${s.id}?file=a`);
  await page.getByText('Changed by 2 turns of this session').click();
  expect(await page.locator('.file-history .clipped').allTextContents()).toEqual(['Go on with a', 'Begin a']);
  await page.locator('.file-history button').first().click();
  await seen(page.locator('dialog'), 'two');

  const fork = ({ id }) => s.client.call(routes.forkSession, { params: { id }, body: {} });
  const first = await fork(s);
  expect([first.title, (await fork(s)).title, (await fork(first)).title]).toEqual([
    'Fork 1: Begin a',
    'Fork 2: Begin a',
    'Fork 3: Begin a',
  ]);
});
