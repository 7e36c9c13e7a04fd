import { randomBytes } from 'node:crypto';
import { buffer, text } from 'node:stream/consumers';
import { BlobStoreError } from '@muster/blobs';
import { freePort, useSeaweed, whyNoSeaweed } from '@muster/testkit';
import { skipFileIf } from '../skipping.ts';
import { keysIn, storeWith, useScratch } from './support.ts';

skipFileIf(await whyNoSeaweed());
const seaweed = useSeaweed();
const scratch = useScratch();

describe.each([
  ['the data folder', () => storeWith({}, scratch())],
  ['a bucket', () => storeWith(seaweed.settings())],
])('%s', (_name, open) => {
  test('gives back what was put, whole or in part, under any name', async () => {
    const store = await open();
    const key = 'sessions/a/报告 100%+?#.txt';
    await store.put(key, 'hello world');
    await store.put('sessions/a/empty', '');
    await store.copy(key, 'sessions/b/copy');
    expect(await store.readText('sessions/b/copy')).toBe('hello world');
    expect(await store.readText('sessions/a/empty')).toBe('');
    expect(await text(await store.open(key, { start: 6, end: 8 }))).toBe('wor');
    expect(await store.stat(key)).toMatchObject({ key, size: 11 });
    expect(await keysIn(store, 'sessions/a')).toEqual(['sessions/a/empty', key]);
    expect([await store.open('none'), await store.stat('none')]).toEqual([undefined, undefined]);
  });

  test('lists and removes by whole folders', async () => {
    const store = await open();
    for (const key of ['a/1', 'a/2', 'a/deep/3', 'ab/4']) await store.put(key, key);
    expect(await keysIn(store, 'a', 'a/1')).toEqual(['a/2', 'a/deep/3']);
    expect((await Array.fromAsync(store.folders(''))).sort()).toEqual(['a', 'ab']);
    await store.removeUnder('a');
    await store.remove('a/1');
    expect(await keysIn(store, '')).toEqual(['ab/4']);
  });

  test('takes a blob of several parts, and keeps the old one if the source fails', async () => {
    const store = await open();
    const parts = Array.from({ length: 17 }, () => randomBytes(2 ** 20));
    await store.put('large', parts);
    async function* failing() {
      yield* parts;
      throw new Error('The source broke.');
    }
    await expect(store.put('large', failing())).rejects.toThrow('The source broke.');
    expect((await buffer(await store.open('large'))).equals(Buffer.concat(parts))).toBe(true);
  });
});

test('a bucket that refuses or is away never passes for one without the blob', async () => {
  const wrongKey = await storeWith({ ...seaweed.settings(), MUSTER_S3_SECRET_ACCESS_KEY: 'wrong' });
  const away = await storeWith({ ...seaweed.settings(), MUSTER_S3_ENDPOINT: `http://127.0.0.1:${await freePort()}` });
  for (const store of [wrongKey, away])
    for (const ask of [
      () => store.open('a'),
      () => store.stat('a'),
      () => store.put('a', 'a'),
      () => keysIn(store, ''),
    ])
      await expect(ask()).rejects.toThrow(BlobStoreError);
});
