import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import {
  exportBlobs,
  FolderStore,
  importPrefix,
  journalOf,
  prefixesIn,
  SupersededError,
  VersionedFolder,
} from '@muster/blobs';
import { useSeaweed, whyNoSeaweed } from '@muster/testkit';
import * as fc from 'fast-check';
import { skipIf } from '../skipping.ts';
import { keysIn, storeWith, useScratch } from './support.ts';

const scratch = useScratch();
const prefix = 'snapshots/copy';
const large = () => randomBytes(100_000).toString('hex');

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(`${path}.draft`, text ?? '');
    fs.renameSync(`${path}.draft`, path);
    if (text === null) fs.rmSync(path);
  }
}

const read = (folder) =>
  Object.fromEntries(
    (fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, withFileTypes: true }) : [])
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .map((path) => [relative(folder, path), fs.readFileSync(path, 'utf8')]),
  );

const newDisk = () => join(scratch(), 'copy');
const claim = (store, folder, generation) => VersionedFolder.claim(store, { prefix, folder }, generation);

skipIf(await whyNoSeaweed(), describe)('in a bucket', () => {
  const seaweed = useSeaweed();

  test('another disk gets what was pushed, and the old owner can push no more', async () => {
    const store = await storeWith(seaweed.settings());
    const first = newDisk();
    const owner = await claim(store, first, 1);
    const pack = large();
    write(first, { 'files.json': 'one', 'span.json': 'open', 'objects/pack/a.pack': pack });
    await owner.push();
    write(first, { 'files.json': 'two', 'span.json': null });
    await owner.push();
    write(first, { 'files.json': 'late' });

    const second = newDisk();
    const successor = await claim(store, second, 2);
    expect(read(second)).toEqual({ 'files.json': 'two', 'objects/pack/a.pack': pack });
    await expect(owner.push()).rejects.toThrow(SupersededError);
    await expect(claim(store, first, 1)).rejects.toThrow(SupersededError);

    write(second, { 'files.json': 'three', 'objects/pack/a.pack': null });
    await successor.push();
    await claim(store, first, 3);
    expect(read(first)).toEqual({ 'files.json': 'three' });
    expect(await keysIn(store, `${prefix}/data`)).toEqual([]);
  });

  test('a data folder goes into a bucket and comes out the same', async () => {
    const store = await storeWith(seaweed.settings());
    const files = {
      'snapshots/a/files.json': 'state',
      'snapshots/a/secrets.json': 'values',
      'snapshots/a/objects/pack/pack-1.pack': large(),
      'bases/w/objects/pack/pack-2.pack': large(),
      'bases/w/objects/pack/pack-2.idx': 'index',
      'sessions/s/attachments/tmp_报告.txt': 'attached',
    };
    const from = scratch();
    write(from, { ...files, 'transit/x': 'passing', 'bases/w/objects/pack/tmp_pack_1': 'half' });
    const prefixes = await Array.fromAsync(prefixesIn(new FolderStore(from)));
    for (const one of [...prefixes, ...prefixes]) await importPrefix(from, store, one);
    const to = scratch();
    await exportBlobs(store, to);
    expect(read(to)).toEqual(files);
    expect(await store.readText('snapshots/a/secrets.json')).toBe('values');
  });
});

test('an export ends if the store lists a key that it does not have', async () => {
  const store = Object.assign(new FolderStore(scratch()), { open: async () => undefined });
  await store.put('sessions/s/a', 'x');
  await expect(exportBlobs(store, scratch())).rejects.toThrow('lists "sessions/s/a", but does not have it');
});

test('a push sends only what has changed, and a disk that kept the folder keeps what it had not pushed', async () => {
  const store = new FolderStore(scratch());
  const disk = newDisk();
  write(
    disk,
    Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`turns/${n}.json`, randomBytes(50).toString('hex')])),
  );
  await (await claim(store, disk, 1)).push();
  write(disk, { 'turns/new.json': 'new' });
  await (await claim(store, disk, 1)).push();
  expect((await store.stat((await keysIn(store, prefix)).at(-1))).size).toBeLessThan(200);

  write(disk, { 'span.json': 'open' });
  await claim(store, disk, 2);
  expect(read(disk)['span.json']).toBe('open');
});

test('after the machine has started again, files that a power cut emptied do not replace the stored ones', async () => {
  const store = new FolderStore(scratch());
  const disk = newDisk();
  write(disk, { 'files.json': 'good' });
  await (await claim(store, disk, 1)).push();
  write(disk, { 'files.json': '' });
  fs.writeFileSync(journalOf(disk), fs.readFileSync(journalOf(disk), 'utf8').replace('"boot":"', '"boot":"earlier '));
  await (await claim(store, disk, 2)).push();
  expect(read(disk)).toEqual({ 'files.json': 'good' });
});

test('whatever fails, and whoever pushes late, a new owner has the last push that succeeded or a later one', async () => {
  const action = fc.record({
    kind: fc.constantFrom('push', 'push', 'move', 'stale push'),
    disk: fc.nat(2),
    name: fc.constantFrom('a', 'b', 'deep/c'),
    content: fc.constantFrom('small', 'large', 'removed'),
    /** The request at which the store goes away, which may still have its effect. */
    failsAt: fc.option(fc.nat(4)),
    lands: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(action, { maxLength: 14, size: 'max' }), async (actions) => {
      const store = new FolderStore(scratch());
      let fault;
      for (const name of ['put', 'remove'])
        store[name] = async (...args) => {
          const fails = fault?.failsAt != null && fault.failsAt-- <= 0;
          if (!fails || fault.lands) await FolderStore.prototype[name].apply(store, args);
          if (fails) throw new Error('away');
        };
      const succeeds = (work) =>
        work.then(
          () => true,
          (error) => (/away|moved/.test(error.message) ? false : Promise.reject(error)),
        );
      const disks = [newDisk(), newDisk(), newDisk()];
      const owners = new Map();
      let generation = 0;
      let current;
      let acceptable = [{}];
      for (const [at, { kind, disk, name, content, ...rest }] of [{ kind: 'move', disk: 0 }, ...actions].entries()) {
        fault = rest;
        if (kind === 'move') {
          const unpushed = current === disk ? [read(disks[disk])] : [];
          current = undefined;
          owners.delete(disk);
          if (!(await succeeds(claim(store, disks[disk], ++generation).then((owner) => owners.set(disk, owner))))) {
            acceptable.push(...unpushed);
            continue;
          }
          expect([...acceptable, ...unpushed]).toContainEqual(read(disks[disk]));
          acceptable.push(read(disks[disk]));
          current = disk;
        }
        const writer = kind === 'push' ? current : disk;
        if (kind === 'move' || !owners.has(writer)) continue;
        write(disks[writer], {
          [name]: { small: `${at}`, large: `${at}`.padEnd(140_000), removed: null }[content],
          at: `${at}`,
        });
        const wasStored = await succeeds(owners.get(writer).push());
        acceptable = wasStored ? [read(disks[writer])] : [...acceptable, read(disks[writer])];
        if (wasStored && current !== undefined) expect(writer).toBe(current);
      }
      fault = undefined;
      const last = newDisk();
      await claim(store, last, ++generation);
      expect(acceptable).toContainEqual(read(last));
    }),
    { numRuns: 60 },
  );
});
