import { createHash } from 'node:crypto';
import type { Located } from '@muster/contracts';
import type { CopyFiles } from './copy-files.ts';

/** For an `ETag`. It goes by the bytes, so it outlasts a move of the working copy. */
export async function versionOfBytes(bytes: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of bytes) hash.update(chunk);
  return hash.digest('base64url');
}

/** Undefined unless an ordinary file is there. */
export async function versionOfFile(files: CopyFiles, target: Located): Promise<string | undefined> {
  if (!(await files.stat(target))?.isFile()) return undefined;
  await using handle = (await files.open(target)).handle;
  return await versionOfBytes(handle.createReadStream({ autoClose: false }));
}
