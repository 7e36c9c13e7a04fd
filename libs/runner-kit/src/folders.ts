import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Account, isRoot, UNPRIVILEGED } from '@muster/sandbox';

export const exists = (path: string): Promise<boolean> =>
  fs.stat(path).then(
    () => true,
    () => false,
  );

/** Empty if it is not there. */
export const readTextOrEmpty = (path: string): Promise<string> => fs.readFile(path, 'utf8').catch(() => '');

/** Other runners never see half of it. */
export async function writeAtomically(path: string, text: string): Promise<void> {
  const draft = `${path}.draft-${randomUUID()}`;
  try {
    await fs.writeFile(draft, text);
    await fs.rename(draft, path);
  } catch (error) {
    await fs.rm(draft, { force: true });
    throw error;
  }
}

export async function makeFolderFor(owner: Account | undefined, folder: string): Promise<string> {
  if ((await fs.mkdir(folder, { recursive: true, mode: 0o700 })) && owner) await fs.chown(folder, owner.uid, owner.gid);
  return folder;
}

/** For what root has made, and no command has had. A file that is the sandbox's already keeps its stamp. */
export async function giveToSandbox(folder: string): Promise<void> {
  const { uid, gid } = UNPRIVILEGED;
  if (isRoot) await promisify(execFile)('chown', ['-hR', '--from=0', `${uid}:${gid}`, folder]);
}

export async function removeOlderThan(folder: string, ageMs: number): Promise<void> {
  for await (const name of fs.glob('*', { cwd: folder }))
    if ((await fs.stat(join(folder, name))).mtimeMs < Date.now() - ageMs) await removeFolder(join(folder, name));
}

/** A command may have left folders read-only, as Go does with its modules. */
export async function removeFolder(folder: string): Promise<void> {
  if (!(await exists(folder))) return;
  // Node's own would keep the runner busy for as long as there are files.
  const script = 'rm -rf -- "$1" 2>/dev/null || { chmod -R u+rwX -- "$1"; rm -rf -- "$1"; }';
  await promisify(execFile)('sh', ['-c', script, 'sh', folder]);
}

/** A lock among all runners. A process holds it for as long as its input is open, so it ends with this runner. */
export async function lock(path: string, signal?: AbortSignal): Promise<Disposable> {
  const holder = spawn('flock', ['--no-fork', path, 'cat'], { stdio: ['pipe', 'pipe', 'ignore'] });
  await once(holder, 'spawn');
  const held = { [Symbol.dispose]: () => void holder.kill() };
  holder.stdin.on('error', () => {}).write('\n');
  const gone = once(holder, 'exit').then(() => Promise.reject(new Error('A lock could not be taken.')));
  await Promise.race([once(holder.stdout, 'data', { signal }), gone]).catch((error) => {
    holder.kill();
    throw error;
  });
  return held;
}
