import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, until } from '@muster/testkit';
import { obtain } from '../../apps/cli/src/launcher/programs/obtain.ts';
import { accountForRoot } from '../../apps/cli/src/launcher/servers/postgres.ts';
import { query } from '../support.ts';

const PGBOUNCER = { title: 'PgBouncer', names: ['pgbouncer'], oldest: [1, 18], debian: 'pgbouncer' };

// As Postgres does, it refuses to run as root.
const account = process.getuid() === 0 ? accountForRoot() : undefined;

export const obtainPgBouncer = () => obtain(PGBOUNCER, account);

/** In transaction mode, and otherwise as it comes, except that each transaction gets another session if there is one. */
export async function startPgBouncer(databaseUrl, poolSize) {
  const { path, env } = await obtainPgBouncer();
  const url = new URL(databaseUrl);
  const port = await freePort();
  const folder = fs.mkdtempSync(join(tmpdir(), 'muster-pgbouncer-'));
  if (account) fs.chownSync(folder, account.uid, account.gid);
  fs.writeFileSync(join(folder, 'users'), `"${url.username}" "${url.password}"\n`);
  const settings = [
    '[databases]',
    `* = host=${url.hostname} port=${url.port}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = scram-sha-256',
    'auth_file = users',
    'pool_mode = transaction',
    `default_pool_size = ${poolSize}`,
    'server_round_robin = 1',
  ];
  fs.writeFileSync(join(folder, 'pgbouncer.ini'), `${settings.join('\n')}\n`);
  const child = spawn(path, ['pgbouncer.ini'], { cwd: folder, env, stdio: 'ignore', ...account });
  const exited = once(child, 'exit');
  url.port = port;
  await until('PgBouncer to start', () => query(url.href, 'select').catch(() => false));
  return {
    url: url.href,
    async close() {
      child.kill('SIGKILL');
      await exited;
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}
