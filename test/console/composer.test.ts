import { routes } from '@muster/api';
import { call, inOrder, latch, openSession, refuse, say, until } from '@muster/testkit';
import { userTexts, useSharedStack } from '../support.ts';
import { asking, click, composer, fill, gone, seen, send, useBrowser } from './support.ts';

const stack = useSharedStack();
const browser = useBrowser(stack);

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

/** A person of their own has an inbox and a list that no other test touches. */
async function chat(script, options, path) {
  const user = await stack.addUser('member');
  const s = await openSession(stack, script, { client: user.client, ...options });
  await s.client.call(routes.updateWorkspace, {
    params: { id: s.workspaceId },
    body: { defaultModel: (await s.client.call(routes.getSession, { params: s })).model },
  });
  const page = await browser.open(path ?? `/sessions/${s.id}`, { user });
  await composer(page).waitFor();
  return { s, page };
}
const holds = (page, text) =>
  until(`the composer to hold "${text}"`, async () => (await composer(page).inputValue()) === text);
const attach = (page, name, mimeType, buffer) =>
  page.locator('.composer [type=file]').setInputFiles({ name, mimeType, buffer });
const loseAnswer = (page, url = '**/turns') =>
  page.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });

test('a turn that fails in the background is marked, holds the queue, and is retried', async () => {
  const held = latch();
  const { s, page } = await chat(inOrder(say(held, { call: 'get_now', args: {} }), refuse(401, 'bad key')));
  await send(page, 'First');
  await send(page, 'Second');
  await click(page, 'Inbox', 'link');
  held.open();
  await page.locator('.session .badge', { hasText: 'Failed' }).waitFor();
  await until('the title', async () => (await page.title()) === '(1) A turn failed · Inbox · Muster');
  await click(page, 'A turn failed in “First”', 'link');
  await seen(page, 'Queued messages wait');
  await until('the title', async () => (await page.title()) === 'First · Muster');
  expect(await page.getByRole('link', { name: /^Settings of/ }).getAttribute('href')).toMatch(
    /^\/settings\/providers\/p-/,
  );
  expect(s.requests).toHaveLength(2);

  await click(page, 'Retry');
  await until('the queued turn', async () => (await s.events('turn.finished')).length === 3);
  expect(userTexts(s.requests.at(-1)).filter((text) => /^(First|Second)$/.test(text))).toEqual(['First', 'Second']);
  await page.locator('.session .badge').waitFor({ state: 'detached' });
});

test('a draft keeps its plan, its file and its key over reloads, and comes back whole from the queue', async () => {
  const held = latch();
  const { s, page } = await chat([say(held)]);
  await composer(page).fill('Go');
  // The second click of a double click comes once Stop has taken the place of Send.
  await click(page, 'Send');
  await page.getByRole('button', { name: 'Stop the turn' }).dispatchEvent('click', { detail: 2 });

  await composer(page).fill('Then this');
  await click(page, 'How to work on it');
  await click(page, /^Plan first/, 'menuitemradio');
  await attach(page, 'a.txt', 'text/plain', Buffer.from('HAZEL'));
  await seen(page, 'Plan first');
  await until('the file to be stored', () =>
    page.evaluate(async () => {
      const result = (request) =>
        new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
      if (!(await indexedDB.databases()).length) return 0;
      return result((await result(indexedDB.open('muster-drafts'))).transaction('files').objectStore('files').count());
    }),
  );
  await page.reload();
  await loseAnswer(page);
  await composer(page).press('Enter');
  await seen(page, 'Muster cannot be reached');
  await page.reload();
  await composer(page).press('Enter');
  await holds(page, '');

  await click(page, 'Take it back to edit');
  await holds(page, 'Then this');
  await send(page, 'Then that');
  const whole = { flow: { kind: 'plan', review: true }, attachments: [{ text: 'HAZEL' }] };
  const queued = await s.events('turn.queued');
  expect(queued).toMatchObject([{ text: 'Go' }, { text: 'Then this', ...whole }, { text: 'Then that', ...whole }]);
  expect([await s.events('turn.finished'), await s.events('turn.cancel_requested')]).toMatchObject([
    [{ turnId: queued[1].turnId }],
    [],
  ]);
  for (const { turnId } of queued.toReversed()) await s.cancel({ id: turnId });
});

test('a first message that is refused leaves no session, and what is typed while it is sent stays', async () => {
  const { s, page } = await chat([], {}, '/new');
  await composer(page).fill('/plan ');
  await composer(page).press('Enter');
  await seen(page, 'write the goal');
  expect((await s.client.call(routes.listSessions, {})).items).toMatchObject([{ id: s.id }]);

  const [arrived, typed] = [latch(), latch()];
  await page.route('**/turns', async (route) => {
    arrived.open();
    await typed.opened;
    await route.continue();
  });
  await composer(page).fill('One');
  await composer(page).press('Enter');
  await arrived.opened;
  await page.keyboard.type('Tw');
  typed.open();
  await seen(page, 'Done.');
  await page.keyboard.type('o');
  expect([await composer(page).inputValue(), userTexts(s.requests[0]).at(-1)]).toEqual(['Two', 'One']);
});

test('no key slips past an approval or into another mode, a question is answered from the composer, and a mode holds at once', async () => {
  const { s, page } = await chat(
    [
      call('bash', { command: 'touch a' }),
      call('ask_user', { question: 'Which?' }),
      call('write_file', { path: 'b', content: '' }),
    ],
    { mode: 'write' },
  );
  await send(page, 'Go');
  await asking(page, 'touch a');
  await composer(page).fill('Half a thought');
  await composer(page).press('Escape');
  await composer(page).press('Shift+Tab');
  expect(await composer(page).evaluate((box) => box === document.activeElement)).toBe(false);
  await click(page, 'Allow');
  await asking(page, 'Which?');
  expect(await s.events('turn.mode_changed')).toEqual([]);

  await page.locator('.mode-write').click();
  await click(page, /^Read only/, 'menuitemradio');
  await until('the mode', async () => (await s.events('turn.mode_changed')).length);
  await loseAnswer(page, '**/decision');
  await composer(page).fill('The blue one');
  await composer(page).press('Enter');
  await seen(page, 'Muster cannot be reached');
  await page.locator('.turn-footer').waitFor();
  await send(page, 'The blue one');
  expect(await s.events('approval.decided')).toMatchObject([
    { decision: 'allow' },
    { decision: 'allow', note: 'The blue one' },
  ]);
  expect([(await s.events('turn.queued')).length, await s.file('b')]).toEqual([1, null]);
});

test('an image that the model does not take says so, and pastes, selections, comments and side questions have their places', async () => {
  const edit = call('edit_file', { path: 'a.txt', old_text: 'old', new_text: 'new' });
  const { s, page } = await chat(inOrder(edit, say('Done.'), say('On the side.')));
  await s.put('a.txt', 'same\nold\nlast\n');
  await attach(page, 'dot.png', 'image/png', PNG);
  await seen(page, 'This model will not see it');
  await composer(page).evaluate((box) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'log line\n'.repeat(1000));
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  });
  await send(page, 'Go');
  await seen(page, 'The model was not shown it');
  expect((await s.events('turn.queued'))[0].attachments).toMatchObject([
    { name: 'dot.png' },
    { name: 'pasted-1.txt', size: 9000 },
  ]);

  await click(page, 'Review');
  await page.locator('dialog button.number.added').click();
  await fill(page, 'Comment for the agent', 'Why this?');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await page.goto(`/sessions/${s.id}?file=a.txt`);
  await page.locator('.file-text code').selectText();
  await click(page, 'Add to the message');
  await holds(page, '> a.txt:2\n> new\n\nWhy this?\n\n> a.txt:1-3\n> same\n> new\n> last\n\n');

  await send(page, '/btw What changed?');
  await seen(page, 'On the side.');
  await page.getByRole('region', { name: 'Side question' }).getByRole('button', { name: 'Close' }).click();
  await gone(page, 'On the side.');

  await page
    .locator('.top-bar')
    .getByRole('button', { name: /^Actions/ })
    .click();
  await click(page, 'Most steps in a turn', 'menuitem');
  await fill(page, 'Steps', '12');
  await click(page, 'Save');
  await until('the limit', async () => (await s.client.call(routes.getSession, { params: s })).maxSteps === 12);
  expect(await s.events('turn.queued')).toHaveLength(1);
});
