import { routes } from '@muster/api';

const button = (name) => (page) => page.getByRole('button', { name, exact: true }).last().click();
const press = (keys) => (page) => page.keyboard.press(keys);
const way = (name) => async (page) => {
  await button('How to work on it')(page);
  await page.getByRole('menuitemradio', { name }).click();
};
async function unfold(page) {
  await page.locator('details').first().waitFor();
  await page.locator('details').evaluateAll((all) => all.map((one) => one.setAttribute('open', '')));
}

/** Every page and dialog: its address, the text that shows that it is there, and what opens it. */
export async function viewsOf(stack, sample) {
  const { workspaceId, provider, chart, attached, done, asking, schedules, server, handbook, recalling } = sample;
  const invitation = await stack.admin.call(routes.createInvitation, { body: { email: 'new@example.com' } });
  const { code } = await stack.admin.call(routes.startDeviceLogin, { body: { name: 'CLI on a laptop' } });
  const session = `/sessions/${done.id}`;
  const schedule = `/schedules/${schedules.report.id}`;
  return {
    new: ['/new', 'What shall we work on?'],
    welcome: ['/welcome', 'Repository URL'],
    session: [session, '1 file changed'],
    approval: [`/sessions/${asking.id}`, 'Allow bash?'],
    saved: [`/sessions/${chart.id}`, 'Here they are.'],
    attachments: [
      `/sessions/${attached.id}`,
      'notes.txt',
      async (page) => {
        await page.locator('.compacted summary').click();
        await page
          .locator('input[type=file]')
          .setInputFiles({ name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('x') });
      },
    ],
    review: [session, 'const minute =', button('Review')],
    files: [`${session}?file=`, 'package.json'],
    file: [`${session}?file=src/limiter.js`, 'createLimiter({ perMinute })'],
    menu: [
      session,
      'Export as markdown',
      (page) =>
        page
          .locator('.top-bar')
          .getByRole('button', { name: /^Actions/ })
          .click(),
    ],
    models: ['/new', '$3 / $15', button('Scripted model')],
    search: ['/new', 'Go to', press('Control+k')],
    shortcuts: ['/new', 'New line', press('Control+/')],
    inbox: ['/inbox', 'Allow bash?'],
    schedules: ['/schedules', 'only on Friday'],
    schedule: [schedule, 'Allow next time', unfold],
    allow: [schedule, 'Save the rules', button('Allow next time')],
    missed: [`/schedules/${schedules.triage.id}`, 'Dismiss'],
    'new-schedule': ['/schedules/new', 'Every day at 09:00'],
    'new-trigger': ['/schedules/new?kind=github', 'A failed check'],
    'github-app': ['/settings/github-app', 'GitHub can reach this server'],
    'copy-schedule': [`/schedules/new?from=${schedules.report.id}`, 'Add a check', unfold],
    run: [`/sessions/${schedules.run.sessionId}`, 'Passed'],
    proposal: [`/sessions/${schedules.proposing.id}`, 'only on Friday'],
    timeline: [session, 'In the queue', button('Timeline')],
    recall: [
      `/sessions/${recalling.id}`,
      'Remember this?',
      async (page) => {
        for (const name of ['Recalled 3 memories', 'Recalled 1 passage']) await button(name)(page);
      },
    ],
    plan: [`/sessions/${sample.planned.id}`, 'Retry'],
    pipeline: ['/new', 'Stage 2', way(/^Pipeline/)],
    experiment: [session, 'Runs of each', way(/^Experiment/)],
    roles: ['/settings/roles', 'report-writer'],
    role: ['/settings/roles', 'Mode at most', button('Edit reviewer')],
    agents: ['/settings/agents', 'Writes by itself'],
    'add-agent': ['/settings/agents', 'It writes through Muster', button('Add an agent')],
    memory: [`/memory?in=${workspaceId}`, 'never used'],
    'add-memory': [`/memory?in=${workspaceId}`, 'Importance', button('Add an entry')],
    knowledge: [`/knowledge?in=${workspaceId}`, '2 documents'],
    collection: [`/knowledge/${handbook.params.collectionId}`, 'on-call.md'],
    document: [`/knowledge/${handbook.params.collectionId}`, 'Remove', (page) => page.getByText('limits.md').click()],
    usage: ['/usage?window=90', 'Mean duration'],
    budgets: ['/settings/budgets', 'The whole team'],
    budget: ['/settings/budgets', 'Limit in US dollars', button('New budget')],
    billing: ['/settings/billing', 'As recorded'],
    retention: ['/settings/retention', 'Keep an idle session'],
    webhooks: ['/settings/webhooks', 'Notifications go to the inbox only.'],
    account: ['/settings/account', 'This browser'],
    token: ['/settings/account', 'Make the token', button('New token')],
    workspaces: ['/settings/workspaces', 'Git repository'],
    workspace: [`/settings/workspaces/${workspaceId}`, 'Deny: *.pem'],
    secret: [`/settings/workspaces/${workspaceId}`, 'Commands that also get it', button('Add a secret')],
    toolchains: ['/settings/toolchains', 'Install from conda-forge'],
    'pull-request': [session, 'Merge into', button('Pull request')],
    following: [session, 'Most rounds', button('Not following')],
    rules: ['/settings/rules', 'git status *'],
    rule: ['/settings/rules', 'Try it on past calls', button('New rule')],
    providers: ['/settings/providers', '1 model'],
    connect: ['/settings/providers', 'My own server', button('Connect a provider')],
    provider: [`/settings/providers/${provider.id}`, 'Requests at once'],
    model: [`/settings/providers/${provider.id}`, 'Cache read price', button('Edit m')],
    catalog: ['/settings/models', 'It has not been synced yet'],
    servers: ['/settings/mcp', 'Needs values'],
    'add-servers': ['/settings/mcp', 'Paste them as they are', button('Add servers')],
    server: [`/settings/mcp/${server.id}`, 'Last error'],
    skills: ['/settings/skills', 'office-files'],
    'add-skill': ['/settings/skills', 'Or the text of', button('Add a skill')],
    people: ['/settings/people', 'colleague@example.com'],
    invite: ['/settings/people', 'Add them to', button('Invite someone')],
    sso: ['/settings/sso', 'Redirect URI'],
    audit: ['/settings/audit', 'invited someone at'],
    // The panel stays open, so it comes after the session's other views.
    shell: [session, /^\/workspace$/, button('Shell')],
    missing: ['/nowhere', 'There is no page'],
    device: [`/device?code=${code}`, 'This was not me'],
    link: ['/link#muster_none', 'Stay as I am'],
    join: [`/join${new URL(invitation.url).hash}`, 'Your name'],
  };
}

export const load = (page, path) => page.goto(path);

export async function show(page, [path, text, open], go = load) {
  await go(page, path);
  if (open) {
    await page.locator('main :is(.composer .model:has-text("Scripted"), .item, .folded)').first().waitFor();
    await open(page);
  }
  await page.getByText(text).locator('visible=true').first().waitFor();
  await page.locator('.skeleton').first().waitFor({ state: 'detached' });
}

export const SCREENS = {
  light: { colorScheme: 'light', viewport: { width: 1280, height: 860 } },
  dark: { colorScheme: 'dark', viewport: { width: 1280, height: 860 } },
  phone: { colorScheme: 'light', viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true },
};
