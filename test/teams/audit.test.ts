import { isAudited, routes, scopeOf } from '@muster/api';
import { AUDIT_ACTIONS, auditFields, auditSentence } from '@muster/client';
import { call, openSession } from '@muster/testkit';
import { expectNotStored, useSharedStack } from '../support.ts';

const stack = useSharedStack();

describe('the audit log', () => {
  test('has who changed what, and no secret', async () => {
    const admin = await stack.addUser('admin');
    const secrets = {
      apiKey: 'the-api-key',
      headers: { 'x-tenant': 'the-header' },
      proxy: 'http://u:the-proxy@127.0.0.1:1',
    };
    const body = {
      id: 'audited',
      dialect: 'openai-chat',
      baseUrl: 'http://127.0.0.1:1',
      models: [{ id: 'm' }],
      ...secrets,
    };
    await admin.client.call(routes.createProvider, { body });
    await admin.client.call(routes.createProvider, { body }).catch(() => {});
    const user = await admin.client.call(routes.createUser, { body: { name: 'Grace', role: 'viewer' } });
    await admin.client.call(routes.updateUser, { params: user, body: { role: 'admin' } });
    await admin.client.call(routes.listUsers, {});

    expect((await stack.admin.call(routes.listAudit, { query: { userId: admin.id } })).items).toMatchObject([
      { action: 'updateUser', target: user.id, details: { role: 'admin' }, outcome: 'ok', address: '127.0.0.1' },
      { action: 'createUser', target: user.id },
      { action: 'createProvider', outcome: 'refused' },
      { action: 'createProvider', target: 'audited', details: { apiKey: '[hidden]', baseUrl: body.baseUrl } },
    ]);
    for (const secret of ['the-api-key', 'the-header', 'the-proxy']) await expectNotStored(stack, secret);
  });

  test('has a rule that "Always" saved', async () => {
    const { id: userId, client } = await stack.addUser('admin');
    const s = await openSession(stack, [call('bash', { command: 'touch a' })], {
      client,
      mode: 'ask',
      visibility: 'workspace',
    });
    const turn = await s.send();
    const approval = await s.decide('allow', undefined, true);
    await s.ended(turn);
    const [rule] = (await client.call(routes.listRules, { query: { workspaceId: s.workspaceId } })).items;
    expect((await client.call(routes.listAudit, { query: { userId, action: 'createRule' } })).items).toMatchObject([
      { target: rule.id, outcome: 'ok', details: { effect: 'allow', command: rule.command, approvalId: approval.id } },
    ]);
  });

  const sentencesOf = async ({ id }) =>
    (await stack.admin.call(routes.listAudit, { query: { userId: id } })).items.map(auditSentence);

  test('names a thing as it was, after it is gone, unless it is private', async () => {
    const admin = await stack.addUser('admin');
    const ask = (route, input) => admin.client.call(route, input);
    const workspace = await ask(routes.createWorkspace, { body: { name: 'Atlas' } });
    const session = await ask(routes.createSession, { body: { workspaceId: workspace.id } });
    for (const where of [{ team: true }, { sessionId: session.id }]) {
      const rule = await ask(routes.createRule, { body: { ...where, effect: 'deny', command: 'audited-curl *' } });
      await ask(routes.deleteRule, { params: { ruleId: rule.id } });
    }
    await ask(routes.updateWorkspace, { params: workspace, body: { name: 'Borealis', otherApprover: true } });

    expect(await sentencesOf(admin)).toEqual([
      'changed the workspace Atlas',
      'revoked the rule deny in the workspace Atlas',
      'added the rule deny',
      'revoked the team rule deny `audited-curl *`',
      'added the team rule deny `audited-curl *`',
      'made the workspace Atlas',
    ]);
    const [change] = (await stack.admin.call(routes.listAudit, { query: { userId: admin.id } })).items;
    expect(Object.fromEntries(auditFields(change))).toEqual({ name: 'Borealis', otherApprover: 'true' });
  });

  test('has what was refused at the door, and nothing of its body', async () => {
    const [member, admin] = [await stack.addUser('member'), await stack.addUser('admin')];
    const body = { id: 'x', apikey: 'a-key-in-a-misspelt-field' };
    for (const { client } of [member, admin]) await client.call(routes.createProvider, { body }).catch(() => {});
    await member.client.call(routes.removeUser, { params: admin }).catch(() => {});

    const entriesOf = async ({ id }) => (await stack.admin.call(routes.listAudit, { query: { userId: id } })).items;
    expect([...(await entriesOf(member)), ...(await entriesOf(admin))]).toMatchObject([
      { action: 'removeUser', outcome: 'refused', refusal: 'forbidden', target: admin.id },
      { action: 'createProvider', outcome: 'refused', refusal: 'forbidden' },
      { action: 'createProvider', outcome: 'refused', refusal: 'invalid_request' },
    ]);
    expect((await sentencesOf(member))[0]).toMatch(/^tried to remove the user \S/);
    await expectNotStored(stack, body.apikey);
  });

  test('keeps 60 of a flood of refusals, says so, and still has what succeeds', async () => {
    const { id, client } = await stack.addUser('member');
    // The guard refuses the first kind, and the handler the second.
    const refusals = Array.from({ length: 35 }, () => [
      client.call(routes.syncCatalog, {}),
      client.call(routes.deleteRule, { params: { ruleId: id } }),
    ]);
    const ends = await Promise.allSettled(refusals.flat());
    expect(new Set(ends.map(({ reason }) => reason.problem.status))).toEqual(new Set([403, 404]));
    await client.call(routes.updateMe, { body: { name: 'Flood' } });

    const { items } = await stack.admin.call(routes.listAudit, { query: { userId: id } });
    expect(items.filter(({ outcome }) => outcome === 'refused')).toHaveLength(60);
    expect(items.filter(({ outcome }) => outcome !== 'refused').map(({ action }) => action)).toEqual([
      'updateMe',
      'exceedRefusals',
    ]);
  });

  test('has a sentence for every audited route', () => {
    const audited = Object.keys(routes).filter((name) => isAudited(routes[name]));
    expect(audited.filter((name) => !AUDIT_ACTIONS[name])).toEqual([]);
  });

  test('covers every change but the work in sessions', () => {
    const unaudited = Object.values(routes).filter(
      (route) => route.method !== 'GET' && scopeOf(route) !== 'read' && !isAudited(route),
    );
    expect(
      unaudited.filter(
        ({ path }) =>
          !/^\/(auth|hooks|openai|v1\/(sessions|turns|approvals|notifications))|sign-in\/progress$/.test(path),
      ),
    ).toEqual([]);
  });
});

test('a rule shows how often it has decided', async () => {
  const s = await openSession(stack, [call('bash', { command: 'ls' }), call('bash', { command: 'ls -l' })]);
  for (const command of ['ls *', 'pwd']) await s.rule({ effect: 'deny', command });
  await s.run();
  const { items } = await stack.admin.call(routes.listRules, { query: { workspaceId: s.workspaceId } });
  expect(items).toMatchObject([
    { uses: 2, lastUsedAt: expect.any(String) },
    { uses: 0, lastUsedAt: null },
  ]);
});
