import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FolderStore } from '@muster/blobs';
import { EMPTY_TREE, SnapshotStore } from '@muster/workspace';
import { PackFolder } from '../src/bucket/pack-folder.ts';

test('runners that add and merge packs at once lose no object, and the packs stay few', async () => {
  using root = fs.mkdtempDisposableSync(join(tmpdir(), 'muster-packs-'));
  const blobs = new FolderStore(join(root.path, 'bucket'));
  const runner = (name) => ({
    store: Object.assign(new SnapshotStore(join(root.path, name)), { mergesPacks: false }),
    packs: new PackFolder(blobs, 'bases/w', join(root.path, name)),
  });
  const trees = new Map();
  await Promise.all(
    ['a', 'b', 'c'].map(async (name) => {
      const { store, packs } = runner(name);
      for (let n = 0; n < 30; n++) {
        const text = `${name} ${n}`;
        const file = { kind: 'file', mode: 0o644, size: text.length, content: [Buffer.from(text)] };
        trees.set(await store.edit(EMPTY_TREE, [['file', file]]), text);
        await packs.push();
      }
    }),
  );

  const { store, packs } = runner('new');
  await packs.pull();
  expect((await packs.local()).length).toBeLessThanOrEqual(40);
  for (const [tree, text] of trees) {
    await using reader = store.read([...(await store.list(tree)).values()]);
    await reader.next();
    expect(`${await reader.whole()}`).toBe(text);
  }
});
