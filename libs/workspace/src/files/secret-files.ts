import { setTimeout as sleep } from 'node:timers/promises';
import type { FileSecretStore } from '@muster/blobs';
import { Refusal } from '@muster/contracts';
import {
  distinct,
  exampleValuesIn,
  type FileSecret,
  isExampleFile,
  mayHoldSecrets,
  SECRET_FILE_BYTES,
  secretsInFile,
} from '@muster/secrets';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { type CopyFiles, resolvedPath } from './copy-files.ts';
import { decodeIfText, encode } from './encodings.ts';
import { FolderScan, isSettled, type Search } from './folder-scan.ts';
import type { SavedFiles } from './saved-files.ts';

const MOST_FILES = 500;
const MOST_SECRETS = 5000;
const FIRST_LOOK_MS = 1000;
/** These hold other people's packages, with their test keys. */
const INSTALLED = new Set(['node_modules', 'site-packages', '__pycache__']);

const isRead = (path: string): boolean => mayHoldSecrets(path) || isExampleFile(path);

const scan = new FolderScan<string>();

const everywhere: Search<string> = {
  key: 'secret files',
  find({ name, path, isFolder }) {
    if (isFolder) return name === '.git' ? `${path}/config` : undefined;
    return isRead(path) ? path : undefined;
  },
  enters: ({ name }) => name !== '.git' && !INSTALLED.has(name),
};
const atTheTop: Search<string> = { ...everywhere, key: 'secret files at the top', enters: () => false };

/**
 * The values in one working copy's secret files. One that has left its file stays a secret, so they are stored.
 * A look ends only once they are, and fails if the store does.
 */
export class SecretFiles {
  secrets: readonly FileSecret[] = [];
  /** What the store has. Undefined until that has been read. */
  private stored: readonly FileSecret[] | undefined;
  private readonly oneAtATime = pLimit(1);
  /** Each file that was found, with its stamp when it was read. */
  private stamps = new Map<string, string>();
  /** The turns that have had their first look. Many may share a copy. */
  private readonly turns = new LRUCache<string, true>({ maxSize: 1000, sizeCalculation: () => 1 });
  private readonly standIns = new LRUCache<string, true>({ maxSize: MOST_SECRETS, sizeCalculation: () => 1 });
  private firstLook: Promise<unknown> | undefined;

  constructor(
    private readonly files: CopyFiles,
    private readonly store: FileSecretStore,
    private readonly copyId: string,
  ) {}

  /** A turn's first call looks everywhere, also among what people have attached. Later ones look at the files that they name, unless a command has run. */
  async beforeCall(turnId: string, paths: readonly string[] = [], saved?: SavedFiles): Promise<void> {
    if (this.turns.get(turnId)) return this.scanPaths(paths);
    await this.scanEverywhere(paths);
    const attachments = saved?.attachments();
    if (attachments) await this.read((await scan.run(attachments.root, everywhere)).slice(0, MOST_FILES), attachments);
    this.turns.set(turnId, true);
  }

  /** Every path that may hold secrets now, by its name. */
  async list(): Promise<string[]> {
    return (await scan.run(this.files.root, everywhere)).filter(mayHoldSecrets);
  }

  async scanEverywhere(paths: readonly string[] = []): Promise<void> {
    const found = (await scan.run(this.files.root, everywhere)).slice(0, MOST_FILES);
    this.stamps = new Map(found.map((path) => [path, this.stamps.get(path) ?? '']));
    await this.read([...found, ...paths.filter(isRead)]);
  }

  /** For a turn that may touch no file. It waits for one walk of the copy at most, and not for a long one. */
  async beforeTurn(): Promise<void> {
    // If this walk fails, the one before the first call does too, and reports it.
    this.firstLook ??= Promise.race([
      Promise.allSettled([this.scanEverywhere()]),
      sleep(FIRST_LOOK_MS, undefined, { ref: false }),
    ]);
    await this.firstLook;
    await this.read((await scan.run(this.files.root, atTheTop)).slice(0, MOST_FILES));
  }

  scanPaths(paths: readonly string[]): Promise<void> {
    return this.read(paths.filter(isRead));
  }

  private async read(paths: readonly string[], files = this.files): Promise<void> {
    if (!this.stored) await this.oneAtATime(() => this.sync());
    const found: FileSecret[][] = [];
    const stamps = new Map<string, string>();
    for (const path of paths) found.push(await this.newIn(files, path, stamps));
    // Those of higher folders come first, and the oldest go when there are too many.
    // One that is known stays a secret, also if it is then copied into an example.
    const all = distinct([...found.flat().filter(({ value }) => !this.standIns.has(value)), ...this.secrets]);
    if (all.length > this.secrets.length) this.secrets = all.slice(0, MOST_SECRETS);
    for (const [path, stamp] of stamps) this.stamps.set(path, stamp);
    if (this.stored !== this.secrets) await this.oneAtATime(() => this.sync());
  }

  private async sync(): Promise<void> {
    if (!this.stored) {
      this.stored = await this.store.load(this.copyId);
      this.secrets = this.stored;
    }
    const { secrets } = this;
    if (secrets !== this.stored) await this.store.save(this.copyId, secrets);
    this.stored = secrets;
  }

  private async newIn(files: CopyFiles, path: string, stamps: Map<string, string>): Promise<FileSecret[]> {
    const readAt = Date.now();
    const isLink = (await files.stat(resolvedPath(path)))?.isSymbolicLink();
    const target = isLink ? await files.inspect(path) : resolvedPath(path);
    const stats = target.resolved === null ? undefined : await files.stat(target);
    if (!stats?.isFile() || stats.size > SECRET_FILE_BYTES) return [];
    const stamp = `${stats.ino} ${stats.ctimeMs}`;
    if (this.stamps.get(path) === stamp) return [];
    const bytes = await files.read(target, SECRET_FILE_BYTES).catch((error) => {
      // It has just gone, or is closed to commands as well.
      if (error instanceof Refusal) return undefined;
      throw error;
    });
    if (bytes && isSettled(stats, readAt)) stamps.set(path, stamp);
    const file = bytes && decodeIfText(bytes);
    if (!file) return [];
    if (isExampleFile(path)) {
      for (const value of exampleValuesIn(file.text)) this.standIns.set(value, true);
      return [];
    }
    // A command prints the file's bytes, and those are read as UTF-8.
    const printed = (value: string): string =>
      encode(value, file.encoding)
        .toString()
        .replaceAll(/^\0|\0$/g, '');
    return secretsInFile(path, file.text).flatMap((secret) => [secret, { ...secret, value: printed(secret.value) }]);
  }
}
