import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, until } from '@muster/testkit';
import { NATS } from '../../apps/cli/src/launcher/programs/catalog.ts';
import { obtain } from '../../apps/cli/src/launcher/programs/obtain.ts';

/** NATS servers on loopback. Several of them form a cluster. */
export async function startNats(count) {
  const { path, env } = await obtain(NATS);
  const folder = fs.mkdtempSync(join(tmpdir(), 'muster-nats-'));
  const servers = [];
  for (let n = 0; n < count; n++)
    servers.push({ name: `n${n}`, port: await freePort(), http: await freePort(), route: await freePort() });
  const routes = servers.map(({ route }) => `nats://127.0.0.1:${route}`);
  for (const server of servers) {
    const { name, port, http, route } = server;
    const config = {
      server_name: name,
      listen: `127.0.0.1:${port}`,
      http: `127.0.0.1:${http}`,
      cluster: count > 1 ? { name: 'test', listen: `127.0.0.1:${route}`, routes } : undefined,
    };
    const file = join(folder, `${name}.conf`);
    fs.writeFileSync(file, JSON.stringify(config, null, 2));
    const child = spawn(path, ['-c', file], { env, stdio: 'ignore' });
    const exited = once(child, 'exit');
    server.kill = () => {
      child.kill('SIGKILL');
      return exited;
    };
    server.monitor = async (page) => (await fetch(`http://127.0.0.1:${http}/${page}`)).json();
  }
  for (const { monitor } of servers)
    await until('NATS to start', async () => (await monitor('healthz').catch(() => ({}))).status === 'ok');
  return {
    servers,
    url: servers.map(({ port }) => `nats://127.0.0.1:${port}`).join(),
    async close() {
      await Promise.all(servers.map(({ kill }) => kill()));
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}
