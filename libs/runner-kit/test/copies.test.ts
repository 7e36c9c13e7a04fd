import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FolderStore } from '@muster/blobs';
import { EMPTY_TREE, stateOf } from '@muster/workspace';
import { SnapshotSync } from '../src/bucket/snapshot-sync.ts';
import { Copies } from '../src/copies/copies.ts';
import { fork } from '../src/copies/forks.ts';
import { WorkspaceStores } from '../src/copies/workspace-stores.ts';

const scratch = fs.mkdtempSync(join(tmpdir(), 'muster-copies-'));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

const copy = { id: 'copy', workspaceId: 'copy', source: { kind: 'empty' }, generation: 1 };
const newFolder = () => fs.mkdtempSync(join(scratch, 'disk-'));

test("a copy's files go if another disk has had it since, and not because its token is damaged", async () => {
  const copies = new Copies({ stores: new WorkspaceStores(newFolder(), {}) });
  const stored = await copies.stored(copy);
  fs.mkdirSync(stored.at('files'), { recursive: true });
  stored.note({ custody: { token: 'latest' } });

  fs.mkdirSync(stored.at('token'));
  await expect(copies.stored(copy)).rejects.toThrow('EISDIR');
  fs.rmdirSync(stored.at('token'));
  for (const [token, isOnDisk] of [
    ['latest', true],
    ['', true],
    ['older', false],
  ]) {
    fs.writeFileSync(stored.at('token'), token);
    expect((await copies.stored(copy)).isOnDisk).toBe(isOnDisk);
  }
});

function twoRunners() {
  const bucket = new FolderStore(newFolder());
  return [newFolder(), newFolder()].map(
    (dataDir) =>
      new Copies({
        stores: new WorkspaceStores(dataDir, {}, new SnapshotSync(bucket, dataDir)),
        clones: { removeOldSpares: async () => {} },
      }),
  );
}

const clearUpLater = (copies) => copies.clearUp(Date.now() + 3600_000);

test('a runner lets go of an idle copy that another has taken over', async () => {
  const [old, successor] = twoRunners();
  (await old.stored(copy)).note({ packedBytes: 1 });
  await successor.stored({ ...copy, generation: 2 });
  await clearUpLater(old);
  expect(old.services.stores.sync.claimedBefore(Number.POSITIVE_INFINITY)).toEqual([]);
});

test('a fork that takes long to fill still reaches the bucket', async () => {
  const [maker, other] = twoRunners();
  (await maker.stored(copy)).history.saveState(stateOf(EMPTY_TREE));
  await fork({ copy, sessionId: 'session', forkId: 'fork' }, maker, { copy: () => clearUpLater(maker) });
  expect((await other.stored({ ...copy, id: 'fork' })).blueprint).toEqual({ files: EMPTY_TREE });
});
