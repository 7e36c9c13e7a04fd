import { Worker } from 'node:worker_threads';

// It counts its own seconds and not the clock's, so a process that was paused is not taken for stuck.
const WATCHER = `
  const { beats, seconds, lastWords } = process.getBuiltinModule('node:worker_threads').workerData;
  for (let missed = 0; missed < seconds; missed = Atomics.exchange(beats, 0, 0) ? 0 : missed + 1) Atomics.wait(beats, 1, 0, 1000);
  process.getBuiltinModule('node:fs').writeSync(2, lastWords);
  process.kill(process.pid, 'SIGKILL');`;

/** A process in an endless loop never exits, so nothing would replace it. A thread of its own ends it. */
export function dieIfStuck(name: string, seconds = 30): void {
  const beats = new Int32Array(new SharedArrayBuffer(8));
  const workerData = { beats, seconds, lastWords: `${name} has been stuck for ${seconds} s, and ends itself.\n` };
  setInterval(() => Atomics.store(beats, 0, 1), 500).unref();
  new Worker(WATCHER, { eval: true, workerData, env: {}, execArgv: [] }).unref();
}
