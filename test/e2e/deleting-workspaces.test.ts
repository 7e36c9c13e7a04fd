import fs from 'node:fs';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { call, latch, muster, openSession, say, until } from '@muster/testkit';
import { problem, query, repository, useSharedStack } from '../support.ts';

const stack = useSharedStack();
const api = (route, input = {}) => stack.admin.call(route, input);
const remove = ({ workspaceId }) => api(routes.deleteWorkspace, { params: { id: workspaceId } });
const PLACES = ['copies/*', 'copies/{mirrors,spares,environments}/*', 'blobs/*/*'];
const pathsOf = (...ids) =>
  fs.globSync(PLACES, { cwd: stack.dataDir }).filter((path) => ids.some((id) => path.includes(id)));
const isRunning = (marker) =>
  fs.globSync('/proc/[0-9]*/cmdline').some((file) => {
    try {
      return fs.readFileSync(file, 'utf8').includes(marker);
    } catch {
      return false;
    }
  });

async function scheduleIn(s, fields) {
  const { model } = await s.client.call(routes.getSession, { params: s });
  const body = { name: 'nightly', workspaceId: s.workspaceId, model, prompt: 'p', tools: [], ...fields };
  return api(fields.kind ? routes.createTrigger : routes.createSchedule, { body });
}

test('a workspace goes with its turns, processes and files, and its spending keeps its name', async () => {
  const marker = `86400.${process.pid}`;
  const source = { kind: 'git', url: repository(stack, { a: '' }) };
  const background = call('bash', { command: `touch b; sleep ${marker}1`, run_in_background: true });
  const s = await openSession(stack, [background, call('bash', { command: `sleep ${marker}2` })], { source });
  const { workspaceId } = s;
  const name = `gone ${s.id}`;
  await api(routes.updateWorkspace, { params: { id: workspaceId }, body: { name, label: name } });
  const member = await stack.addUser('member');
  await api(routes.putMember, { params: { id: workspaceId, userId: member.id }, body: {} });
  const answering = await openSession(stack, [say('Hm', latch())], { client: member.client, workspaceId });
  const schedule = await scheduleIn(s, { everySeconds: 86_400 });
  await scheduleIn(s, { kind: 'webhook' });
  await api(routes.createBudget, { body: { scheduleId: schedule.id, period: 'day', limitUsd: '1' } });
  await api(routes.createMemory, { body: { scope: 'workspace', workspaceId, text: 'Kept here.' } });
  await Promise.all([s.send(), s.send(), answering.send()]);
  await until('the work', () => isRunning(`${marker}1`) && isRunning(`${marker}2`) && answering.requests.length);
  expect(pathsOf(workspaceId)).toContain(`copies/mirrors/${workspaceId}.git`);

  await expect(member.client.call(routes.deleteWorkspace, { params: { id: workspaceId } })).rejects.toMatchObject(
    problem(403),
  );
  await remove(s);
  await expect(remove(s)).rejects.toMatchObject(problem(404));
  await expect(answering.events()).rejects.toMatchObject(problem(404));
  await until(
    'its processes and files to go',
    () => !isRunning(marker) && !pathsOf(workspaceId, s.id, answering.id).length,
  );

  const sql = (text) => query(stack.run.databaseUrl, text);
  const tables = await sql(
    "select table_name as name from information_schema.columns where column_name = 'workspace_id' and table_schema = 'public'",
  );
  const counts = tables.map(
    (table) => `select '${table.name}' as name from ${table.name} where workspace_id = '${workspaceId}'`,
  );
  const left = (await sql(counts.join(' union '))).map((table) => table.name);
  expect(left).toContain('model_calls');
  expect(left.filter((table) => !/^(model_|tool_|discards$|holds$)/.test(table))).toEqual([]);
  const month = new Date().toISOString().slice(0, 7);
  const line = await until('the statement', async () =>
    (await api(routes.getStatement, { query: { month } })).lines.find(
      ({ label, calls }) => label === name && calls === 3,
    ),
  );
  expect(line.workspaces).toEqual([name]);
});

test("a host folder's files stay, and the CLI deletes only with --yes", async () => {
  const path = stack.folder({ kept: 'old' });
  const s = await openSession(stack, [call('write_file', { path: 'made', content: 'new' })], {
    source: { kind: 'folder', path },
  });
  await s.run();
  expect(pathsOf(s.workspaceId)).not.toEqual([]);
  const cli = (...more) =>
    muster(['workspace', 'delete', s.workspaceId, ...more], {
      env: { MUSTER_URL: stack.url, MUSTER_TOKEN: stack.token },
    });
  expect(await cli()).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
  expect(await cli('--yes')).toMatchObject({ code: 0 });
  await until('its snapshots to go', () => !pathsOf(s.workspaceId).length);
  expect(['kept', 'made'].map((name) => fs.readFileSync(join(path, name), 'utf8'))).toEqual(['old', 'new']);
});

test('an archived workspace can be read, and takes no new work until it is restored', async () => {
  const s = await openSession(stack, []);
  await s.run();
  const params = await scheduleIn(s, { everySeconds: 86_400 });
  const archive = (archived) => api(routes.updateWorkspace, { params: { id: s.workspaceId }, body: { archived } });
  await archive(true);
  for (const attempt of [
    () => s.send(),
    () => api(routes.createSession, { body: { workspaceId: s.workspaceId } }),
    () => api(routes.forkSession, { params: s, body: {} }),
    () => api(routes.createRun, { params }),
    () => api(routes.resumeSchedule, { params }),
    () => scheduleIn(s, { kind: 'webhook' }),
  ])
    await expect(attempt()).rejects.toMatchObject({ problem: { code: 'workspace_archived' } });
  expect([(await api(routes.getSchedule, { params })).paused, (await s.events('turn.finished')).length]).toEqual([
    true,
    1,
  ]);
  await archive(false);
  expect((await s.run()).status).toBe('completed');
});
