import { routes } from '@muster/api';
import { call, openSession, until } from '@muster/testkit';
import { useSharedStack } from '../support.ts';
import { click, fill, gone, seen, useBrowser } from './support.ts';

const stack = useSharedStack();
const { open } = useBrowser(stack);
const api = (route, input = {}) => stack.admin.call(route, input);
const card = (page, name) => page.getByRole('region', { name, exact: true });
const CONFLICT = /Someone changed this while you were editing/;

async function owner(script = [], options = {}) {
  const user = await stack.addUser('member');
  const s = await openSession(stack, script, { client: user.client, ...options });
  return { user, s, workspaceId: s.workspaceId, params: { id: s.workspaceId } };
}

test("a stale form keeps another's change, and a clash is shown with nothing lost", async () => {
  const { user, params } = await owner();
  const page = await open(`/settings/workspaces/${params.id}`, { user });
  const approvals = card(page, 'Approvals');
  const theirs = (body) => api(routes.updateWorkspace, { params, body });
  await fill(approvals, 'Approvals that make a rule', '5');
  await theirs({ otherApprover: true });
  const sent = page.waitForRequest((request) => request.method() === 'PATCH');
  await click(approvals, 'Save');
  expect([(await sent).postDataJSON(), (await sent).headers()['if-match']]).toEqual([
    { learnAfter: 5 },
    expect.stringMatching(/^".+"$/),
  ]);
  await until('their tick to show', () => approvals.getByLabel('A second person approves').isChecked());

  await fill(approvals, 'Approvals that make a rule', '6');
  await theirs({ learnAfter: 77 });
  await click(approvals, 'Save');
  await seen(approvals.getByRole('alert'), '77');
  expect(await approvals.getByLabel('Approvals that make a rule').inputValue()).toBe('6');
  await click(approvals, 'Replace it with mine');
  await until('mine to be saved', async () => (await api(routes.getWorkspace, { params })).learnAfter === 6);
  expect((await api(routes.getWorkspace, { params })).otherApprover).toBe(true);
});

test("a trigger's editor sends only what was changed", async () => {
  const { user, s, workspaceId } = await owner();
  const { model } = await user.client.call(routes.getSession, { params: s });
  const body = { name: 'hook', kind: 'webhook', workspaceId, model, prompt: 'Old.', tools: [] };
  const params = await user.client.call(routes.createTrigger, { body });
  const page = await open(`/schedules/${params.id}/edit`, { user });
  await fill(page, 'Name', 'renamed');
  await user.client.call(routes.updateTrigger, { params, body: { prompt: 'New.', maxQueued: 7 } });
  const sent = page.waitForRequest((request) => request.method() === 'PATCH');
  await click(page, 'Save');
  expect((await sent).postDataJSON()).toEqual({ name: 'renamed' });
  await page.waitForURL(`**/schedules/${params.id}`);
  expect(await api(routes.getTrigger, { params })).toMatchObject({ name: 'renamed', prompt: 'New.', maxQueued: 7 });
});

test('two files of one name are both kept, and an edited document survives Esc, a click outside and a clash', async () => {
  const { user, workspaceId } = await owner();
  const { id: collectionId } = await api(routes.createCollection, { body: { name: 'notes', workspaceId } });
  const page = await open(`/knowledge/${collectionId}`, { user });
  await click(page, 'Add documents');
  const readme = (text) => ({ name: 'README.md', mimeType: 'text/markdown', buffer: Buffer.from(text) });
  await page.getByLabel('Files', { exact: true }).setInputFiles([readme('One.'), readme('Two.')]);
  await click(page, 'Add');
  await seen(page, 'Added: README.md, README (2).md');
  await click(page, 'Done');

  await click(page, 'README.md', 'link');
  await fill(page, 'Text', 'Mine.');
  await page.keyboard.press('Escape');
  await seen(page, 'Discard your changes?');
  await page.keyboard.press('Escape');
  await gone(page, 'Discard your changes?');
  await page.mouse.click(5, 5);
  await click(page, 'Keep editing');
  await api(routes.createDocument, { params: { collectionId }, body: { name: 'README.md', text: 'Theirs.' } });
  await click(page.getByRole('dialog'), 'Save');
  await seen(page, CONFLICT);
  await seen(page.getByRole('alert'), 'Theirs.');
  expect(await page.getByLabel('Text', { exact: true }).inputValue()).toBe('Mine.');
  await page.keyboard.press('Escape');
  await click(page, 'Discard');
  await gone(page, CONFLICT);
});

test('a link or a search that leaves an edited page asks first', async () => {
  const { user } = await owner();
  const page = await open('/schedules/new', { user });
  await fill(page, 'Name', 'half done');
  await click(page, 'Usage', 'link');
  await click(page, 'Keep editing');
  await page.keyboard.press('Control+k');
  await click(page, 'Memory', 'option');
  await click(page, 'Keep editing');
  expect(await page.getByLabel('Name', { exact: true }).inputValue()).toBe('half done');
  await click(page, 'Usage', 'link');
  await click(page, 'Discard');
  await page.waitForURL('**/usage');
});

test("an owner sets a member's budget, and a second press after a lost answer makes no second one", async () => {
  const { user, workspaceId } = await owner();
  const member = await stack.addUser('member');
  await api(routes.putMember, { params: { id: workspaceId, userId: member.id }, body: {} });
  const page = await open('/settings/budgets', { user });
  await click(page, 'New budget');
  await fill(page, 'Limit in US dollars', '12');
  await page.getByLabel('Workspace', { exact: true }).selectOption(workspaceId);
  await page.getByLabel('User', { exact: true }).selectOption(member.id);
  let isLost = false;
  await page.route('**/v1/budgets', async (route) => {
    if (isLost) return route.continue();
    isLost = true;
    await route.fetch();
    await route.abort();
  });
  await click(page, 'Save');
  await seen(page, 'Muster cannot be reached');
  await click(page, 'Save');
  await gone(page, 'Limit in US dollars');
  const { items } = await member.client.call(routes.listBudgets, {});
  expect(items.filter(({ userId }) => userId === member.id)).toMatchObject([{ workspaceId, limitUsd: '12' }]);
});

test('adding a model or an MCP server that is there wipes nothing', async () => {
  const { user, s, workspaceId } = await owner();
  const providerId = (await user.client.call(routes.getSession, { params: s })).model.split('/')[0];
  const params = { providerId, modelId: 'm' };
  const prices = { input: '3', output: '4' };
  await api(routes.updateModel, { params, body: { prices } });
  const page = await open(`/settings/providers/${providerId}`);
  await click(page, 'Add a model');
  await fill(page, 'The provider’s id for it', 'm');
  await click(page.getByRole('dialog'), 'Save');
  await seen(page, '“m” is there already');
  expect((await api(routes.getModel, { params })).prices).toEqual(prices);

  const settings = (token) => JSON.stringify({ mcpServers: { t: { command: 'true', env: { API_TOKEN: token } } } });
  await api(routes.importMcpServers, { body: { workspaceId, config: settings('the-token-that-works') } });
  await page.goto('/settings/mcp');
  await click(page, 'Add servers');
  await fill(page, 'Settings from Claude, Codex, Cursor, VS Code or Cline', settings('YOUR_TOKEN_HERE'));
  await page.getByLabel('For', { exact: true }).selectOption(workspaceId);
  await click(page, 'Import');
  await seen(page, 'Replace t?');
  await click(page, 'Cancel');
  await seen(page, 'The one that was there stays.');
});

test("an approval's note outlasts a reload, and all of one's Always rules can be revoked", async () => {
  const { user, s } = await owner([call('bash', { command: 'touch a' })], { mode: 'write' });
  const turn = await s.send();
  const page = await open(`/sessions/${s.id}`, { user });
  await page.locator('.approval .note').fill('Only this once');
  await page.reload();
  expect(await page.locator('.approval .note').inputValue()).toBe('Only this once');
  await click(page, /^Always/);
  await s.ended(turn);
  await page.goto('/settings/rules');
  await click(page, 'Revoke all my “Always” rules');
  await click(page.getByRole('dialog'), 'Revoke');
  await seen(page, 'Rules revoked: 1');
});

test('a workspace is archived and deleted, and one who may only watch it is told so', async () => {
  const { user, s, params } = await owner();
  await api(routes.updateWorkspace, { params, body: { name: 'old' } });
  const promoted = await stack.addUser('member');
  await api(routes.putMember, { params: { ...params, userId: promoted.id }, body: { role: 'viewer' } });
  await seen(await open('/new', { user: promoted }), 'You are a viewer in old.');

  const page = await open(`/settings/workspaces/${params.id}`, { user });
  await click(page, 'Archive');
  await seen(page, 'This workspace is archived.');
  await click(page, 'Delete');
  await fill(page, 'Type its name to confirm', 'old');
  await click(page, 'Delete the workspace');
  await page.waitForURL('**/settings/workspaces');
  await expect(s.events()).rejects.toMatchObject({ problem: { status: 404 } });
});

test('an email address can be cleared', async () => {
  const name = `Ada ${crypto.randomUUID()}`;
  const params = await api(routes.createUser, {
    body: { name, role: 'member', email: `${name.slice(4)}@example.com` },
  });
  const page = await open('/settings/people');
  await click(page, `Actions for ${name}`);
  await click(page, 'Edit', 'menuitem');
  await fill(page.getByRole('dialog'), 'Email address', '');
  await click(page.getByRole('dialog'), 'Save');
  await until('the address to go', async () => (await api(routes.getUser, { params })).email === null);
});
