import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { call, muster, openSession, removeTree, until } from '@muster/testkit';
import { git, problem, repository, useStack } from '../support.ts';
import { changesOf, diskOf, fallIdle, fork, isOnDisk, obeying, patchOf, queueIdle, sh, undo } from './support.ts';

const stack = useStack({ ownServers: true, env: { MUSTER_SNAPSHOT_FILE_MIB: '4' } });

const SOURCE_KIB = 600 * 8;
/** Large enough for a spare clone to be made, and with content that does not compress. */
const project = (more) =>
  repository(stack, {
    ...Object.fromEntries(
      Array.from({ length: 600 }, (_, n) => [`src/m${n % 10}/f${n}`, randomBytes(6000).toString('base64')]),
    ),
    '.gitignore': 'node_modules\ndata\ntarget\n',
    ...more,
  });
const cloneOf = (url, workspace) => obeying(stack, { source: { kind: 'git', url }, workspace });
const another = ({ workspaceId }) => obeying(stack, { workspaceId });
const spareOf = ({ workspaceId }) => join(stack.dataDir, 'copies/spares', workspaceId);

const STATE = `git log --all --format='%s%d'; git stash list; git status -s --ignored; git diff --cached; find . ~ -name .git -prune -o -printf '%p %y %m %l\\n' -type f -exec cksum {} + | sort | cksum`;

test('a turn that touches no file has the instructions and skills, and no working copy', async () => {
  const url = repository(stack, {
    'docs/rules.md': 'Be kind. See @../more/风格.md',
    'more/风格.md': 'Be clear.',
    'kit/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidies up.\n---\nGo.',
  });
  fs.symlinkSync('docs/rules.md', join(url, 'AGENTS.md'));
  fs.mkdirSync(join(url, '.claude'));
  fs.symlinkSync('../kit', join(url, '.claude/skills'));
  git(url, 'add', '.');
  git(url, 'commit', '-qm', 'links');
  const s = await cloneOf(url);
  await s.run('Hello.');
  expect(JSON.stringify(s.requests.at(-1).body)).toMatch(/(?=.*Be kind\.)(?=.*Be clear\.)(?=.*Tidies up\.)/);
  expect(isOnDisk(stack, s)).toBe(false);

  git(url, 'commit', '-q', '--allow-empty', '-m', 'later');
  await sh(s, '[ "$(git log -1 --format=%s)" = links ]');
  await s.put('docs/rules.md', 'Be brief.');
  await fallIdle(stack, s);
  await s.run('Hello again.');
  expect([JSON.stringify(s.requests.at(-1).body).includes('Be brief.'), isOnDisk(stack, s)]).toEqual([true, false]);
});

test('a further session takes the spare clone, at the newest commit, and borrows the history', async () => {
  const url = project();
  const first = await cloneOf(url);
  await sh(first, 'echo first > mine');
  await until('a spare', () => fs.existsSync(spareOf(first)));
  const { ino } = fs.statSync(join(spareOf(first), 'files'));
  git(url, 'rm', '-q', 'src/m0/f0');
  git(url, 'commit', '-qm', 'second');

  const s = await another(first);
  const turn = await sh(
    s,
    'git status -sb; git log -1 --format=%s%d; git mv src/m1 src/moved; ls mine src/m0/f0 2>&1 | wc -l',
  );
  expect(turn.output).toMatch(/^## muster\/\w+\nsecond \(HEAD -> muster\/\w+, origin\/main, origin\/HEAD, main\)\n2$/);
  expect([fs.statSync(join(stack.dataDir, 'copies', s.id, 'files')).ino, turn.changes.fileCount]).toEqual([ino, 120]);
  expect(diskOf(stack, s)).toBeLessThan(SOURCE_KIB * 1.2);
  expect(`${await patchOf(s)}`.match(/^rename to src\/moved/gm)).toHaveLength(60);

  // The commits that they began at outlive their branch, and a collection of the mirror's garbage.
  git(url, 'checkout', '-q', '--orphan', 'fresh');
  git(url, 'commit', '-qm', 'rewritten');
  git(url, 'branch', '-M', 'main');
  await sh(await another(first), 'true');
  await sh(first, 'git fsck --connectivity-only && ! touch /mirrors/*/objects/planted');
});

test('a clone of a shallow source borrows its objects too', async () => {
  const deep = project();
  git(deep, 'commit', '-q', '--allow-empty', '-m', 'second');
  const url = stack.folder();
  git(url, 'clone', '-q', '--depth=1', `file://${deep}`, '.');
  const s = await cloneOf(url);
  expect((await sh(s, 'git fsck; git log --format=%s; git status -s')).output).toBe('second');
  expect(diskOf(stack, s)).toBeLessThan(SOURCE_KIB * 1.2);
});

test('an idle copy is reduced to its own changes, and comes back with its refs, index, stashes and home', async () => {
  const s = await cloneOf(project());
  const work = await sh(
    s,
    'git branch idea; echo 1 > src/m0/f0; git commit -qam one; echo 2 > src/m0/f0; git stash -q; echo 3 > staged; git add staged; echo 4 > staged; ' +
      'mkdir -p data/empty target; echo 5 > data/labels; chmod 600 data/labels; ln -s labels data/link; touch target/built; echo 6 > ~/.rc',
  );
  const before = (await sh(s, STATE)).output;
  await fallIdle(stack, s);
  expect(diskOf(stack, s)).toBeLessThan(300);
  expect([(await changesOf(s, work)).length, isOnDisk(stack, s)]).toEqual([2, false]);

  const again = await sh(s, STATE);
  expect([again.output, again.changes]).toEqual([before, null]);
  await sh(s, '[ target/built -ot src/m0/f0 ] && [ target/built -ot src/m1/f1 ]');
  await undo(s, work);
  expect([await s.file('staged'), await s.file('data/labels')]).toEqual([null, null]);
});

test("of git's index only what differs from HEAD is kept, with its conflicts, intents and marks", async () => {
  // These names do not compress, so the whole index would take over 400 KiB.
  const many = Array.from({ length: 3500 }, () => [`many/${randomBytes(120).toString('hex')}`, '']);
  const few = ['both', 'skipped', 'assumed', 'removed', 'mode', 'folder', 'empty'].map((name) => [name, '']);
  const s = await cloneOf(repository(stack, Object.fromEntries([...many, ...few])));
  await sh(
    s,
    [
      'git checkout -qb other; echo 1 > both; git commit -qam one; git checkout -q -; echo 2 > both; git commit -qam two; git merge other',
      'git update-index --skip-worktree skipped; git update-index --assume-unchanged assumed; echo 3 | tee skipped assumed',
      'git rm -q --cached removed empty; git update-index --chmod=+x mode; git rm -q folder; mkdir folder',
      `echo 4 | tee folder/in $'odd\\n\\xff *' intended gone; git add folder odd*; git add -N intended gone empty; rm gone`,
    ].join('; '),
  );
  const INDEX =
    'git status --porcelain=2; git ls-files -sv | cksum; git ls-files -v | grep -v ^H; ls .git | grep -c muster; true';
  const before = (await sh(s, INDEX)).output;
  expect(before).toMatch(/(?=.*^u UU )(?=.*^1 \.A [^\n]* intended$)(?=.*^S skipped$)(?=.*^h assumed$)(?=.*odd)/ms);
  expect((await sh(await fork(s), INDEX)).output).toBe(before);

  await fallIdle(stack, s);
  expect(diskOf(stack, s)).toBeLessThan(400);
  const again = await sh(s, INDEX);
  expect([again.output, again.changes]).toEqual([before, null]);
});

test('what is staged on a branch without a commit comes back too', async () => {
  const s = await cloneOf(repository(stack, { a: '1', b: '2' }));
  await sh(s, 'git checkout -q --orphan fresh; git rm -q --cached b');
  await fallIdle(stack, s);
  expect((await sh(s, 'git status -s')).output).toBe('A  a\n?? b');
});

test('an idle copy that cannot be kept whole stays on disk', async () => {
  const s = await cloneOf(repository(stack, { a: '' }));
  await sh(s, 'truncate -s 6G one two');
  await queueIdle(stack, s);
  await until('the refusal', () => /stays on disk, since no copy can be kept of one, two/.test(stack.launcher.stdout));
  expect((await sh(s, 'stat -c %s one')).output).toBe(`${6 * 2 ** 30}`);
  await s.client.call(routes.deleteSession, { params: s });
  await until('its removal', () => !isOnDisk(stack, s));
});

describe("a setup's result", () => {
  const setup =
    'mkdir -p node_modules/p src/m2/node_modules; head -c 3000000 /dev/urandom | tee node_modules/p/big > ~/tool; echo 1 | tee node_modules/p/{a,b} src/m2/node_modules/c';
  const DEPENDENCIES = 'cksum node_modules/p/* src/*/node_modules/* ~/tool';

  test('is on disk once, and what a session does to it is its own, through forks, idle days and a restart', async () => {
    const first = await cloneOf(project(), { setup });
    const made = await sh(first, DEPENDENCIES);
    const [s, other] = await Promise.all([another(first), another(first)]);
    expect([made.changes, (await sh(s, DEPENDENCIES)).output]).toEqual([null, made.output]);
    expect(diskOf(stack, s)).toBeLessThan(SOURCE_KIB * 1.2);

    const patched = await sh(
      s,
      'echo 2 > node_modules/p/a; rm node_modules/p/b; mv src/m2 src/moved; git mv src/m3 src/renamed',
    );
    expect(patched.changes.files.slice(-3)).toMatchObject([
      { path: 'node_modules/p/a', status: 'modified', ignored: true },
      { path: 'node_modules/p/b', status: 'deleted', ignored: true },
      { path: 'src/m2/node_modules/c', status: 'deleted', ignored: true },
    ]);
    const own = (await sh(s, DEPENDENCIES)).output;
    expect([(await sh(other, DEPENDENCIES)).output, await s.file('node_modules/p/a')]).toEqual([made.output, '2\n']);

    stack.signal('tool-runner', 'SIGKILL');
    expect((await sh(s, DEPENDENCIES)).output).toBe(own);
    await fallIdle(stack, s);
    expect(diskOf(stack, s)).toBeLessThan(300);
    expect((await sh(s, DEPENDENCIES)).output).toBe(own);
    expect(diskOf(stack, s)).toBeLessThan(SOURCE_KIB * 1.2);
    expect((await sh(await fork(s), DEPENDENCIES)).output).toBe(own);
    await undo(s, patched);
    expect((await sh(s, DEPENDENCIES)).output).toBe(made.output);
  });
});

test('a file past the limit is read-only to commands until a person has been asked, and its loss is listed', async () => {
  const path = stack.folder({ 'data/big.bin': 'x'.repeat(5 * 2 ** 20), 'data/small': 'x' });
  const s = await obeying(stack, { source: { kind: 'folder', path } });
  await sh(s, 'head -c 1 data/big.bin');
  await s.run('$ find data -type f -delete');
  expect((await s.events('tool.finished')).at(-1).text).toMatch(/can only read .*data\/big\.bin/);
  expect(fs.readdirSync(join(path, 'data'))).toEqual(['big.bin']);
  expect(await (await fork(s)).bytes('data/big.bin')).toHaveLength(5 * 2 ** 20);

  const { asked, turn } = await s.allowingAll('$ rm -r data');
  expect(asked).toMatchObject([{ reason: expect.stringMatching(/data\/big\.bin is too large .* cannot be undone/) }]);
  expect(turn.changes.files).toMatchObject([{ path: 'data/big.bin', status: 'deleted', listedOnly: 'large' }]);
  await expect(patchOf(s)).rejects.toMatchObject(problem(409, /data\/big\.bin/));
});

test("a pipeline's turn has the changes of its stages, for review, undo and the patch", async () => {
  const s = await openSession(stack, [call('write_file', { path: 'made.txt', content: 'x\n' })]);
  const turn = await s.ended(
    await s.client.call(routes.createTurn, { params: s, body: { text: 'Go.', pipeline: ['implementer'] } }),
  );
  expect([turn.changes.fileCount, `${await patchOf(s)}`]).toEqual([1, expect.stringContaining('+++ b/made.txt')]);
  const forked = await fork(s);
  const { items } = await s.client.call(routes.listTurns, { params: forked });
  expect(await changesOf(forked, items[0])).toMatchObject([
    { path: 'made.txt', diff: expect.stringMatching(/\+x\n$/) },
  ]);
  await undo(s, turn);
  expect([await s.file('made.txt'), await forked.file('made.txt'), `${await patchOf(s)}`]).toEqual([null, 'x\n', '']);
});

test("nothing that a command does to git hides a change from a clone's patch, and its .git comes back", async () => {
  const s = await cloneOf(repository(stack, { a: '1\n', b: '1\n', '.gitattributes': 'b text eol=crlf\n' }));
  await sh(
    s,
    "git update-index --assume-unchanged a; echo 2 >> a; printf '2\\r\\n' >> b; git init -q inner; echo 3 > inner/c",
  );
  const wiped = await sh(s, 'git commit -qm kept b; rm -r .git');
  expect(`${await patchOf(s)}`.match(/^\+.*\r?/gm)).toEqual(['+++ b/a', '+2', '+++ b/b', '+2', '+++ b/inner/c', '+3']);
  await undo(s, wiped);
  expect((await sh(s, 'git status -s')).output).toBe(' M a\n M b\n?? inner/');
});

test("a fork at a turn has none of a deleted session's later changes", async () => {
  const s = await obeying(stack);
  const turn = await sh(s, 'echo 1 > a');
  const other = await another(s);
  await sh(other, 'echo 2 | tee -a a b');
  await s.client.call(routes.deleteSession, { params: other });
  await until(
    'its records to go',
    () => !fs.existsSync(join(stack.dataDir, 'blobs/snapshots', s.workspaceId, 'turns', other.id)),
  );
  const forked = await fork(s, turn);
  expect([await forked.file('a'), await forked.file('b')]).toEqual(['1\n', null]);
});

test("what a background process changes after its turn can be reviewed as that turn's", async () => {
  const command = 'until [ -e go ]; do sleep 0.05; done; touch late; sleep 600';
  const s = await openSession(stack, [call('bash', { command, run_in_background: true })]);
  const turn = await s.run();
  await s.put('go', '');
  await until('the file', async () => (await s.file('late')) !== null);
  expect(await changesOf(s, turn)).toMatchObject([{ path: 'late' }]);
});

test('a source whose HEAD names no branch gives its only branch, and with several it is refused', async () => {
  const url = repository(stack, { a: 'x' });
  git(url, 'symbolic-ref', 'HEAD', 'refs/heads/missing');
  const s = await cloneOf(url);
  expect([await s.file('a'), await (await another(s)).file('a')]).toEqual(['x', 'x']);
  git(url, 'branch', 'other', 'main');
  await expect(cloneOf(url)).rejects.toMatchObject(problem(400, /HEAD names a branch .* main, other/));
});

test('sessions come back whole from a backup, and from their snapshots alone', async () => {
  const first = await cloneOf(project(), { setup: 'mkdir node_modules; echo 1 | tee node_modules/{a,b} ~/tool' });
  await sh(first, 'true');
  const [active, idle] = await Promise.all([another(first), another(first)]);
  const states = () => Promise.all([active, idle].map(async (s) => (await sh(s, STATE)).output));
  const turn = await sh(
    active,
    'rm node_modules/a; echo 2 > node_modules/b; echo 3 > new; git add new; git commit -qm new',
  );
  await sh(idle, 'rm node_modules/b; echo 4 > src/m0/f0');
  const before = await states();
  await fallIdle(stack, idle);

  const file = join(stack.scratch, 'backup.tar.gz');
  expect(await muster(['backup', file, '--data-dir', stack.dataDir])).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining('left out'),
  });
  await stack.stop();
  const key = join(stack.dataDir, 'secrets/backup-key');
  stack.dataDir = join(stack.scratch, 'restored');
  expect(await muster(['restore', file, '--key', key, '--data-dir', stack.dataDir])).toMatchObject({ code: 0 });
  await stack.start();
  expect(await states()).toEqual(before);

  await stack.stop();
  removeTree(join(stack.dataDir, 'copies'));
  await stack.start();
  expect(await states()).toEqual(before);
  await undo(active, turn);
  expect([await active.file('node_modules/a'), await active.file('new')]).toEqual(['1\n', null]);
});
