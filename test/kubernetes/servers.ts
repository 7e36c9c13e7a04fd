import fs from 'node:fs';
import { join } from 'node:path';
import { until } from '@muster/testkit';
import { IMAGES } from '../deployment/engine/index.ts';
import { query } from '../support.ts';

/** It has what a URL would need escaped, as those that clouds generate do. */
export const PASSWORD = 'a/b#c?d%41@e:f';

/** Postgres as a cloud offers it, with an owner who is no superuser, and Redis and NATS. Returns the chart's values for them. */
export async function startServers(network, natsUsers) {
  const folder = join(network.scratch, 'servers');
  fs.mkdirSync(folder);
  const files = { password: 'root', 'users.conf': natsUsers, 'nats.conf': 'include users.conf\n' };
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(join(folder, name), content);
  const commands = {
    postgres: ['--env=POSTGRES_USER=root', '--env=POSTGRES_PASSWORD_FILE=/in/password', IMAGES.postgres, 'postgres'],
    redis: [IMAGES.redis, 'valkey-server', '--requirepass', PASSWORD],
    nats: [IMAGES.nats, 'nats-server', '--config', '/in/nats.conf'],
  };
  const at = {};
  for (const [name, command] of Object.entries(commands)) {
    at[name] = network.nextAddress();
    await network.run(name, at[name], [`--volume=${folder}:/in:ro`, ...command]);
  }

  const url = `postgres://root:root@${new URL(await network.urlOf(at.postgres, 5432)).host}/postgres`;
  await until('Postgres', () => query(url, 'select').catch(() => false));
  await query(url, `create role muster login createrole password '${PASSWORD}'`);
  await query(url, 'create database muster owner muster');
  return {
    postgres: { host: at.postgres, sslMode: 'disable' },
    redis: { host: at.redis, tls: false },
    nats: { hosts: [at.nats], tls: false },
  };
}
