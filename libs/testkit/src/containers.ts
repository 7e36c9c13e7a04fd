import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';

export interface Containers {
  env: Record<string, string>;
  stop(): Promise<unknown>;
}

export const isDockerAvailable = (): boolean =>
  spawnSync('docker', ['info'], { stdio: 'ignore', timeout: 10_000 }).status === 0;

/** Postgres, Redis and NATS in containers, as the settings that replace the launcher's own servers. */
export async function startContainers(): Promise<Containers> {
  const { GenericContainer, Wait } = await import('testcontainers');
  const password = randomUUID();
  const started = await Promise.all([
    new GenericContainer('pgvector/pgvector:pg18')
      .withEnvironment({ POSTGRES_PASSWORD: password })
      .withExposedPorts(5432)
      // The image starts Postgres once to set it up, and then again.
      .withWaitStrategy(Wait.forLogMessage(/ready to accept connections/, 2))
      .start(),
    new GenericContainer('valkey/valkey:8').withExposedPorts(6379).start(),
    new GenericContainer('nats:2-alpine')
      .withExposedPorts(4222)
      .withWaitStrategy(Wait.forLogMessage(/Server is ready/))
      .start(),
  ]);
  const [postgres, redis, nats] = started.map(
    (container) => `${container.getHost()}:${container.getFirstMappedPort()}`,
  );
  return {
    env: {
      MUSTER_DATABASE_URL: `postgres://postgres:${password}@${postgres}/postgres`,
      MUSTER_REDIS_URL: `redis://${redis}`,
      MUSTER_NATS_URL: `nats://${nats}`,
    },
    stop: () => Promise.all(started.map((container) => container.stop())),
  };
}
