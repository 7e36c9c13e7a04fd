import fs from 'node:fs';
import { join } from 'node:path';
import { isDiskFull } from '@muster/contracts';
import type { FileSecret } from '@muster/secrets';
import { LRUCache } from 'lru-cache';
import type { BlobStore } from './blob-store.ts';
import { unlessMissing } from './files.ts';
import type { Notices } from './notices.ts';

type Secrets = readonly FileSecret[];

const NONE: Secrets = [];
const FORMAT = 1;
const CACHE = { maxSize: 200_000, sizeCalculation: ({ secrets }: { secrets: Secrets }) => secrets.length + 1 };
/** Changes are announced, so this matters only if a cluster of NATS servers loses that message. */
const FRESH_MS = 10 * 60_000;

/** In the folder of a working copy's snapshots, which hold the files themselves. It goes when they go. */
export const FILE_SECRETS = 'secrets.json';

const keyOf = (copyId: string): string => `snapshots/${copyId}/${FILE_SECRETS}`;

function parse(text: string | undefined): Secrets {
  if (text === undefined) return NONE;
  const { value } = JSON.parse(text);
  if (!Array.isArray(value)) throw new SyntaxError(`${FILE_SECRETS} holds no list.`);
  return value;
}

/** The values that runners have found in working copies' secret files. Masking reads them at every step. */
export class FileSecretStore {
  private readonly cache: LRUCache<string, { stamp?: string; secrets: Secrets }>;
  private readonly loads = new Map<string, Promise<Secrets>>();

  constructor(
    private readonly store: BlobStore,
    private readonly notices: Notices,
  ) {
    this.cache = new LRUCache(store.folder ? CACHE : { ...CACHE, ttl: FRESH_MS, ttlResolution: 0 });
  }

  /** A service that masks calls this once. */
  follow(): this {
    if (this.store.folder) return this;
    this.notices.listen((copyId) => {
      for (const kept of [this.cache, this.loads]) copyId ? kept.delete(copyId) : kept.clear();
    });
    return this;
  }

  /** It is the same list until the runner finds more. If the store cannot be read, it fails. */
  of(copyId: string | undefined): Secrets | Promise<Secrets> {
    if (!copyId) return NONE;
    return this.known(copyId) ?? this.loads.get(copyId) ?? this.fetch(copyId);
  }

  /** The same, or undefined if the bucket would have to be asked. */
  known(copyId: string | undefined): Secrets | undefined {
    if (!copyId) return NONE;
    const { folder } = this.store;
    return folder ? this.inFile(copyId, join(folder, keyOf(copyId))) : this.cache.get(copyId)?.secrets;
  }

  /** For the runner that takes a copy up. It finds the values again that a damaged list has lost. */
  async load(copyId: string): Promise<Secrets> {
    const text = await this.store.readText(keyOf(copyId));
    // The runner before it may have died between storing and announcing.
    if (text !== undefined) this.announce(copyId);
    try {
      return parse(text);
    } catch {
      return NONE;
    }
  }

  async save(copyId: string, secrets: Secrets): Promise<void> {
    await this.store.put(keyOf(copyId), JSON.stringify({ format: FORMAT, value: secrets })).catch((error) => {
      // Commands must still run, since they may make room. The runner masks these values itself.
      if (!isDiskFull(error)) throw error;
    });
    this.announce(copyId);
  }

  private announce(copyId: string): void {
    if (!this.store.folder) void this.notices.announce(copyId);
  }

  private fetch(copyId: string): Promise<Secrets> {
    const loading: Promise<Secrets> = this.store
      .readText(keyOf(copyId))
      .then((text) => {
        // A notice came meanwhile, so this may be the list from before.
        if (this.loads.get(copyId) !== loading) return this.of(copyId);
        const secrets = parse(text);
        this.cache.set(copyId, { secrets });
        return secrets;
      })
      .finally(() => this.loads.get(copyId) === loading && this.loads.delete(copyId));
    this.loads.set(copyId, loading);
    return loading;
  }

  private inFile(copyId: string, file: string): Secrets {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats) return NONE;
    const stamp = `${stats.ino} ${stats.ctimeMs} ${stats.size}`;
    const known = this.cache.get(copyId);
    if (known?.stamp === stamp) return known.secrets;
    try {
      const secrets = parse(fs.readFileSync(file, 'utf8'));
      this.cache.set(copyId, { stamp, secrets });
      return secrets;
    } catch (error) {
      // The copy has just been deleted.
      return unlessMissing(error) ?? NONE;
    }
  }
}
