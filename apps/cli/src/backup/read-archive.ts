import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { describeIssues, messageOf } from '@muster/api';
import { unknownMigrations } from '@muster/db';
import { extract, type Header } from 'tar-stream';
import { z } from 'zod';
import { UserError } from '../user-error.ts';
import { Checksums } from './checksums.ts';
import { type ArchiveKey, decrypted } from './encryption.ts';
import {
  ADMIN_TOKEN,
  CHECKSUMS,
  type Content,
  DATABASE,
  type Entry,
  FOLDERS,
  FORMAT,
  type Item,
  isBackedUp,
  isSandboxWritable,
  MANIFEST,
  MAX_DEPTH,
  MAX_TEXT_BYTES,
  Manifest,
  quotePath,
  SECRET_KEY,
} from './layout.ts';
import { toEntry } from './tar-header.ts';

const BLOCK_BYTES = 4096;
const TEXTS = [MANIFEST, SECRET_KEY, ADMIN_TOKEN, CHECKSUMS];

export interface Backup {
  manifest: Manifest;
  secretKey: string;
  adminToken: string | undefined;
  files: number;
  /** What its entries take on disk, roughly. */
  bytes: number;
  checksums: string;
}

const damagedError = (why: string): UserError =>
  new UserError(`The file is damaged, or is not a Muster backup: ${why}.`);

const newerBackupError = (what: string): UserError =>
  new UserError(`The backup is from a newer Muster (${what}). Update this one, and try again.`);

function parseJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw damagedError(`${name} is not JSON`);
  }
}

function parseManifest(text: string): Manifest {
  const json = parseJson(MANIFEST, text);
  const format = Manifest.pick({ format: true }).safeParse(json).data?.format;
  if (format && format > FORMAT) throw newerBackupError(`its format is ${format}`);
  const { data: manifest, error } = Manifest.safeParse(json);
  if (error) throw damagedError(`${MANIFEST}: ${describeIssues(error)}`);
  const unknown = unknownMigrations(manifest.migrations);
  if (unknown.length) throw newerBackupError(`its database has the migration ${unknown[0]}`);
  return manifest;
}

/** `folder` is the last folder that the archive has entered. Each entry lies in it or above it, so none is behind a link. */
function isInPlace({ path, type, size, target }: Entry, folder: string): boolean {
  const parts = path.split('/');
  if (parts.length === 1)
    return type === 'file'
      ? path === DATABASE || TEXTS.includes(path)
      : type === 'directory' && FOLDERS.some((name) => name === path);
  return (
    parts.length <= MAX_DEPTH &&
    parts.every((part) => !['', '.', '..'].includes(part) && !part.includes('\0')) &&
    `${folder}/`.startsWith(`${parts.slice(0, -1).join('/')}/`) &&
    isBackedUp(path) &&
    (type === 'file' || size === 0) &&
    (type !== 'symlink' || (isSandboxWritable(path) && target !== ''))
  );
}

/** What goes wrong in here is the file's fault. What goes wrong in the caller's loop is not. */
async function* reportingDamage<Value>(values: AsyncIterable<Value>): AsyncGenerator<Value> {
  try {
    yield* values;
  } catch (error) {
    throw error instanceof UserError ? error : damagedError(messageOf(error));
  }
}

async function* chunksOf(source: AsyncIterable<unknown>): AsyncGenerator<Uint8Array> {
  for await (const chunk of source) if (chunk instanceof Uint8Array) yield chunk;
}

async function* readItems(file: string, key: ArchiveKey): AsyncGenerator<Item> {
  const input = Readable.from(decrypted(file, key));
  const unzipped = createGunzip({ chunkSize: 2 ** 18 });
  const tar = extract();
  input.on('error', (error) =>
    tar.destroy('syscall' in error ? new UserError(`Cannot read ${file}: ${error.message}`) : error),
  );
  unzipped.on('error', (error) => tar.destroy(error));
  // tar-stream's streams are not Node's, though they pipe as those do.
  input.pipe(unzipped).pipe(tar as unknown as NodeJS.WritableStream);
  let folder = '';
  try {
    for await (const source of tar) {
      const header: Header = source.header;
      const entry = toEntry(header);
      if (!entry || !isInPlace(entry, folder))
        throw damagedError(`its entry ${quotePath(entry?.path ?? header.name)} has no place in a data folder`);
      folder =
        entry.type === 'directory' ? entry.path : entry.path.slice(0, entry.path.lastIndexOf('/') + 1).slice(0, -1);
      yield { entry, content: reportingDamage(chunksOf(source)) };
    }
  } finally {
    input.destroy();
    unzipped.destroy();
  }
}

async function readTextEntry({ path, size }: Entry, content: AsyncIterable<Uint8Array>): Promise<string> {
  if (size > MAX_TEXT_BYTES) throw damagedError(`${path} is over ${MAX_TEXT_BYTES} bytes`);
  return (await buffer(content)).toString();
}

/** Reads a whole archive, and throws unless it is sound. `take` gets the dump and the folders' entries before that is known. */
export async function readArchive(
  file: string,
  key: ArchiveKey,
  signal: AbortSignal,
  take?: (entry: Entry, content: Content) => Promise<void>,
): Promise<Backup> {
  const checksums = new Checksums();
  const texts = new Map<string, string>();
  let manifest: Manifest | undefined;
  let files = 0;
  let bytes = 0;
  let found: Record<string, string> = {};
  for await (const item of reportingDamage(readItems(file, key))) {
    const { entry } = item;
    if (!manifest && entry.path !== MANIFEST) throw damagedError(`it does not begin with ${MANIFEST}`);
    if (texts.has(CHECKSUMS)) throw damagedError(`it goes on after ${CHECKSUMS}`);
    if (entry.path === CHECKSUMS) found = checksums.digests();
    const content = checksums.counting(item);
    if (TEXTS.includes(entry.path)) texts.set(entry.path, await readTextEntry(entry, content));
    else await take?.(entry, content);
    for await (const _ of content) signal.throwIfAborted();
    signal.throwIfAborted();
    manifest ??= parseManifest(texts.get(MANIFEST) ?? '');
    if (entry.type !== 'directory' && entry.path.includes('/')) files++;
    bytes += Math.ceil((entry.size || 1) / BLOCK_BYTES) * BLOCK_BYTES;
  }

  const secretKey = texts.get(SECRET_KEY);
  const sums = texts.get(CHECKSUMS);
  if (!manifest || !sums) throw damagedError(`it ends before ${CHECKSUMS}`);
  const stated = z.record(z.string(), z.string()).safeParse(parseJson(CHECKSUMS, sums)).data ?? {};
  const wrong = Object.keys({ ...stated, ...found }).find((name) => stated[name] !== found[name]);
  if (wrong) throw damagedError(`the checksum of ${quotePath(wrong)} is wrong`);
  if (!secretKey || !found[DATABASE]) throw damagedError(`it has no ${secretKey ? DATABASE : SECRET_KEY}`);
  return { manifest, secretKey, adminToken: texts.get(ADMIN_TOKEN), files, bytes, checksums: sums };
}
