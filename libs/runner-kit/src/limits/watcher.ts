import { Worker } from 'node:worker_threads';
import { workerFile } from '@muster/workspace';
import type { Excess, ToWatcher, WatcherData } from './messages.ts';

const RESTART_MS = 1000;

/** The runner's end of the thread that measures commands. The thread starts with the first, and sleeps while none runs. */
export class Watcher {
  private readonly watched = new Map<number, { account: string; onExcess(excess: Excess): void }>();
  private thread: Worker | undefined;

  constructor(
    private readonly data: WatcherData,
    private readonly onFault: (error: unknown) => void,
  ) {}

  watch(pid: number, account: string, onExcess: (excess: Excess) => void): Disposable {
    const entry = { account, onExcess };
    this.watched.set(pid, entry);
    if (this.thread) this.send({ kind: 'started', pid, account });
    else this.start();
    return {
      [Symbol.dispose]: () => {
        // Its id may have gone to another command while its last output was read.
        if (this.watched.get(pid) !== entry) return;
        this.watched.delete(pid);
        this.send({ kind: 'ended', pid });
      },
    };
  }

  private send(message: ToWatcher): void {
    this.thread?.postMessage(message);
  }

  private start(): void {
    if (this.thread || !this.watched.size) return;
    const restart = (): void => {
      this.thread = undefined;
      setTimeout(() => this.start(), RESTART_MS).unref();
    };
    try {
      const file = new URL(workerFile(import.meta.url, 'limits-worker'));
      this.thread = new Worker(file, { workerData: this.data, env: {}, execArgv: [] })
        .on('message', (excess: Excess) => this.watched.get(excess.pid)?.onExcess(excess))
        .on('error', this.onFault)
        .on('exit', restart);
      this.thread.unref();
    } catch (error) {
      this.onFault(error);
      restart();
    }
    for (const [pid, { account }] of this.watched) this.send({ kind: 'started', pid, account });
  }
}
