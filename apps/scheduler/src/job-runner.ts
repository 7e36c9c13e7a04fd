import { Counter, LOGGER, type Logger, repeat } from '@muster/service-kit';
import { Inject, Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { JOBS, type Job } from './jobs.ts';

const QUEUE = 'muster-maintenance';
const RECHECK_MS = 15_000;

const jobRuns = new Counter({
  name: 'muster_jobs_total',
  help: 'Runs of the timed jobs',
  labelNames: ['name', 'status'],
});

/** Fires the jobs through BullMQ, which gives each due time to one of the replicas. */
@Injectable()
export class JobRunner implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly queue: Queue;
  private readonly worker: Worker;

  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    @Inject(Redis) connection: Redis,
    @Inject(JOBS) private readonly jobs: Job[],
  ) {
    this.queue = new Queue(QUEUE, { connection, defaultJobOptions: { removeOnComplete: 10, removeOnFail: 100 } });
    this.worker = new Worker(QUEUE, ({ name }) => this.run(name), { connection });
    this.worker.on('failed', (job, err) => this.logger.warn({ job: job?.name, err }, 'a job failed'));
    for (const status of ['completed', 'failed'] as const)
      this.worker.on(status, (job?: { name: string }) => jobRuns.inc({ name: job?.name, status }));
    const onError = (error: Error): void => this.logger.debug(`Redis: ${error.message}`);
    this.queue.on('error', onError);
    this.worker.on('error', onError);
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.register(this.jobs);
    // Redis holds nothing that matters, and may come back empty.
    repeat(this.logger, 'registering jobs', RECHECK_MS, async () => {
      const known = (await this.queue.getJobSchedulers()).map((scheduler) => scheduler.key);
      await this.register(this.jobs.filter((job) => !known.includes(job.name)));
    });
  }

  async onApplicationShutdown(): Promise<void> {
    // Without force it would wait for a Redis that may be gone.
    await this.worker.close(true);
  }

  private async register(jobs: Job[]): Promise<void> {
    for (const { name, everyMs } of jobs) await this.queue.upsertJobScheduler(name, { every: everyMs });
  }

  private async run(name: string): Promise<void> {
    const count = await this.jobs.find((job) => job.name === name)?.run();
    this.logger[count ? 'info' : 'debug']({ job: name, count }, 'job ran');
  }
}
