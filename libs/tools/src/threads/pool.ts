import { availableParallelism } from 'node:os';
import { type Located, Refusal } from '@muster/contracts';
import { type CopyFiles, lazyPool, resultOf, workerFile } from '@muster/workspace';
import type { Job } from './file-worker.ts';
import { TASKS, type TaskArguments, type TaskName, type TaskResult } from './tasks.ts';

/** A smaller file takes less than the way to a thread and back, and so never waits behind a large one. */
const INLINE_BYTES = 128 * 1024;

/** A core is left for the event loop. Only the files at work are in memory, and idle threads end. */
const runInThread = lazyPool({
  filename: workerFile(import.meta.url, 'file-worker'),
  minThreads: 0,
  maxThreads: Math.min(Math.max(availableParallelism() - 1, 1), 4),
  idleTimeout: 3000,
});

const isTooLarge = (error: unknown): boolean => error instanceof Refusal && error.code === 'too_large';

/** Runs a task on a file's bytes. A large file is read and worked on in another thread. */
export async function runOnFile<Name extends TaskName>(
  files: CopyFiles,
  target: Located,
  maxBytes: number,
  name: Name,
  args: TaskArguments<Name>,
): Promise<TaskResult<Name>> {
  const small = await files
    .read(target, Math.min(INLINE_BYTES, maxBytes))
    .catch((error) => (isTooLarge(error) ? undefined : Promise.reject(error)));
  if (small) return await TASKS[name](small, args);
  const { handle, size } = await files.open(target);
  await using open = handle;
  if (size > maxBytes)
    throw new Refusal('too_large', `${target.path} has ${size} bytes, and this takes ${maxBytes} at most.`);
  const job: Job<Name> = { fd: open.fd, size, name, args };
  return resultOf<TaskResult<Name>>(await runInThread(job));
}
