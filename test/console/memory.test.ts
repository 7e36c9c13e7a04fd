import { routes } from '@muster/api';
import { openSession } from '@muster/testkit';
import { remember } from '../memory/support.ts';
import { useStack } from '../support.ts';
import { click, fill, gone, seen, send, useBrowser } from './support.ts';

const stack = useStack();
const { open } = useBrowser(stack);
const inDialog = (page, name) => page.getByRole('dialog').last().getByRole('button', { name, exact: true }).click();
async function search(page, words) {
  await page.getByRole('searchbox').fill(words);
  await page.keyboard.press('Enter');
}

test('a proposal is skipped, another kept, and the next turn shows what it recalled', async () => {
  const s = await openSession(stack, []);
  const page = await open(`/sessions/${s.id}`);
  await send(page, 'Remember that the sky is green');
  await click(page, 'Skip');
  await seen(page, 'Not remembered: the sky is green');
  await send(page, 'Remember that staging is on <b>5432</b>');
  await seen(page, 'You have skipped this kind once');
  await fill(page, 'Text', 'staging is on <b>5433</b>');
  await click(page, 'Remember');
  await seen(page, 'Remembered: staging');
  await send(page, 'Where is staging?');
  await click(page, 'Recalled 1 memory');
  await seen(page, 'Fact · Workspace · for this topic');

  await remember(s, 'Staging is on <b>5433</b>.');
  await click(page, 'Remembered', 'link');
  await seen(page, 'used once');
  await seen(page, 'never used');
  await click(page, 'Actions for test');
  await click(page, 'Consolidate', 'menuitem');
  await seen(page, 'In place of:');
  await inDialog(page, 'Consolidate');
  await gone(page, 'never used');
  await click(page, /^Actions for Staging/);
  await click(page, 'Edit', 'menuitem');
  await fill(page, 'Text', '预发环境在五号端口');
  await click(page, 'Save');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await search(page, 'staging');
  await seen(page, 'Nothing matches.');
  await search(page, '端口');
  await click(page, /^Actions for 预发/);
  await click(page, 'Delete', 'menuitem');
  await inDialog(page, 'Delete');
  await seen(page, 'Nothing matches.');
});

test('a duplicate is said to be one, and messages from elsewhere can be read', async () => {
  const s = await openSession(stack, []);
  await remember(s, 'The sky is blue');
  const history = [
    { role: 'user', text: 'Which colour?' },
    { role: 'assistant', text: '<b>Blue</b>' },
  ];
  await s.client.call(routes.createTurn, {
    params: { id: s.id },
    body: { text: 'Remember that the sky is blue', history },
  });
  const page = await open(`/sessions/${s.id}`);
  await seen(page, 'Not added, since the memory has it already');
  await page.getByText('It came with 2 earlier messages').click();
  await seen(page, 'assistant: <b>Blue</b>');
});

test('a collection is made, filled, searched, edited and removed', async () => {
  const page = await open('/knowledge');
  await click(page, 'New collection');
  await fill(page, 'Name', 'Handbook');
  await click(page, 'Add');
  await click(page, 'Add documents');
  await page.locator('[type=file]').setInputFiles([
    { name: 'ops.md', mimeType: 'text/markdown', buffer: Buffer.from('# Pager\nIt rings twice.') },
    { name: 'a.bin', mimeType: 'application/octet-stream', buffer: Buffer.of(0, 1, 0, 2, 255, 0) },
    { name: 'ru.txt', mimeType: 'text/plain', buffer: Buffer.from('e4e0', 'hex') },
  ]);
  await click(page, 'Add');
  await seen(page, 'a.bin is a binary file');
  await seen(page, /ru.txt: Read as .*, which is a guess/);
  await page.getByLabel('Encoding').selectOption('windows-1251');
  await click(page, 'Add');
  await page.getByText('which is a guess').waitFor({ state: 'detached' });
  await click(page, 'Done');
  await search(page, 'ringing');
  await click(page, 'Handbook / ops.md', 'link');
  await fill(page, 'Text', '# Pager\nIt rings thrice.');
  await inDialog(page, 'Save');
  await page.locator('blockquote', { hasText: 'thrice' }).waitFor();
  await click(page, 'Remove the collection');
  await inDialog(page, 'Remove');
  await seen(page, 'There is no collection yet.');
  expect((await stack.admin.call(routes.listCollections, {})).items).toEqual([]);
});
