import fs from 'node:fs';
import { join } from 'node:path';
import { SERVICES } from '@muster/api';
import {
  credentialsFor,
  DATABASE_OWNER,
  generatedLogin,
  natsConfig,
  ownServers,
  redisConfig,
  type ServerUrls,
} from './credentials.ts';
import { prepareDatabase } from './database.ts';
import { type RotateOptions, rotateKeyAt } from './rotate-key.ts';
import { Secrets, writeAtomically } from './secrets.ts';
import { namedLogin, serviceDatabaseUrl } from './service-logins.ts';
import { checkRestoreFinished } from './unfinished-restore.ts';

const ADDRESSES = { postgres: 'postgres:5432', redis: 'redis:6379', nats: 'nats:4222' };

/** MUSTER_DATABASE_URL names a Postgres in place of Compose's own, with the role that owns the database. */
function serversOf(secrets: Secrets): ServerUrls {
  const own = ownServers(secrets, ADDRESSES);
  const named = process.env.MUSTER_DATABASE_URL;
  if (!named) return own;
  return { ...own, database: (service) => (service ? serviceDatabaseUrl(named, service, secrets) : named) };
}

/** Each folder under `dir` is a volume that only one container mounts, whichever user that runs as. */
function writeToVolume(dir: string, container: string, name: string, text: string): void {
  fs.mkdirSync(join(dir, container), { recursive: true });
  writeAtomically(join(dir, container, name), text, 0o644);
}

function writeServiceSettings(dir: string, secrets: Secrets): void {
  for (const service of SERVICES) {
    const settings = Object.entries(credentialsFor(service, serversOf(secrets), secrets));
    writeToVolume(dir, service, 'settings', settings.map(([name, value]) => `${name}=${value}\n`).join(''));
  }
}

export function writeSecrets(dir: string): void {
  fs.mkdirSync(join(dir, 'setup'), { recursive: true });
  const secrets = new Secrets(join(dir, 'setup'));
  const write = writeToVolume.bind(null, dir);

  write('postgres', 'password', secrets.password('postgres', DATABASE_OWNER));
  write('redis', 'redis.conf', redisConfig(secrets, '0.0.0.0', 6379));
  write('nats', 'nats.conf', natsConfig(secrets, { listen: '0.0.0.0:4222', http: '127.0.0.1:8222' }));
  writeServiceSettings(dir, secrets);
}

export async function prepare(dir: string): Promise<void> {
  checkRestoreFinished(join(dir, 'setup'));
  const secrets = new Secrets(join(dir, 'setup'));
  const key = secrets.secretKey;
  await prepareDatabase(
    {
      url: serversOf(secrets).database(),
      kind: process.env.MUSTER_DATABASE_URL ? 'named' : 'own',
      loginOf: (service) => namedLogin(service) ?? generatedLogin(secrets, service),
    },
    secrets,
  );
  // That has finished a rotation which was cut short.
  if (secrets.secretKey !== key) writeServiceSettings(dir, secrets);
  // Only now is it settled, since one that was revoked has been replaced.
  for (const container of ['gateway', 'welcome'])
    writeToVolume(dir, container, 'admin-token', `${secrets.adminToken}\n`);
}

export async function rotateKey(dir: string, options: RotateOptions): Promise<void> {
  const secrets = new Secrets(join(dir, 'setup'));
  await rotateKeyAt(serversOf(secrets).database(), secrets, options);
  writeServiceSettings(dir, secrets);
}
