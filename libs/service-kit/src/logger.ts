import type { ServiceName } from '@muster/contracts';
import type { LoggerService } from '@nestjs/common';
import { type DestinationStream, destination, type Logger, type LoggerOptions, pino } from 'pino';
import { token } from './providers.ts';

export type { Logger };
export const LOGGER = token<Logger>('logger');

/** Services may share a pipe, which keeps a write whole only up to this size. */
const BATCH_BYTES = 4096;
const BATCH_MS = 25;
const ROUTINE_LINE = /^\{"level":"(info|debug|trace)"/;

/** A step logs several lines, and a write for each would cost more than making them. A warning is written at once. */
function batchingOutput(): DestinationStream {
  const output = destination({ sync: true });
  let batch = '';
  let bytes = 0;
  const flush = (): void => {
    if (batch) output.write(batch);
    batch = '';
    bytes = 0;
  };
  const timer = setTimeout(flush, BATCH_MS).unref();
  process.on('exit', flush);
  return {
    write(line): void {
      const size = Buffer.byteLength(line);
      if (bytes + size > BATCH_BYTES) flush();
      if (!batch) timer.refresh();
      batch += line;
      bytes += size;
      if (!ROUTINE_LINE.test(line)) flush();
    },
  };
}

export function createLogger(service: ServiceName, level: string): Logger {
  const options: LoggerOptions = {
    level,
    base: { service, pid: process.pid },
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
    // Drivers hang whole clients and failed rows on their errors.
    serializers: {
      err: (error) => (error instanceof Error ? { message: error.message, stack: error.stack } : String(error)),
    },
  };
  return pino(options, batchingOutput());
}

/** Nest's account of its own start is noise. */
export const nestLogger = (logger: Logger): LoggerService => ({
  log: (message) => logger.debug(String(message)),
  warn: (message) => logger.warn(String(message)),
  error: (message) => logger.error(String(message)),
});
