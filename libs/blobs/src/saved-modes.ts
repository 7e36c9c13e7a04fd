import fs from 'node:fs/promises';

/**
 * A bucket keeps no modes, and commands may run as another user than the one who owns a session's saved files. `path` is
 * from the session's folder, and `file` has the content.
 */
export async function savedFileMode(path: string, file: string): Promise<number> {
  if (!path.startsWith('skills/')) return 0o644;
  await using handle = await fs.open(file);
  return (await handle.read(Buffer.alloc(2))).buffer.toString() === '#!' ? 0o755 : 0o644;
}
