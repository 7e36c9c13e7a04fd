import type { ServiceName } from '@muster/api';
import { NATS_PERMISSIONS } from '@muster/bus';
import { type DatabaseService, type Login, roleOf } from '@muster/db';
import type { Secrets } from './secrets.ts';

export const DATABASE_OWNER = 'muster';

/** How each service reaches the three servers. */
export interface ServerUrls {
  /** Without a service: the owner's, for migrations. */
  database(service?: DatabaseService): string;
  redis(): string;
  nats(service: ServiceName): string;
}

export const generatedLogin = (secrets: Secrets, service: DatabaseService): Login => ({
  role: roleOf(service),
  password: secrets.password('postgres', roleOf(service)),
  isGenerated: true,
});

/** The URLs of servers that Muster set up itself, where each service is a user of its own. Addresses are `host:port`. */
export const ownServers = (secrets: Secrets, at: { postgres: string; redis: string; nats: string }): ServerUrls => ({
  database(service) {
    const role = service ? roleOf(service) : DATABASE_OWNER;
    return `postgres://${role}:${secrets.password('postgres', role)}@${at.postgres}/postgres`;
  },
  redis: () => `redis://:${secrets.password('redis', 'default')}@${at.redis}`,
  nats: (service) => `nats://${service}:${secrets.password('nats', service)}@${at.nats}`,
});

/** What a service is trusted with. The tool-runner gets neither the database nor the key. */
export function credentialsFor(service: ServiceName, urls: ServerUrls, secrets: Secrets): Record<string, string> {
  return {
    ...(service !== 'tool-runner' && { MUSTER_DATABASE_URL: urls.database(service) }),
    ...(service === 'scheduler' ? { MUSTER_REDIS_URL: urls.redis() } : { MUSTER_NATS_URL: urls.nats(service) }),
    ...(service !== 'tool-runner' && service !== 'ledger' && { MUSTER_SECRET_KEY: secrets.secretKey }),
  };
}

export const natsUsers = (secrets: Secrets): object[] =>
  Object.entries(NATS_PERMISSIONS).map(([user, permissions]) => ({
    user,
    password: secrets.password('nats', user),
    permissions,
  }));

/** NATS reads JSON as its configuration. */
export function natsConfig(secrets: Secrets, addresses: { listen: string; http?: string }): string {
  return JSON.stringify({ ...addresses, authorization: { users: natsUsers(secrets) } }, null, 2);
}

/** Redis keeps nothing that Postgres does not, so it saves nothing. */
export const redisConfig = (secrets: Secrets, host: string, port: number): string =>
  [
    `bind ${host}`,
    `port ${port}`,
    `requirepass ${secrets.password('redis', 'default')}`,
    'save ""',
    'appendonly no',
    '',
  ].join('\n');
