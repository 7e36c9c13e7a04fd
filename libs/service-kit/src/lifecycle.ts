import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, type ServiceName } from '@muster/contracts';
import type { z } from 'zod';
import { createLogger, type Logger } from './logger.ts';
import { serveMetrics } from './metrics.ts';
import { CommonSettings, readSettings } from './settings.ts';
import { Tracing } from './tracing.ts';

const STOP_TIMEOUT_MS = 120_000;
const WAIT_FOR_SERVER_MS = 60_000;

export interface ServiceContext<Settings = unknown> {
  service: ServiceName;
  settings: Settings;
  logger: Logger;
  tracing: Tracing;
  /** Registers a step of stopping. The steps run in reverse order. */
  onStop(step: () => unknown): void;
}

/** A service's whole life: check the settings, start, report ready, and stop in order on a signal. */
export async function runService<Schema extends z.ZodType>(
  service: ServiceName,
  schema: Schema,
  start: (context: ServiceContext<z.output<Schema>>) => Promise<void>,
): Promise<void> {
  const steps: (() => unknown)[] = [];
  try {
    const common = readSettings(CommonSettings);
    const logger = createLogger(service, common.MUSTER_LOG_LEVEL);
    const tracing = await Tracing.start(service);
    steps.push(() => tracing.stop());
    await start({ service, settings: readSettings(schema), logger, tracing, onStop: (step) => steps.unshift(step) });
    stopOnSignal(logger, steps);
    const { MUSTER_HEALTH_HOST: host, MUSTER_HEALTH_PORT: asked } = common;
    const port = asked === undefined ? undefined : await serveMetrics(host, asked);
    logger.info('ready');
    process.send?.({ metricsPort: port });
  } catch (error) {
    console.error(`${service} cannot start: ${messageOf(error)}`);
    process.exit(1);
  }
}

function stopOnSignal(logger: Logger, steps: (() => unknown)[]): void {
  let stopping = false;
  async function stop(): Promise<void> {
    if (stopping) return;
    stopping = true;
    setTimeout(() => process.exit(1), STOP_TIMEOUT_MS);
    for (const step of steps) {
      try {
        await step();
      } catch (err) {
        logger.warn({ err }, 'a step of stopping failed');
      }
    }
    process.exit(0);
  }
  // 'disconnect' means that the launcher is gone.
  for (const signal of ['SIGTERM', 'SIGINT', 'disconnect']) process.on(signal, () => void stop());
}

/** Services and servers start in any order, so the first contact is tried for a while. */
export async function waitFor<Result>(
  logger: Logger,
  server: string,
  attempt: () => Promise<Result>,
  isTransient: (error: unknown) => boolean,
): Promise<Result> {
  const deadline = Date.now() + WAIT_FOR_SERVER_MS;
  for (let tries = 0; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (!isTransient(error) || Date.now() > deadline)
        throw new Error(`${server}: ${messageOf(error)}`, { cause: error });
      if (tries === 4) logger.warn(`waiting for ${server}: ${messageOf(error)}`);
      await sleep(250);
    }
  }
}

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
      await sleep(pauseMs, undefined, { signal: stop.signal }).catch(() => {});
    }
  })();
  return () => {
    stop.abort();
    return running;
  };
}
