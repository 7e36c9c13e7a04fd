import fs from 'node:fs';
import { routes } from '@muster/api';
import { call, latch, openSession, refuse, say, until } from '@muster/testkit';
import { manyTurns, userTexts, useStack, WAITING_COMMAND } from '../support.ts';
import { hideOutcome } from './sample.ts';
import { asking, click, composer, fill, gone, seen, send, useBrowser } from './support.ts';

const stack = useStack({ env: { MUSTER_EDIT_CHECK_SECONDS: '60' } });
const browser = useBrowser(stack);

async function chat(script, options, pageOptions) {
  const s = await openSession(stack, script, options);
  const page = await browser.open(`/sessions/${s.id}`, pageOptions);
  await composer(page).waitFor();
  return { s, page };
}
const bash = (command) => call('bash', { command });
const transcriptOf = (page) => page.getByRole('region', { name: 'Conversation' }).innerText();

test('a turn streams, asks, shows live output, and ends with its footer', async () => {
  const held = latch();
  const script = [
    say({ reasoning: 'A private thought.' }, 'First **half**', held, ' and the rest.', {
      call: 'bash',
      args: { command: `echo li''ve; ${WAITING_COMMAND}` },
    }),
  ];
  const { s, page } = await chat(script, { mode: 'write', modelFields: { prices: { input: '10', output: '100' } } });
  await s.put('AGENTS.md', 'Be brief.');
  await send(page, 'Go');
  await page.locator('.markdown strong', { hasText: 'half' }).waitFor();
  expect(await transcriptOf(page)).not.toMatch(/the rest|private thought/);
  await click(page, 'Reasoning');
  await seen(page, 'A private thought.');
  await page.locator('.session.running').waitFor();

  held.open();
  await asking(page, 'Allow bash?');
  await page.locator('.session.waiting').waitFor();
  await composer(page).press('Enter');
  await page.locator('.output', { hasText: 'live' }).waitFor();
  await s.put('go', '');
  await page.locator('.turn-footer').waitFor();
  expect(await transcriptOf(page)).toMatch(
    /Allowed by admin.*finished.*Done\..*began.*200 in · 20 out\s+\$0\.004\s.*AGENTS\.md/s,
  );
});

test('Shift+Enter allows for good, Esc skips, and Esc again stops', async () => {
  const { s, page } = await chat([bash('touch a'), bash('touch a'), bash('touch b'), bash('touch c')], { mode: 'ask' });
  await send(page, 'Go');
  await asking(page, 'touch a');
  await page.keyboard.press('Shift+Enter');
  await asking(page, 'touch b');
  // The hint lasts a few seconds, which a slow machine must not outlast.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.keyboard.press('Escape');
  await until('the next approval', async () => (await s.events('approval.requested')).length === 3);
  await page.keyboard.press('Escape');
  await until('the turn to end', async () => (await s.events('turn.finished'))[0]);
  expect((await s.events('tool.finished')).map(({ status }) => status)).toEqual(['ok', 'ok', 'denied', 'cancelled']);
});

test('Enter decides nothing while a message is being written, or an input method is at work', async () => {
  const { s, page } = await chat([bash('touch a')], { mode: 'ask' });
  await send(page, 'Go');
  await asking(page, 'touch a');
  await composer(page).dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await composer(page).fill('And then this');
  // A second Enter, as it comes when the first has just emptied the composer.
  await composer(page).evaluate((box) => {
    const enter = () => new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true });
    const [first, second] = [enter(), enter()];
    box.dispatchEvent(first);
    window.pressAgain = () => box.dispatchEvent(second);
  });
  await until('the draft to go', async () => (await composer(page).inputValue()) === '');
  await page.evaluate(() => window.pressAgain());
  await page.getByRole('list', { name: 'Queued messages' }).getByText('And then this').waitFor();
  await click(page, 'Take it out of the queue');
  await gone(page, 'And then this');

  await fill(page, 'A note for the model', 'Use b instead');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.press('Escape');
  await seen(page, 'Skipped by admin');
  expect(await s.events('approval.decided')).toMatchObject([{ decision: 'deny', note: 'Use b instead' }]);
});

test('a draft that is sent leaves the other tabs too, and Chinese emphasis and ranges are drawn as meant', async () => {
  const { page } = await chat([say('**注意：**需要 3~5 天或 6~8 天')]);
  const other = await page.context().newPage();
  await composer(page).fill('Once only');
  await other.goto(page.url());
  await until('the draft', async () => (await composer(other).inputValue()) === 'Once only');
  await send(page, 'Once only');
  await until('the draft to go', async () => (await composer(other).inputValue()) === '');
  await page.locator('.row-answer strong', { hasText: '注意：' }).waitFor();
  await seen(page, '3~5 天或 6~8 天');
});

test('a reload mid-answer, and a second person, show the same', async () => {
  const held = latch();
  const { s, page } = await chat([call('list_dir', {}), say('So far 你好', held, ', and the end.')], {
    visibility: 'workspace',
  });
  const viewer = await stack.addUser('viewer');
  await stack.admin.call(routes.putMember, { params: { id: s.workspaceId, userId: viewer.id }, body: {} });
  await send(page, 'Go');
  await seen(page, 'So far 你好');
  // The sender's name comes in a request of its own.
  await page.locator('.message', { hasText: 'admin' }).waitFor();
  const before = await transcriptOf(page);

  await composer(page).fill('Half a thought');
  await page.reload();
  const watcher = await browser.open(`/sessions/${s.id}`, { user: viewer });
  for (const one of [page, watcher]) await until('the same text', async () => (await transcriptOf(one)) === before);
  expect([await composer(page).inputValue(), await composer(watcher).count()]).toEqual(['Half a thought', 0]);

  held.open();
  for (const one of [page, watcher]) {
    await one.locator('.turn-footer').waitFor();
    await seen(one, 'and the end.');
  }
  expect(await transcriptOf(watcher)).toBe(await transcriptOf(page));
  expect((await transcriptOf(page)).match(/So far.*/g)).toEqual(['So far 你好, and the end.']);

  await stack.admin.call(routes.deleteMember, { params: { id: s.workspaceId, userId: viewer.id } });
  await seen(watcher, 'This session was deleted, or is not shared with you.');
});

test('a step shows how many errors its edit brought', async () => {
  const { s, page } = await chat([call('write_file', { path: 'a.ts', content: 'one; two;' })]);
  await s.run();
  await seen(page, '2 new errors');
});

test("a turn's changes are reviewed side by side, undone and redone", async () => {
  const { s, page } = await chat([
    say(
      { call: 'edit_file', args: { path: 'a.txt', old_text: 'old', new_text: 'new' } },
      { call: 'write_file', args: { path: 'b.txt', content: 'b' } },
    ),
  ]);
  await s.put('a.txt', 'same\nold\n');
  await send(page, 'Go');
  await click(page, 'Review');
  expect(await page.locator('dialog .split .diff-row').nth(1).innerText()).toMatch(/^2\s+old\s+2\s+new$/);
  await click(page, 'Undo');
  await until('one file to be undone', async () => (await s.file('b.txt')) === null);
  await page.keyboard.press('Escape');

  await s.put('a.txt', 'later');
  await click(page, 'Undo');
  await seen(page, 'a.txt has changed since');
  await click(page, 'Overwrite');
  await seen(page, 'admin undid the changes to a.txt');
  expect(await s.file('a.txt')).toBe('same\nold\n');
  await click(page, 'Redo');
  await seen(page, 'admin redid the changes');
  expect([await s.file('a.txt'), await s.file('b.txt')]).toEqual(['later', 'b']);
});

test("the composer completes a project's command, and the transcript shows it as it was typed", async () => {
  const { s, page } = await chat([]);
  await s.put('.claude/commands/release.md', '---\ndescription: Tags it\n---\nTag version $1.');
  await composer(page).fill('/rel');
  await page.getByRole('option', { name: '/release Tags it' }).waitFor();
  await composer(page).press('Tab');
  await page.keyboard.type('2.1');
  await composer(page).press('Enter');
  await page.getByText('What the command stands for').click();
  expect(await transcriptOf(page)).toMatch(/\/release 2\.1.*Tag version 2\.1\./s);
});

test('the composer sets mode, model, effort and speed for the next turn', async () => {
  const provider = { id: 'tunable', models: [{ id: 'm' }, { id: 'big', fastMode: true, efforts: ['low', 'high'] }] };
  const { s, page } = await chat([], { mode: 'auto', provider });
  await click(page, 'm');
  await page.keyboard.type('tunable big');
  await page.keyboard.press('Enter');
  await click(page, /^Effort/);
  await click(page, 'High', 'menuitemradio');
  await page.getByRole('button', { name: 'Effort: High' }).waitFor();
  await send(page, '/fast status');
  await seen(page, 'Fast mode is off.');
  await send(page, '/fast on');
  await composer(page).fill('/fast please');
  await composer(page).press('Enter');
  await seen(page, 'Use /fast on');

  await page.locator('.mode-auto').click();
  await click(page, /^Read only/, 'menuitemradio');
  await page.locator('.mode-read_only').waitFor();
  await send(page, '/etc/hosts is no command');
  expect(await s.events('turn.queued')).toMatchObject([
    { mode: 'read_only', model: 'tunable/big', tuning: { effort: 'high', fast: 'on' } },
  ]);
});

test('a running turn is steered, and its command stopped', async () => {
  const { s, page } = await chat([bash(WAITING_COMMAND)]);
  await send(page, 'Go');
  await until('the command', () => s.file('began'));
  await send(page, 'Mind the tests', 'Control+Enter');
  await click(page, 'Stop this command');
  await seen(page, 'Done.');
  expect([userTexts(s.requests[1]).at(-1), (await s.events('turn.queued')).length]).toEqual([
    expect.stringContaining('Mind the tests'),
    1,
  ]);
});

test('a message whose answer was lost stays in the composer, and is not sent twice', async () => {
  const { s, page } = await chat([refuse(400, 'No such thing')]);
  await page.route('**/turns', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await composer(page).fill('Only once');
  await composer(page).press('Enter');
  await seen(page, 'Muster cannot be reached');
  expect(await composer(page).inputValue()).toBe('Only once');
  await send(page, 'Only once');
  await seen(page, 'No such thing');
  expect(await s.events('turn.queued')).toHaveLength(1);
});

test("a program's calls show under it, and one of them can ask", async () => {
  const input = 'for (let n = 0; n < 7; n++) await tools.get_now({}); await tools.bash({ command: "touch made" });';
  const { s, page } = await chat([call('run_code', { input })], { mode: 'write' });
  await send(page, 'Go');
  await asking(page, 'touch made');
  await click(page, '8 calls');
  expect(await page.locator('.nested .step').count()).toBe(8);
  await click(page, 'Allow');
  await until('the command', async () => (await s.file('made')) === '');
});

test('the inbox takes an approval and an answer from the keyboard', async () => {
  const user = await stack.addUser('member');
  const sessions = [];
  for (const reply of [bash('touch \u202ea'), call('ask_user', { question: 'Which?' })]) {
    sessions.push(await openSession(stack, [reply], { client: user.client, mode: 'ask' }));
    await sessions.at(-1).send();
    await sessions.at(-1).asked();
  }
  const page = await browser.open('/inbox', { user });
  await asking(page, 'touch \\u{202e}a');
  expect(await page.title()).toBe('(2) Inbox · Muster');
  await page.keyboard.press('Enter');
  await gone(page, 'Allow bash?');
  for (const key of ['ArrowDown', 'Enter', 'B', 'Enter']) await page.keyboard.press(key);
  await seen(page, 'Nothing waits for you');
  expect(await Promise.all(sessions.map((s) => s.events('approval.decided')))).toMatchObject([
    [{ decision: 'allow' }],
    [{ note: 'B' }],
  ]);
});

test('what a model, a tool or a file says stays text', async () => {
  const html = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>';
  const markdown = `${html}\n\n![pixel](https://example.invalid/p.png) [js](javascript:window.ran=1) [route](/v1/me) [web](https://example.invalid)`;
  const script = [
    say(
      { call: 'bash', args: { command: 'cat page.html' } },
      { call: 'present_artifact', args: { path: 'page.html', title: html } },
    ),
    say(markdown),
  ];
  const { s, page } = await chat(script);
  await s.put('page.html', html);
  await send(page, html);
  await page.locator('.turn-footer').waitFor();
  expect(await page.locator('main :is(img, script)').count()).toBe(0);
  expect(await page.locator('.markdown a').evaluateAll((links) => links.map((link) => link.href))).toEqual([
    'https://example.invalid/p.png',
    'https://example.invalid/',
  ]);
  expect((await transcriptOf(page)).split(html).length - 1).toBe(4);

  const artifact = await page.locator('.artifact').getAttribute('href');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.evaluate((href) => location.assign(href), artifact),
  ]);
  expect(fs.readFileSync(await download.path(), 'utf8')).toBe(html);
  await page.goto(`/sessions/${s.id}?file=page.html`);
  await page.locator('.file-text', { hasText: html }).waitFor();
  expect(await page.evaluate(() => window.ran)).toBeUndefined();

  const policyOf = async (url) => (await page.request.get(url)).headers()['content-security-policy'];
  expect([await policyOf('/'), await policyOf(artifact)]).toEqual([
    expect.stringMatching(/^default-src 'none'; script-src 'self';/),
    expect.stringMatching(/sandbox/),
  ]);
});

test('files are browsed and uploaded, also as Windows saves them', async () => {
  const { s, page } = await chat([]);
  await s.put('docs/说明 #1.txt', Buffer.from('\ufeff你好\r\nsecond', 'utf16le'));
  await page.keyboard.press('Control+.');
  await click(page, 'docs');
  await click(page, /说明 #1/);
  await page.reload();
  await seen(page, /你好\s+second/);
  await click(page, 'All files');
  await page
    .locator('aside [type=file]')
    .setInputFiles({ name: 'new.txt', mimeType: 'text/plain', buffer: Buffer.from('caf\xe9s', 'latin1') });
  await click(page, /new\.txt/);
  await seen(page, 'which is a guess');
  await page.getByLabel('Encoding').selectOption('windows-1251');
  await seen(page, 'cafйs');
});

test('a search opens a long session at the match, and moves within the one that is open', async () => {
  const user = await stack.addUser('member');
  const long = (word) => `${word}\n\n${'More.\n\n'.repeat(40)}`;
  const script = [say(long('Narwhal')), say(long('Then'), { call: 'bash', args: { command: 'echo sea otter' } })];
  const s = await openSession(stack, [...script, say(long('Done'))], { client: user.client, mode: 'auto' });
  await s.run('One');
  await s.run('Two');
  const page = await browser.open('/inbox', { user });
  await seen(page, 'Nothing waits');
  for (const [q, text] of [
    ['"sea otter"', 'echo sea otter'],
    ['narwh', 'Narwhal'],
  ]) {
    await page.keyboard.press('Control+k');
    await page.keyboard.type(q);
    await page.getByRole('option').filter({ hasText: text }).click();
    const match = page.locator('.row[aria-current]').filter({ hasText: text });
    await until('the match at the top', async () => {
      const { y } = (await match.boundingBox()) ?? {};
      return y > 0 && y < 150;
    });
  }
});

test('sessions are found, renamed, pinned, forked, exported, archived and deleted', async () => {
  const user = await stack.addUser('member');
  const s = await openSession(stack, [say('The walrus is in the attic.')], { client: user.client });
  await s.run('Where is it?');
  const page = await browser.open('/inbox', { user });
  await seen(page, 'Nothing waits');
  await page.keyboard.press('Control+k');
  await page.keyboard.type('walrus');
  await seen(page, 'The walrus is in the attic.');
  await page.keyboard.press('Enter');
  await page.waitForURL(`**/${s.id}?turn=*`);

  const choose = (item) =>
    page
      .locator('.top-bar')
      .getByRole('button', { name: /^Actions/ })
      .click()
      .then(() => click(page, item, 'menuitem'));
  await choose('Rename');
  await fill(page, 'Title', 'Attic');
  await page.keyboard.press('Enter');
  await choose('Pin');
  await seen(page, 'Pinned');
  const [download] = await Promise.all([page.waitForEvent('download'), choose('Export as markdown')]);
  expect(fs.readFileSync(await download.path(), 'utf8')).toMatch(/^# Attic.*walrus/s);
  await choose('Archive');
  await gone(page, 'Pinned');

  await click(page, 'Fork from here');
  await seen(page, 'Forked.');
  await choose('Delete');
  await click(page, 'Delete');
  await page.waitForURL('**/new');
  expect((await user.client.call(routes.listSessions, {})).items).toMatchObject([
    { id: s.id, title: 'Attic', pinned: true, archived: true },
  ]);
});

test('a long session opens at its end, draws only what is near, and reopens where it was left', async () => {
  const step = (n) =>
    say(
      `Step ${n}.`,
      ...Array.from({ length: 10 }, (_, k) => ({ call: 'calculate', args: { expression: `${n} + ${k}` } })),
    );
  const s = await openSession(
    stack,
    Array.from({ length: 60 }, (_, n) => step(n)),
    { maxSteps: 100 },
  );
  await s.run();
  const page = await browser.open(`/sessions/${s.id}`);
  await seen(page, 'Done.');
  expect([(await s.events()).length > 1000, (await page.locator('.row').count()) < 100]).toEqual([true, true]);

  await page.mouse.move(700, 400);
  await page.mouse.wheel(0, -1_000_000);
  await seen(page, 'Step 0.');
  await until('the place to be kept', () =>
    page.evaluate(() => Object.values(localStorage).some((value) => value.includes('sessionId'))),
  );
  await page.goto('/');
  await seen(page, 'Step 0.');
  await click(page, 'To the end');
  await seen(page, 'Done.');
});

test('a session of many turns reads earlier ones when they are scrolled to, and opens at the turn that a link names', async () => {
  const { s, turns } = await manyTurns(stack);
  const page = await browser.open('/new');
  const asked = [];
  page.on('request', (request) => request.url().includes(`${s.id}/events`) && asked.push(request.url()));
  await page.goto(`/sessions/${s.id}`);
  await seen(page, 'Answer 5.');
  expect(asked.filter((url) => url.includes('before='))).toHaveLength(1);

  await page.mouse.move(700, 400);
  await page.mouse.wheel(0, -1_000_000);
  await until(
    'earlier turns',
    async () =>
      (await page.locator('.transcript').evaluate((all) => all.scrollTop)) > 0 &&
      asked.filter((url) => url.includes('before=')).length > 1,
  );
  await until('the first turn', async () => {
    await page.mouse.wheel(0, -1_000_000);
    return page.getByRole('region', { name: 'Conversation' }).getByText('Question 0.').count();
  });
  await gone(page, 'Earlier turns');

  await page.goto(`/sessions/${s.id}?turn=${turns[2].id}`);
  await seen(page, 'Question 2.');
  await page.locator('.transcript').evaluate((all) => all.scrollTo(0, 0));
  await until('the turn before it', async () => {
    await page.mouse.wheel(0, 50);
    await page.mouse.wheel(0, -250);
    return page.getByText('Answer 1.').count();
  });
  await page.goto(`/sessions/${s.id}?turn=none`);
  await seen(page, 'Answer 5.');
});

test('a call whose outcome is unknown waits in the inbox for what a person finds', async () => {
  const s = await openSession(stack, [call('bash', { command: 'echo "<b>deploy</b>"' })]);
  await s.run('Deploy it');
  await hideOutcome(stack, s);
  const page = await browser.open('/inbox');
  const card = page.getByRole('group', { name: 'Did this bash call happen?' });
  await card.getByText('echo "<b>deploy</b>"').waitFor();
  await card.getByLabel('A note for the model').fill('It is live.');
  await card.getByRole('button', { name: 'It happened', exact: true }).click();
  await gone(page, 'Did this bash call happen?');
  await page.goto(`/sessions/${s.id}`);
  await seen(page, 'admin looked into the bash call whose outcome was unknown: It happened (It is live.)');
});

test('the plan shows while it is open, a patch shows as a diff, and a stopped turn offers Continue', async () => {
  const plan = (status) =>
    call('update_plan', {
      plan: [
        { step: 'Read <b>it</b>', status: 'completed' },
        { step: 'Fix it', status },
      ],
    });
  const input = '*** Begin Patch\n*** Add File: fix.txt\n+mended\n*** End Patch';
  const script = [plan('in_progress'), call('apply_patch', { input }), say('Out of steps.'), plan('completed')];
  const { page } = await chat(script, { maxSteps: 2 });
  await send(page, 'Go');
  await seen(page, 'The turn used all of its steps.');
  const open = page.getByRole('region', { name: 'Plan' });
  await open.getByRole('button', { name: /1 of 2 done\s*Fix it/ }).click();
  expect(await open.getByRole('listitem').allInnerTexts()).toEqual(['Read <b>it</b>', 'Fix it']);
  expect(await page.locator('.diff .line.added').first().innerText()).toBe('mended');

  await click(page, 'Continue');
  await seen(page, 'Done.');
  await open.waitFor({ state: 'detached' });
  expect(await page.getByRole('button', { name: 'Continue', exact: true }).count()).toBe(0);
});

test('a host that a command was refused is allowed from its step', async () => {
  const request = "printf 'CONNECT pkg.muster.test:443 HTTP/1.1\\r\\nHost: x\\r\\n\\r\\n'";
  const { s, page } = await chat([bash(`exec 3<>/dev/tcp/127.0.0.1/3128; ${request} >&3; cat <&3`)]);
  await s.run();
  await click(page, 'Allow pkg.muster.test');
  await seen(page, 'pkg.muster.test is now among the workspace’s allowed hosts.');
  const workspace = await s.client.call(routes.getWorkspace, { params: { id: s.workspaceId } });
  expect(workspace.allowedHosts).toEqual(['pkg.muster.test']);
});
