import { hash } from 'node:crypto';
import type { ToolContext } from '@muster/tools';
import { placeOf } from '@muster/tools';
import { decodeIfText, hasInvalidName, listVisible, resolvedPath, stampOf, TimeSlicer } from '@muster/workspace';
import { LRUCache } from 'lru-cache';
import { type CodeFile, KNOWLEDGE_LIMITS } from '../contract/values.ts';

type Copy = Pick<ToolContext, 'files' | 'hidden'>;

const GENERATED =
  /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$|\.(lock|map|min\.(js|css)|svg|png|jpe?g|gif|ico|woff2?|pdf|zip|gz)$/i;
const NAME_BYTES = 1000;
const PAGE_FILES = 500;
/** The worker indexes so much in about a tenth of a second. */
const READ_BYTES = 64 * 1024;
/** A file may change again within one tick of the clock, and keep its stamp. */
const SETTLED_MS = 50;

/** By stamp, which holds the inode, so a file that has not changed is not read again. It takes 12 MB at most. */
const digests = new LRUCache<string, string>({ max: 60_000 });

const digestOf = (bytes: Buffer): string => hash('sha256', bytes, 'base64url').slice(0, 22);

/** Undefined for a file that has gone or grown since it was listed. */
const read = ({ files }: Copy, name: string): Promise<Buffer | undefined> =>
  files.read(resolvedPath(name), KNOWLEDGE_LIMITS.indexedFileBytes).catch(() => undefined);

export const isWorthSearching = (name: string): boolean =>
  !GENERATED.test(name) && !hasInvalidName(name) && Buffer.byteLength(name) <= NAME_BYTES;

/** Undefined for a file that is not for the index. */
export async function currentDigest(copy: Copy, name: string): Promise<string | undefined> {
  const stats = await copy.files.stat(resolvedPath(name));
  if (!stats?.isFile() || !stats.size || stats.size > KNOWLEDGE_LIMITS.indexedFileBytes) return undefined;
  // A string made of pieces keeps them all, and a hash has none.
  const stamp = hash('sha1', `${stats.dev} ${stampOf(stats)}`, 'base64');
  const known = digests.get(stamp);
  if (known) return known;
  const isSettled = stats.ctimeMs < Date.now() - SETTLED_MS;
  const bytes = await read(copy, name);
  const digest = bytes && digestOf(bytes);
  if (digest && isSettled) digests.set(stamp, digest);
  return digest;
}

/** Those of the files that are there and are not hidden from this call, as they are now. */
export async function checkCode(copy: Copy, names: readonly string[]): Promise<CodeFile[]> {
  const files: CodeFile[] = [];
  const slicer = new TimeSlicer();
  for (const name of await copy.hidden.visible(names, (name) => name)) {
    const digest = await currentDigest(copy, name);
    if (digest) files.push({ name, digest });
    if (slicer.isDue) await slicer.pause();
  }
  return files;
}

/** One page of the files that are worth indexing. Links are not followed. */
export async function listCode(
  context: ToolContext,
  { path, after }: { path: string; after?: string | undefined },
): Promise<{ files: CodeFile[]; next: string | undefined }> {
  const place = await placeOf(context, path);
  const names = place.isFolder ? [] : [place.from];
  await listVisible(place, { from: place.from, after }, (listed) => {
    if (!listed.isFolder && !listed.isSkipped && isWorthSearching(listed.path)) names.push(listed.path);
    return names.length < PAGE_FILES;
  });
  return { files: await checkCode(context, names), next: names[PAGE_FILES - 1] };
}

export async function readCode(copy: Copy, names: readonly string[]): Promise<(CodeFile & { text: string })[]> {
  const files: (CodeFile & { text: string })[] = [];
  const slicer = new TimeSlicer();
  let room = READ_BYTES;
  for (const name of names) {
    const bytes = ((await copy.hidden.find(name)) ? undefined : await read(copy, name)) ?? Buffer.alloc(0);
    files.push({ name, digest: digestOf(bytes), text: decodeIfText(bytes)?.text.toWellFormed() ?? '' });
    room -= bytes.length;
    if (room <= 0) break;
    if (slicer.isDue) await slicer.pause();
  }
  return files;
}
