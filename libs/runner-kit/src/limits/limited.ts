import { totalmem } from 'node:os';
import { explainShortage } from '@muster/contracts';
import type { Sandbox } from '@muster/sandbox';
import type { Logger } from '@muster/service-kit';
import type { Excess, WatcherData } from './messages.ts';
import { lowerPriority } from './priority.ts';
import { unlessGone } from './proc.ts';
import { Watcher } from './watcher.ts';

const MIB = 2 ** 20;
const ROOM_FOR_A_BUILD_MIB = 2048;

/** A quarter of the machine, or of the container. A small one gives up to half. */
export function defaultMemoryMib(bytes = Math.min(totalmem(), process.constrainedMemory() || Infinity)): number {
  const mib = bytes / MIB;
  return Math.floor(Math.min(Math.max(mib / 4, ROOM_FOR_A_BUILD_MIB), mib / 2));
}

function describe({ ownBytes, accountBytes }: Excess, limitBytes: number): string {
  const [own, all, limit] = [ownBytes, accountBytes, limitBytes].map((bytes) => Math.ceil(bytes / MIB));
  const withOthers = own === all ? '' : `, and with the session's other processes ${all} MiB`;
  return `Stopped: it used ${own} MiB of memory${withOthers}, and the session's limit is ${limit} MiB. Use less at once: run fewer jobs in parallel, take the data in parts, or stop background processes. An admin can raise MUSTER_SESSION_MEMORY_MIB.`;
}

/** Runs commands at a low priority, and stops the largest of an account that is over the memory limit. */
export function limited(sandbox: Pick<Sandbox, 'run'>, limits: WatcherData, logger: Logger): Sandbox['run'] {
  const watcher = new Watcher(limits, (err) => logger.error({ err }, "commands' memory could not be watched"));
  return async (command, place, watch) => {
    using held = new DisposableStack();
    const tooLarge = new AbortController();
    const onExcess = (excess: Excess): void => {
      const { ownBytes, accountBytes } = excess;
      logger.warn({ account: watch.account, ownBytes, accountBytes }, 'a command was stopped for its memory');
      tooLarge.abort(describe(excess, limits.memoryBytes));
      // Without a sandbox, some may have left the process group.
      for (const pid of excess.processes) unlessGone(() => process.kill(pid, 'SIGKILL'));
    };
    const onStart = (pid: number): void => {
      lowerPriority(pid, limits.nice);
      held.use(watcher.watch(pid, watch.account ?? `command ${pid}`, onExcess));
    };
    const signal = AbortSignal.any([watch.signal, tooLarge.signal]);
    const exit = await sandbox.run(command, place, { ...watch, signal, onStart }).catch((error) => {
      throw explainShortage(error);
    });
    return exit.kind === 'stopped' && exit.why && exit.why === tooLarge.signal.reason
      ? { ...exit, isFailure: true }
      : exit;
  };
}
