import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import { promisify } from 'node:util';
import { type Account, isRoot } from '@muster/sandbox';

export const exists = (path: string): Promise<boolean> =>
  fs.stat(path).then(
    () => true,
    () => false,
  );

/** Empty if it is not there. */
export const textOf = (path: string): Promise<string> => fs.readFile(path, 'utf8').catch(() => '');

/** Other runners never see half of it. */
export async function writeWhole(path: string, text: string): Promise<void> {
  const draft = `${path}.draft-${randomUUID()}`;
  await fs.writeFile(draft, text);
  await fs.rename(draft, path);
}

export async function makeFolderFor(owner: Account | undefined, folder: string): Promise<string> {
  if ((await fs.mkdir(folder, { recursive: true, mode: 0o700 })) && owner) await fs.chown(folder, owner.uid, owner.gid);
  return folder;
}

/** A command may have left folders read-only, as Go does with its modules. */
export async function removeFolder(folder: string): Promise<void> {
  if (!isRoot) await promisify(execFile)('chmod', ['-R', 'u+rwX', folder]).catch(() => {});
  await fs.rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** A lock among all runners. A process holds it for as long as its input is open, so it ends with this runner. */
export async function lock(path: string, signal?: AbortSignal): Promise<Disposable> {
  const holder = spawn('flock', ['--no-fork', path, 'cat'], { stdio: ['pipe', 'pipe', 'ignore'] });
  const held = { [Symbol.dispose]: () => void holder.kill() };
  holder.stdin.on('error', () => {}).write('\n');
  const gone = once(holder, 'exit').then(() => Promise.reject(new Error('A lock could not be taken.')));
  await Promise.race([once(holder.stdout, 'data', { signal }), gone]).catch((error) => {
    holder.kill();
    throw error;
  });
  return held;
}
