import type { DataDir } from '../../data-dir.ts';
import { generatedLogin, ownServers, type ServerUrls } from '../credentials.ts';
import { prepareDatabase } from '../database.ts';
import { freePort, LOOPBACK } from '../ports.ts';
import type { Secrets } from '../secrets.ts';
import type { ProcessSpec, Supervisor } from '../supervisor.ts';
import { natsSpec } from './nats.ts';
import { postgresSpec } from './postgres.ts';
import { redisSpec } from './redis.ts';

/** Starts each server that no MUSTER_*_URL replaces, and makes the database ready. */
export async function startServers(supervisor: Supervisor, data: DataDir, secrets: Secrets): Promise<ServerUrls> {
  const { MUSTER_DATABASE_URL, MUSTER_REDIS_URL, MUSTER_NATS_URL } = process.env;
  const postgres = await freePort();
  const redis = await freePort();
  const nats = await freePort();
  const own = ownServers(secrets, {
    postgres: `${LOOPBACK}:${postgres}`,
    redis: `${LOOPBACK}:${redis}`,
    nats: `${LOOPBACK}:${nats}`,
  });
  const urls: ServerUrls = {
    database: (service) => MUSTER_DATABASE_URL || own.database(service),
    redis: () => MUSTER_REDIS_URL || own.redis(),
    nats: (service) => MUSTER_NATS_URL || own.nats(service),
  };

  const specs: ProcessSpec[] = [];
  if (!MUSTER_DATABASE_URL) specs.push(await postgresSpec({ data, secrets, port: postgres }));
  if (!MUSTER_REDIS_URL) specs.push(await redisSpec({ data, secrets, port: redis }));
  if (!MUSTER_NATS_URL) specs.push(await natsSpec({ data, secrets, port: nats }));
  await Promise.all(specs.map((spec) => supervisor.start(spec)));
  await prepareDatabase(
    {
      url: urls.database(),
      kind: MUSTER_DATABASE_URL ? 'named' : 'own',
      loginOf: (service) => (MUSTER_DATABASE_URL ? undefined : generatedLogin(secrets, service)),
    },
    secrets,
  );
  return urls;
}
