import { messageOf } from '@muster/contracts';
import type { Logger } from '@muster/service-kit';
import {
  factory,
  LOGGER,
  onStart,
  provide,
  SETTINGS,
  ServiceContext,
  Settings,
  TimedJobs,
  waitFor,
} from '@muster/service-kit';
import { Global, Module } from '@nestjs/common';
import { Redis } from 'ioredis';
import { JobRunner } from './job-runner.ts';

class RedisSettings extends Settings(SETTINGS.redis) {}

/** A connection of its own, since the lasting one would wait for ever and hide the cause. */
async function checkRedis(url: string): Promise<void> {
  const redis = new Redis(url, { lazyConnect: true, retryStrategy: () => null });
  const failure = new Promise<never>((_, reject) => redis.on('error', reject));
  await Promise.race([failure, redis.ping()]).finally(() => redis.disconnect());
}

function urlOf({ MUSTER_REDIS_URL, MUSTER_REDIS_PASSWORD }: RedisSettings): string {
  if (!MUSTER_REDIS_PASSWORD) return MUSTER_REDIS_URL;
  return Object.assign(new URL(MUSTER_REDIS_URL), { password: encodeURIComponent(MUSTER_REDIS_PASSWORD) }).href;
}

async function connectRedis(settings: RedisSettings, logger: Logger): Promise<Redis> {
  const url = urlOf(settings);
  const isTransient = (error: unknown): boolean => !/NOAUTH|WRONGPASS/.test(messageOf(error));
  await waitFor(logger, 'Redis', () => checkRedis(url), isTransient);
  const redis = new Redis(url, { maxRetriesPerRequest: null });
  redis.on('error', (error) => logger.debug(`Redis: ${error.message}`));
  return redis;
}

/** Connects to Redis, and runs the jobs that other modules declare with `timedJob`. */
@Global()
@Module({
  providers: [
    RedisSettings,
    factory(Redis, [RedisSettings, LOGGER], connectRedis),
    TimedJobs,
    provide(JobRunner, [LOGGER, Redis, TimedJobs]),
    onStart([ServiceContext, JobRunner], (context, runner) => {
      context.onStop(() => runner.stop());
      return runner.start();
    }),
  ],
  exports: [Redis, TimedJobs],
})
export class JobsModule {}
