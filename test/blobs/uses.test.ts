import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { BlobStoreError, FileSecretStore, SavedFolders } from '@muster/blobs';
import { freePort, useSeaweed, whyNoSeaweed } from '@muster/testkit';
import { useDatabase } from '@muster/testkit/database';
import { checkBlobs } from '../../apps/cli/src/doctor/blob-store.ts';
import { collectBlobs, markBlobStore, requireBlobStore } from '../../libs/db/src/index.ts';
import { SavedFileCache } from '../../libs/runner-kit/src/saved/saved-file-cache.ts';
import { skipFileIf } from '../skipping.ts';
import { keysIn, storeWith, useScratch } from './support.ts';

skipFileIf(await whyNoSeaweed());

const HOUR = 60 * 60_000;
const seaweed = useSeaweed();
const newFolder = useScratch();

const open = (settings) => storeWith(settings, newFolder());
const STORES = { folder: () => open({}), bucket: () => open(seaweed.settings()) };

/** A bucket whose requests are counted, and fail while it is `away`. */
async function watchedBucket(settings = seaweed.settings()) {
  const store = Object.assign(await open(settings), { requests: 0, away: false });
  const watch = (next) => (args) => {
    store.requests++;
    return store.away ? Promise.reject(new Error('away')) : next(args);
  };
  store.client.middlewareStack.add(watch, { step: 'initialize' });
  return store;
}

function newNotices() {
  const listeners = [];
  return {
    listen: (listener) => listeners.push(listener),
    announce: async (id) => {
      for (const listener of listeners) listener(id);
    },
  };
}

describe('a store and its database', () => {
  const database = useDatabase();
  const scheduler = () => database.as('scheduler');

  test.each(['folder', 'bucket'])(
    'in a %s, only what nothing refers to is collected, and not while it is new',
    async (kind) => {
      const store = await STORES[kind]();
      await requireBlobStore(database.as('gateway'), store);
      const { id, workspaceId } = await database.addSession();
      const gone = randomUUID();
      const live = [
        `bases/${workspaceId}/a`,
        `sessions/${id}/output/a`,
        `snapshots/${id}/a`,
        `snapshots/${workspaceId}/a`,
      ];
      const unknown = [`bases/${gone}/a`, `sessions/${gone}/output/a`, `snapshots/${gone}/secrets.json`];
      const kept = [...live, 'sessions/not-an-id/a', 'collections', 'installation-id'];
      for (const key of [...live, ...unknown, 'sessions/not-an-id/a', 'transit/a']) await store.put(key, 'x');

      expect(await collectBlobs(scheduler(), store)).toBe(0);
      expect(await collectBlobs(scheduler(), store, Date.now() + 2 * HOUR)).toBe(1);
      expect(await keysIn(store, '')).toEqual([...kept, ...unknown].sort());
      expect(await collectBlobs(scheduler(), store, Date.now() + 25 * HOUR)).toBe(3);
      expect(await keysIn(store, '')).toEqual(kept.sort());
    },
  );

  test('an upload that was cut short is ended, unless it is new or not ours', async () => {
    const store = await STORES.bucket();
    await requireBlobStore(scheduler(), store);
    const { client, bucket: Bucket, root } = store;
    for (const Key of [`${root}transit/cut`, `${root}others/cut`]) {
      const { UploadId } = await client.createMultipartUpload({ Bucket, Key });
      await client.uploadPart({ Bucket, Key, UploadId, PartNumber: 1, Body: 'x' });
    }
    expect(await collectBlobs(scheduler(), store)).toBe(0);
    expect(await collectBlobs(scheduler(), store, Date.now() + 25 * HOUR)).toBe(1);
    const { Uploads } = await client.listMultipartUploads({ Bucket, Prefix: root });
    expect(Uploads.map(({ Key }) => Key)).toEqual([`${root}others/cut`]);
  });

  test.each(['folder', 'bucket'])('a wrong, empty or older database empties no %s', async (kind) => {
    const store = await STORES[kind]();
    const key = `sessions/${randomUUID()}/a`;
    const collect = () => collectBlobs(scheduler(), store, Date.now() + 25 * HOUR);
    await store.put(key, 'x');
    await store.put('installation-id', randomUUID());
    await expect(requireBlobStore(scheduler(), store)).rejects.toThrow("another Muster's database");
    await expect(collect()).rejects.toThrow("another Muster's database");

    await store.remove('installation-id');
    await requireBlobStore(scheduler(), store);
    await expect(collect()).rejects.toThrow('blobs that the database does not know');

    await store.remove('collection-paused');
    await database.query('update blob_store set collections = 0');
    await expect(collect()).rejects.toThrow('a newer copy of the database');
    await expect(collect()).rejects.toThrow('delete collection-paused');
    expect(await store.readText(key)).toBe('x');

    await store.remove('collection-paused');
    expect(await collect()).toBe(1);
  });

  test('a store that does not have the blobs is refused, and one that is only away is not', async () => {
    const [folder, bucket] = [await STORES.folder(), await watchedBucket()];
    await requireBlobStore(scheduler(), folder);
    await expect(requireBlobStore(scheduler(), bucket)).rejects.toThrow(/still in its data folder.*muster move-blobs/);
    await markBlobStore(database.db, bucket);
    await expect(requireBlobStore(scheduler(), folder)).rejects.toThrow(/MUSTER_S3_URL is not set.*muster move-blobs/);
    await expect(requireBlobStore(scheduler(), await STORES.bucket())).rejects.toThrow('does not have them');
    bucket.away = true;
    await requireBlobStore(scheduler(), bucket);
    await expect(collectBlobs(scheduler(), bucket)).rejects.toThrow(BlobStoreError);
  });
});

test("a saved file of any name is in the bucket's listing under the key that it has", async () => {
  const store = await STORES.bucket();
  const cache = new SavedFileCache(store, newNotices(), newFolder(), 2 ** 20, () => false);
  const id = randomUUID();
  const ref = await cache.of(id).save('artifacts', '报告😀\x01\r\uD800.txt', 'x');
  await cache.store(id);
  const saved = new SavedFolders(store);
  expect([await saved.list(id), `${await saved.read(id, ref)}`]).toMatchObject([[{ ref }], 'x']);
});

test.each(['folder', 'bucket'])('in a %s, a path that can be no saved file is not found', async (kind) => {
  const saved = new SavedFolders(await STORES[kind]());
  const [mine, other] = [randomUUID(), randomUUID()];
  const name = '/session/output/报告 +%2F?#&.txt';
  for (const id of [mine, other]) await saved.write(id, name, id);
  expect(String(await saved.read(mine, name))).toBe(mine);
  expect((await saved.list(mine)).map(({ ref }) => ref)).toEqual([name]);
  for (const path of ['', 'output', 'output/', 'a\0b', '\ud800', 'x'.repeat(2000), `../${other}${name.slice(8)}`])
    expect([path, await saved.read(mine, `/session/${path}`)]).toEqual([path, undefined]);
});

describe("a runner's cache of saved files", () => {
  async function runners(maxBytes = 2 ** 20, hasProcess = () => false) {
    const store = await watchedBucket();
    const notices = newNotices();
    const [a, b] = [1, 2].map(() => new SavedFileCache(store, notices, newFolder(), maxBytes, hasProcess));
    return { store, saved: new SavedFolders(store, notices), a, b };
  }
  const at = (sessionId, generation) => ({ sessionId, copy: { generation } });
  const filesOn = (cache, id) => fs.globSync('**/*.*', { cwd: cache.of(id).made() }).sort();

  test('follows the session from runner to runner, and asks the bucket only after a change', async () => {
    const { store, saved, a, b } = await runners();
    const id = randomUUID();
    await saved.write(id, '/session/skills/1/run.sh', '#!/bin/sh\n', 0o755);
    await a.fetch(at(id, 1));
    expect(fs.statSync(join(a.of(id).folder, 'skills/1/run.sh')).mode & 0o777).toBe(0o755);
    await a.of(id).save('output', 'a.txt', 'from a');
    await a.store(id);

    store.requests = 0;
    await a.fetch(at(id, 1));
    await a.store(id);
    await a.upkeep(Date.now());
    expect(store.requests).toBe(0);

    await b.fetch(at(id, 2));
    await b.of(id).save('output', 'b.txt', 'from b');
    await b.store(id);
    await a.fetch(at(id, 3));
    expect(filesOn(a, id)).toEqual(['output/a.txt', 'output/b.txt', 'skills/1/run.sh']);

    await saved.write(id, '/session/attachments/1/new.txt', 'new');
    await saved.removeFolder(id, '/session/skills/1/');
    await a.fetch(at(id, 3));
    expect(filesOn(a, id)).toEqual(['attachments/1/new.txt', 'output/a.txt', 'output/b.txt']);
  });

  test("stores a process's log when it begins, when a result names it, and before its end is told", async () => {
    const { store, saved, a } = await runners();
    const id = randomUUID();
    const stored = async () => String(await saved.read(id, '/session/processes/1.log'));
    const log = a.of(id).create('processes', '1.log');
    await a.store(id);
    fs.writeSync(log.fd, 'one');
    await a.store(id, { text: 'Something else' });
    expect(await stored()).toBe('');
    await a.store(id, { text: `See ${log.ref}` });
    expect(await stored()).toBe('one');

    fs.writeSync(log.fd, ' two');
    log.close();
    store.away = true;
    await expect(a.store(id)).rejects.toThrow(BlobStoreError);
    expect(a.isStored(id)).toBe(false);
    store.away = false;
    await a.upkeep(Date.now());
    expect([a.isStored(id), await stored()]).toEqual([true, 'one two']);
  });

  test('drops what was used longest ago, but nothing that is in use or not yet stored', async () => {
    const [running, unstored, old, recent] = [1, 2, 3, 4].map(() => randomUUID());
    const { store, a } = await runners(2500, (id) => id === running);
    const folders = [];
    for (const id of [running, unstored, old, recent]) {
      await a.of(id).save('output', 'a.txt', 'x'.repeat(1000));
      if (id !== unstored) await a.store(id);
      folders.push(a.of(id).folder);
    }
    store.away = true;
    await expect(a.upkeep(Date.now() + HOUR / 2)).rejects.toThrow(BlobStoreError);
    expect(folders.map((folder) => fs.existsSync(folder))).toEqual([true, true, false, true]);
    store.away = false;
    await a.fetch(at(old, 1));
    expect(filesOn(a, old)).toEqual(['output/a.txt']);
  });
});

test('file secrets are read once for each change, and a failed read is never taken for none', async () => {
  const store = await watchedBucket();
  const notices = newNotices();
  const [runner, worker] = [new FileSecretStore(store, notices), new FileSecretStore(store, notices).follow()];
  const id = randomUUID();
  expect(await worker.of(id)).toEqual([]);
  await runner.save(id, [{ value: 'first' }]);
  expect(worker.known(id)).toBeUndefined();

  store.away = true;
  await expect(worker.of(id)).rejects.toThrow(BlobStoreError);
  await expect(runner.load(id)).rejects.toThrow(BlobStoreError);
  store.away = false;
  const list = await worker.of(id);
  store.requests = 0;
  expect([list, (await worker.of(id)) === list, store.requests]).toEqual([[{ value: 'first' }], true, 0]);

  await store.put(`snapshots/${id}/secrets.json`, '{"format":1');
  await notices.announce(undefined);
  await expect(worker.of(id)).rejects.toThrow(SyntaxError);
});

test.each([
  ['right settings', () => ({}), 'ok', null],
  ['a wrong key', () => ({ MUSTER_S3_SECRET_ACCESS_KEY: 'wrong' }), 'failed', /MUSTER_S3_SECRET_ACCESS_KEY/],
  ['a missing bucket', () => ({ MUSTER_S3_URL: 's3://missing/a' }), 'failed', /Make the bucket/],
  [
    'a wrong endpoint',
    async () => ({ MUSTER_S3_ENDPOINT: `http://127.0.0.1:${await freePort()}` }),
    'failed',
    /MUSTER_S3_ENDPOINT/,
  ],
])('the doctor tells what to do about %s', async (_, changes, status, remedy) => {
  const findings = await checkBlobs({ root: newFolder() }, { ...seaweed.settings(), ...(await changes()) });
  expect(findings).toMatchObject([{ check: 'bucket', status, remedy: remedy && expect.stringMatching(remedy) }]);
});
