import { MARKS } from '@muster/db';
import { z } from 'zod';

export const FORMAT = 1;

/** An archive holds these, in this order. */
export const MANIFEST = 'manifest.json';
export const DATABASE = 'database.dump';
export const SECRET_KEY = 'secret-key';
export const ADMIN_TOKEN = 'admin-token';
export const FOLDERS = ['copies', 'blobs'] as const;
export const CHECKSUMS = 'checksums.json';

/** Where a restore gathers each folder's new content. It is inside that folder, which may be a volume of its own. */
export const STAGING = '.restoring';

/** Where a move gathers and checks blobs, inside `blobs/`. */
export const MOVING = '.moving';

/** What a runner keeps in `copies/` of a bucket's blobs. */
export const BUCKET_CACHES = ['stored', 'saved'];

export const MAX_DEPTH = 256;
export const MAX_TEXT_BYTES = 2 ** 20;

export const Manifest = z.object({
  format: z.int(),
  createdAt: z.iso.datetime(),
  postgres: z.int().min(15).max(999),
  migrations: z.array(z.string().max(200)).min(1),
});
export type Manifest = z.infer<typeof Manifest>;

/** Paths and targets have one character for each byte, since a file's name need not be UTF-8. */
export interface Entry {
  path: string;
  type: 'file' | 'directory' | 'symlink';
  mode: number;
  uid: number;
  gid: number;
  modifiedSeconds: number;
  size: number;
  target: string;
}

export type Content = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface Item {
  entry: Entry;
  /** It must be read before the next item is asked for. */
  content: Content;
}

export const bytesOf = (path: string): Buffer => Buffer.from(path, 'latin1');

export const quotePath = (path: string): string => JSON.stringify(bytesOf(path).toString().slice(0, 300));

/** Only here do commands and MCP servers write. A link anywhere else would be followed by Muster itself, outside the sandbox. */
export const isSandboxWritable = (path: string): boolean =>
  /^copies\/([^/]+\/(files|git|home|homes\/[^/]+)|mcp\/[^/]+\/[^/]+)\//.test(path);

const EXCLUDED_PATHS = [
  /^copies\/(sandbox|scratch|retired-runners|uploads|disk-id)$/,
  new RegExp(`^copies/(${BUCKET_CACHES.join('|')})$`),
  // Clones borrow the mirrors' objects, so those are kept.
  /^copies\/mirrors\/(outbox-[^/]+|.*\.git\.(lock|draft-[^/]+))$/,
  // These are made again, and a copy's layer is restored from its snapshots.
  /^copies\/(spares|[0-9a-f-]{36}\/(mirrors|overlay|drafts|briefing[^/]*|(home-)?listing[^/]*|home\.json))$/,
  // A generation that was raised after the dump would lock every runner out of its copy.
  /^copies\/[^/]+\/(generation|draft-[^/]+)$/,
  /^blobs\/transit$/,
  // A restore marks its store anew.
  new RegExp(`^blobs/(${Object.values(MARKS).join('|')})$`),
  // Caches fill again, and an admin installs these again.
  /^copies\/(environments|toolchains\/installed)$/,
  // People's own sign-ins to outside agents are in no archive.
  /^(copies\/agents|blobs\/sign-ins)$/,
];

export const isBackedUp = (path: string): boolean =>
  ![STAGING, MOVING].includes(path.split('/', 2)[1] ?? '') && !EXCLUDED_PATHS.some((pattern) => pattern.test(path));
