import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { call, latch, openSession, say, until } from '@muster/testkit';
import { skipFileIf } from '../skipping.ts';
import { changesOf, fork, obeying, patchOf, sh, undo } from '../snapshots/support.ts';
import { query, repository } from '../support.ts';
import { useSeveralHosts, whyNoHosts } from './several-hosts.ts';

skipFileIf(await whyNoHosts());

const stack = useSeveralHosts({ runners: 2 });
const bash = (command) => call('bash', { command });
const git = (folder, ...args) =>
  execFileSync('git', ['-C', folder, '-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args]);

/** Nobody waits out its silence, which other tests cover. */
async function wipeRunnerOf(s) {
  const host = await stack.hostOf(s);
  await host.wipe();
  await query(stack.run.databaseUrl, 'insert into dead_runners (id) values ($1) on conflict do nothing', [
    host.ids.at(-1),
  ]);
  return host;
}

test('a clone goes on elsewhere with its commits, its setup and its undo, though the source has lost the branch', async () => {
  const url = repository(stack, { 'a.txt': 'one\n', '.gitignore': 'deps\n' });
  git(url, 'checkout', '-qb', 'feature');
  git(url, 'commit', '-q', '--allow-empty', '-m', 'only on the branch');
  const setup = 'mkdir deps; head -c 300000 /dev/urandom > deps/lib; echo tool > ~/tool';
  const s = await obeying(stack, { source: { kind: 'git', url, ref: 'feature' }, workspace: { setup } });
  await sh(s, 'echo two >> a.txt; git -c user.name=m -c user.email=m@example.com commit -qam second');
  const last = await sh(s, 'echo new > b.txt');
  await s.put('uploaded.txt', 'by hand');
  const look =
    'cat a.txt b.txt uploaded.txt ~/tool; md5sum deps/lib; git log --format=%s; git status --short; git fsck 2>&1';
  const before = (await sh(s, look)).output;
  const forked = await fork(s);

  fs.rmSync(url, { recursive: true });
  await wipeRunnerOf(s);
  expect(await changesOf(s, last)).toMatchObject([{ path: 'b.txt', status: 'added' }]);
  for (const session of [s, forked]) expect((await sh(session, look)).output).toContain(before);
  expect(`${await patchOf(s)}`).toMatch(/\+two[\s\S]*\+new/);
  expect(await undo(s, last)).toMatchObject({ restored: ['b.txt'] });
  expect(await s.events('notice')).toEqual([]);
  expect(await s.events('setup.started')).toHaveLength(1);
});

test('the model and the person are told what an open turn lost, and no call runs on the wrong files', async () => {
  const wiped = latch();
  const s = await openSession(stack, [
    call('write_file', { path: 'kept.txt', content: 'kept' }),
    say('Written.'),
    call('write_file', { path: 'lost.txt', content: 'lost' }),
    say(wiped, { call: 'bash', args: { command: 'touch too-early' } }),
    bash('touch again; ls'),
    say('Done again.'),
  ]);
  await s.run();
  const turn = await s.send();
  await until('the write', async () => (await s.events('tool.finished')).length === 2);
  await wipeRunnerOf(s);
  wiped.open();
  expect(await s.ended(turn)).toMatchObject({ status: 'completed', changes: { files: [{ path: 'again' }] } });

  const [, write, withheld, ls] = await s.events('tool.finished');
  expect(await s.events('notice')).toMatchObject([
    { code: 'changes_lost', callIds: [write.callId], text: expect.stringContaining('write_file "lost.txt"') },
  ]);
  expect(withheld).toMatchObject({ status: 'cancelled', text: expect.stringMatching(/^Not run/) });
  expect(ls.text).toMatch(/^again\nkept\.txt\n/);
  expect(s.requests.at(-2).body.messages.at(-1).content).toMatch(/lost\.txt.*make again/s);
});

test('a model that says "done" after a loss is asked again', async () => {
  const wiped = latch();
  const s = await openSession(stack, [
    bash('echo work > a'),
    say(wiped, 'Done.'),
    bash('echo work > a'),
    say('Done now.'),
  ]);
  const turn = await s.send();
  await until('the command', async () => (await s.events('tool.finished')).length);
  await wipeRunnerOf(s);
  wiped.open();
  expect(await s.ended(turn)).toMatchObject({ status: 'completed', text: 'Done now.' });
  expect(await s.file('a')).toBe('work\n');
});

test('a turn does not end before the bucket has its files, and says why it waits', async () => {
  const cut = latch();
  const s = await openSession(stack, [bash('echo work > a'), say(cut, 'Done.')]);
  const turn = await s.send();
  await until('the command', async () => (await s.events('tool.finished')).length);
  stack.s3.cut();
  cut.open();
  const [notice] = await until('the notice', async () => (await s.events('notice')).length && s.events('notice'));
  expect(notice).toMatchObject({
    code: 'storing_delayed',
    text: expect.stringMatching(/blob store cannot be reached/),
  });
  expect(await s.events('turn.finished')).toEqual([]);
  stack.s3.mend();
  expect(await s.ended(turn)).toMatchObject({ status: 'completed', changes: { fileCount: 1 } });
  await wipeRunnerOf(s);
  expect(await s.file('a')).toBe('work\n');
});

test('a turn that is steered while its end waits for the bucket also stores what it does afterwards', async () => {
  const cut = latch();
  const s = await openSession(stack, [
    bash('echo work > a'),
    say(cut, 'Done.'),
    bash('echo more > b'),
    say('Done too.'),
  ]);
  const turn = await s.send();
  await until('the command', async () => (await s.events('tool.finished')).length);
  const host = await stack.hostOf(s);
  const heard = host.said.length;
  stack.s3.cut();
  cut.open();
  await until('the wait', () => host.said.slice(heard).includes('a working copy waits for the blob store'));
  await s.send('One more.', 'steer');
  await until('the notice', async () => (await s.events('notice')).length || s.requests.length > 2);
  stack.s3.mend();
  expect(await s.ended(turn)).toMatchObject({ text: 'Done too.', changes: { fileCount: 2 } });
  await wipeRunnerOf(s);
  expect(await s.file('b')).toBe('more\n');
});

test('a runner that gets a copy back does not go on from its own old files', async () => {
  const s = await obeying(stack);
  await sh(s, 'echo 1 > n; touch old');
  const first = await stack.hostOf(s);
  await first.drain();
  await sh(s, 'echo 2 > n; rm old');
  await first.start();
  await wipeRunnerOf(s);
  expect((await sh(s, 'ls; cat n')).output).toBe('n\n2');
  expect(await stack.hostOf(s)).toBe(first);
});

test('a runner that was given no bucket takes no working copy', async () => {
  const s = await obeying(stack);
  await s.put('a', 'kept');
  const others = [...stack.runners];
  const stray = await stack.addRunner({ MUSTER_S3_URL: '' });
  await Promise.all(others.map((host) => host.drain()));
  await expect(s.put('b', 'nowhere')).rejects.toThrow(/MUSTER_S3_URL is not set/);
  await stray.close();
  stack.runners.pop();
  await others[0].start();
  expect(await s.file('a')).toBe('kept');
});
