import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openBlobStore } from '@muster/blobs';

export function useScratch() {
  const root = fs.mkdtempSync(join(tmpdir(), 'muster-blobs-'));
  afterAll(() => fs.rmSync(root, { recursive: true, force: true }));
  return () => fs.mkdtempSync(join(root, 'disk-'));
}

export const storeWith = (settings, dataDir = '') => openBlobStore(dataDir, settings, () => ({}));

export const keysIn = async (store, ...scope) => (await Array.fromAsync(store.list(...scope), ({ key }) => key)).sort();
