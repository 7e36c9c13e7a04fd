import fs from 'node:fs';
import { join } from 'node:path';
import { routes } from '@muster/api';
import { CliRun, muster, START_MS, Stack, until, useSeaweed, whyNoSeaweed } from '@muster/testkit';
import { TestDatabase } from '@muster/testkit/database';
import { skipFileIf } from '../skipping.ts';
import { changesOf, obeying, sh, undo } from '../snapshots/support.ts';
import { query, repository } from '../support.ts';
import { keysIn, storeWith } from './support.ts';

// One Muster goes from its data folder to a bucket, through a backup to another bucket and Postgres, and back to a folder.

skipFileIf(await whyNoSeaweed());
const seaweed = useSeaweed();
const stack = new Stack({ ownServers: true });
const database = new TestDatabase();
const file = join(stack.scratch, 'backup.tar.gz.age');
const nowhere = join(stack.scratch, 'no folder');
const run = (args, env, dataDir = stack.dataDir) => muster([...args, '--data-dir', dataDir], { env });
const refusal = (why) => ({ code: 1, stderr: expect.stringMatching(why) });
const keysAt = async (prefix) => keysIn(await storeWith(seaweed.settings(prefix)), '');
const made = {};

beforeAll(() => Promise.all([stack.start(), database.create('template0')]), START_MS);
afterAll(() => Promise.all([stack.close(), database.drop()]));

async function expectWhole() {
  const { clone, plain, edit } = made;
  expect(await changesOf(clone, edit)).toMatchObject([{ path: 'a' }]);
  await undo(clone, edit);
  expect(await clone.file('a')).toBe('1\n2\n');
  await clone.client.call(routes.redoTurn, { params: edit, body: {} });
  const look = `git fsck --no-dangling; git log --format=%s; cat a data/notes ~/.rc /session/attachments/*/spec.txt`;
  expect((await sh(clone, look)).output).toBe('two\nfirst\n1\n2\n3\nmine\nrc\nThe spec.');
  expect([await plain.file('uploaded'), await plain.file('unseen')]).toEqual(['up', 'by hand']);
}

test('a move is refused while Muster runs, and into a prefix that is not empty', async () => {
  const url = repository(stack, { a: '1\n', '.gitignore': 'data\n' });
  const [clone, plain] = [await obeying(stack, { source: { kind: 'git', url } }), await obeying(stack)];
  const upload = await fetch(`${stack.url}/v1/sessions/${clone.id}/attachments?name=spec.txt`, {
    method: 'POST',
    headers: { authorization: `Bearer ${stack.token}` },
    body: Buffer.from('The spec.'),
  });
  expect(upload.ok).toBe(true);
  await sh(clone, 'echo 2 >> a; git commit -qam two; mkdir data; echo mine > data/notes; echo rc > ~/.rc');
  await plain.put('uploaded', 'up');
  Object.assign(made, { clone, plain, edit: await sh(clone, 'echo 3 >> a') });

  const move = ['move-blobs', '--to', 'bucket'];
  const named = { ...seaweed.settings('first'), MUSTER_DATABASE_URL: stack.run.databaseUrl };
  expect(await Promise.all([run(move, named), run(move, named, stack.folder({ 'blobs/x': '' }))])).toMatchObject([
    refusal(/in use by another Muster/),
    refusal(/Muster is running \(agent-worker on /),
  ]);
  await stack.stop();
  await (await storeWith(seaweed.settings('taken'))).put('theirs', 'x');
  expect(await run(move, seaweed.settings('taken'))).toMatchObject(refusal(/is not empty: it has theirs/));
  expect([await keysAt('first'), await keysAt('taken')]).toEqual([[], ['theirs']]);
});

test('after a move that was killed and run again, the bucket has all, also what no snapshot had', async () => {
  fs.writeFileSync(join(stack.dataDir, 'copies', made.plain.workspaceId, 'files/unseen'), 'by hand');
  fs.writeFileSync(join(stack.dataDir, 'blobs/collection-paused'), 'Why.');
  const env = seaweed.settings('first');
  const killed = new CliRun(['move-blobs', '--to', 'bucket', '--data-dir', stack.dataDir], { env });
  await until('the first blobs', async () => (await keysAt('first')).length > 1);
  killed.child.kill('SIGKILL');
  await killed.exited;
  expect(await run(['move-blobs', '--to', 'bucket'], env)).toMatchObject({ code: 0 });
  expect(fs.readdirSync(join(stack.dataDir, 'blobs'))).toEqual([]);
  const bucket = await storeWith(env);
  expect(await bucket.readText('collection-paused')).toBe('Why.');
  await bucket.remove('collection-paused');

  fs.rmSync(join(stack.dataDir, 'copies'), { recursive: true });
  stack.options.env = env;
  await stack.start();
  await expectWhole();
});

test('with only settings, a running Muster is backed up, and restored to a bucket and a Postgres without a superuser', async () => {
  const source = {
    MUSTER_DATABASE_URL: stack.run.databaseUrl,
    MUSTER_SECRET_KEY: fs.readFileSync(join(stack.dataDir, 'secrets/secret-key'), 'utf8').trim(),
  };
  expect(await run(['backup', file], source, stack.folder({ 'copies/x': '' }))).toMatchObject(
    refusal(/blobs are in s3:\/\/muster\/first.*Set MUSTER_S3_URL/),
  );
  expect(await run(['backup', file], { ...source, ...seaweed.settings('first') }, nowhere)).toMatchObject({
    code: 0,
    stderr: '',
  });
  // The runner's cache is now newer than the backup.
  await sh(made.clone, 'echo later >> a');
  await stack.stop();

  const url = new URL(database.url);
  url.username = `owner_of_${url.pathname.slice(1)}`;
  await query(
    database.url,
    `create role ${url.username} login password '${url.password}'; alter database ${url.pathname.slice(1)} owner to ${url.username}`,
  );
  const target = (prefix) => ({ ...source, MUSTER_DATABASE_URL: url.href, ...seaweed.settings(prefix) });
  const before = await keysAt('first');
  expect(await run(['restore', file, '--force'], target('first'), nowhere)).toMatchObject(refusal(/is not empty/));
  expect(await keysAt('first')).toEqual(before);

  // As a restore that was killed leaves them.
  const second = await storeWith(seaweed.settings('second'));
  await second.put('installation-id', 'unfinished restore\n');
  await second.put('sessions/stray/half', 'x');
  await query(url.href, 'create table unfinished_restore ()');
  expect(await muster(['migrate'], { env: target('second') })).toMatchObject(refusal(/restore .* was cut short/));
  expect(await run(['restore', file, '--force'], target('second'), nowhere)).toMatchObject({ code: 0 });
  expect([fs.existsSync(nowhere), await second.stat('sessions/stray/half')]).toEqual([false, undefined]);

  stack.options.env = target('first');
  await expect(stack.start()).rejects.toThrow(/belong to another Muster's database/);
  stack.options.env = target('second');
  await stack.start();
  await expectWhole();
});

test('the blobs move back to a folder, and the backup restores to one', async () => {
  await stack.stop();
  stack.dataDir = join(stack.scratch, 'another machine');
  await (await storeWith(stack.options.env)).put('collection-paused', 'Why.');
  expect(await run(['move-blobs', '--to', 'folder'], stack.options.env)).toMatchObject({ code: 0 });
  expect(await keysAt('second')).toEqual([]);
  expect(fs.readFileSync(join(stack.dataDir, 'blobs/collection-paused'), 'utf8')).toBe('Why.');
  fs.rmSync(join(stack.dataDir, 'blobs/collection-paused'));
  stack.options.env = { ...stack.options.env, MUSTER_S3_URL: '' };
  await stack.start();
  await expectWhole();

  await stack.stop();
  expect(await run(['restore', file, '--force'], stack.options.env)).toMatchObject({ code: 0 });
  await stack.start();
  await expectWhole();
});
