import { setTimeout as sleep } from 'node:timers/promises';
import type { FactoryProvider } from '@nestjs/common';
import { ServiceContext } from './context.ts';
import type { Logger } from './logger.ts';
import { onStart, type Token, type ValuesOf } from './providers.ts';

/** Runs a job now and then again, `pauseMs` after each end. Returns how to stop it. */
export function repeat(logger: Logger, name: string, pauseMs: number, job: () => Promise<void>): () => Promise<void> {
  const stop = new AbortController();
  const running = (async () => {
    for (let failing = false; !stop.signal.aborted; ) {
      try {
        await job();
        failing = false;
      } catch (err) {
        if (!failing) logger.warn({ err }, `${name} is failing`);
        failing = true;
      }
      // The sleep rejects only when it is aborted, which ends the loop.
      await sleep(pauseMs, undefined, { signal: stop.signal }).catch(() => {});
    }
  })();
  return () => {
    stop.abort();
    return running;
  };
}

export interface Repetition {
  /** For the log, as in "NAME is failing". */
  name: string;
  pauseMs: number;
  /** False for a job that a stop need not wait for, since what it leaves undone is due again. */
  awaitOnStop?: boolean;
}

/** A provider that repeats a job in every replica, from the service's start until its stop. */
export const repeating = <const Tokens extends readonly Token[]>(
  { name, pauseMs, awaitOnStop = true }: Repetition,
  inject: Tokens,
  job: (...values: ValuesOf<Tokens>) => Promise<void>,
): FactoryProvider =>
  onStart([ServiceContext, ...inject], (context, ...values) => {
    const stop = repeat(context.logger, name, pauseMs, () => job(...(values as ValuesOf<Tokens>)));
    if (awaitOnStop) context.onStop(stop);
  });
