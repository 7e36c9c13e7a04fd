import { explainShortage, Refusal } from '@muster/contracts';
import { type Options, Tinypool } from 'tinypool';

const notStarted = (cause: unknown): unknown => {
  const explained = explainShortage(cause);
  const detail = 'The server could not start a process for this. It may have run out of processes or open files.';
  return explained instanceof Refusal ? explained : new Refusal('unavailable', detail, { cause });
};

interface Opened {
  pool: Tinypool;
  failure?: unknown;
}

/** Runs tasks in a pool that is made at first use. If a worker cannot be started, the waiting tasks get a `Refusal`. */
export function lazyPool(options: Options): Tinypool['run'] {
  let current: Opened | undefined;
  // After such a failure a pool may start no more workers, so the next task gets a new one.
  const abandon = (opened: Opened, cause: unknown): void => {
    if (current === opened) current = undefined;
    opened.failure = notStarted(cause);
    opened.pool.cancelPendingTasks();
  };
  const open = (): Opened => {
    const opened = { pool: new Tinypool(options) };
    opened.pool.on('error', (cause) => abandon(opened, cause));
    return opened;
  };
  return async (task, runOptions) => {
    current ??= open();
    const opened = current;
    let running: Promise<unknown> | undefined;
    try {
      running = opened.pool.run(task, runOptions);
      return await running;
    } catch (error) {
      if (!running) abandon(opened, error);
      throw opened.failure ?? error;
    }
  };
}
