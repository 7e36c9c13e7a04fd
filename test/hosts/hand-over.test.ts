import fs from 'node:fs';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { latch, openSession, say, until } from '@muster/testkit';
import { skipFileIf } from '../skipping.ts';
import { query, repository } from '../support.ts';
import { useSeveralHosts, whyNoHosts } from './several-hosts.ts';

skipFileIf(await whyNoHosts());

const stack = useSeveralHosts({ runners: 2 });
const bash = (command, more) => ({ call: 'bash', args: { command, ...more } });
const lastRequestOf = (s) => JSON.stringify(s.requests.at(-1).body.messages);
const pathsOf = ({ changes }) => changes.files.map(({ path }) => path);
const sources = () => [{ kind: 'git', url: repository(stack, { 'README.md': 'From git' }) }, { kind: 'empty' }];

/** Sessions of a git and of an empty workspace, whose copies are on the first runner. */
async function onFirstRunner(script) {
  const [host, other] = stack.runners;
  await other.drain();
  const sessions = await Promise.all(sources().map((source) => openSession(stack, script, { source })));
  for (const s of sessions) await s.put('uploaded', 'by a person');
  await other.start();
  return { host, other, sessions };
}

test("a runner's disk is wiped: finished turns' files, changes and undo go on elsewhere, and the open turn's loss is told", async () => {
  const hold = latch();
  const { host, other, sessions } = await onFirstRunner([
    say(bash('echo one > kept; mkdir -p deep/er; ln -s ../../kept deep/er/link; chmod +x kept')),
    say('First.'),
    say(bash('echo two > lost')),
    say(hold, bash('cat lost >> kept')),
    say(bash('cat deep/er/link; test -x kept')),
    say('Second.'),
  ]);
  const firsts = await Promise.all(sessions.map((s) => s.run()));
  const seconds = await Promise.all(sessions.map((s) => s.send()));
  await until('the open turns', () => sessions.every((s) => s.requests.length === 4));
  await host.wipe();
  hold.open();

  for (const [n, s] of sessions.entries()) {
    expect(await s.ended(seconds[n])).toMatchObject({ status: 'completed', text: 'Second.' });
    expect(await stack.hostOf(s)).toBe(other);
    expect((await s.events('tool.finished')).at(-1)).toMatchObject({
      status: 'ok',
      text: expect.stringMatching(/one/),
    });
    expect([await s.file('uploaded'), await s.file('lost')]).toEqual(['by a person', null]);
    expect(lastRequestOf(s)).toMatch(/was lost.*echo two > lost/);
    expect(await s.events('notice')).toMatchObject([{ turnId: seconds[n].id, code: 'changes_lost' }]);
    const { items } = await s.client.call(routes.listChanges, { params: firsts[n] });
    expect(items.find(({ path }) => path === 'kept').diff).toContain('+one');
    await s.client.call(routes.undoTurn, { params: firsts[n], body: {} });
    expect(await s.file('kept')).toBeNull();
  }
  expect(await sessions[0].file('README.md')).toBe('From git');
});

test('a draining runner hands its copies on in the middle of a turn, and only background processes end', async () => {
  const hold = latch();
  const { host, other, sessions } = await onFirstRunner([
    say(bash('echo open > file; echo home > ~/note'), bash('sleep 600', { run_in_background: true })),
    say(hold, bash('cat file ~/note')),
  ]);
  const turns = await Promise.all(sessions.map((s) => s.send()));
  await until('the open turns', () => sessions.every((s) => s.requests.length === 2));
  await host.drain();
  await host.wipe();
  hold.open();

  for (const [n, s] of sessions.entries()) {
    const turn = await s.ended(turns[n]);
    expect([turn.status, pathsOf(turn), await stack.hostOf(s)]).toEqual(['completed', ['file'], other]);
    expect((await s.events('tool.finished'))[2].text).toBe('open\nhome\n[exit code 0]');
    await until('the news', () => lastRequestOf(s).includes('Background process 1 has ended'));
    expect(await s.events('notice')).toEqual([]);
  }
});

test('a runner that comes back drops what was deleted meanwhile, and keeps the rest', async () => {
  const { host, sessions } = await onFirstRunner([say(bash('echo x > /tmp/x'))]);
  const [deleted, kept] = sessions;
  await deleted.run();
  await host.drain();
  await stack.admin.call(routes.deleteWorkspace, { params: { id: deleted.workspaceId } });
  await until('the discards', async () => !(await query(stack.run.databaseUrl, 'select from discards')).length);

  const held = (id) => fs.globSync(`**/${id}*`, { cwd: host.dataDir });
  const gone = [deleted.id, deleted.workspaceId];
  for (const id of gone) expect(held(id)).not.toEqual([]);
  const longAgo = new Date(Date.now() - 3600_000);
  for (const path of [...gone, kept.workspaceId].flatMap(held))
    fs.utimesSync(join(host.dataDir, path), longAgo, longAgo);
  await host.start();
  await until('them to go', () => !gone.flatMap(held).length);
  expect(held(kept.workspaceId)).not.toEqual([]);
});
