import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@muster/client';
import { z } from 'zod';
import { DataDir, defaultDataDir } from '../data-dir.ts';
import { startDemo } from '../demo/start.ts';
import { checkReadiness } from '../doctor/api.ts';
import { UserError } from '../user-error.ts';
import { readyLines } from './banner.ts';
import { LOOPBACK } from './ports.ts';
import { Secrets } from './secrets.ts';
import { firstSignInLink } from './sign-in-link.ts';

const GATEWAY = 'http://gateway:7420';
const OWN_NAME = 'welcome';

/** Under Compose, does what `muster up` does once the services run. `published` is the gateway's address on the host. */
export async function welcome(secretsFolder: string, published: string): Promise<void> {
  const { MUSTER_PUBLIC_URL, MUSTER_HEALTH_PORT } = process.env;
  const { data: demo } = z.stringbool().safeParse(process.env.MUSTER_DEMO || 'false');
  if (demo === undefined) throw new UserError('MUSTER_DEMO must be true or false.');
  const url = MUSTER_PUBLIC_URL?.replace(/\/+$/, '') || published.replace(/\/\/(0\.0\.0\.0|\[::]):/, `//${LOOPBACK}:`);

  while ((await checkReadiness(GATEWAY)).status !== 'ok') await sleep(500);
  const admin = new Client(GATEWAY, new Secrets(secretsFolder).adminToken);
  if (demo) await startDemo(admin, new DataDir(new DataDir(defaultDataDir()).at('demo')), OWN_NAME);
  const lines = readyLines(url, await firstSignInLink(admin, url));
  if (demo) lines.push('In the workspace "demo", ask the scripted model to "Fix the failing test".', '');
  console.log(lines.join('\n'));

  // It stays, and answers health checks, since `docker compose up --wait` fails for a container that has ended.
  const health = createServer((_, response) => response.end('ok\n'));
  await once(health.listen(Number(MUSTER_HEALTH_PORT), LOOPBACK), 'close');
}
