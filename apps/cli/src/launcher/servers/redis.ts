import { join } from 'node:path';
import { redisConfig } from '../credentials.ts';
import { LOOPBACK } from '../ports.ts';
import { REDIS } from '../programs/catalog.ts';
import { obtain } from '../programs/obtain.ts';
import { writeAtomically } from '../secrets.ts';
import type { ProcessSpec } from '../supervisor.ts';
import { type ServerContext, serverFolder, serverSpec } from './server.ts';

export async function redisSpec(context: ServerContext): Promise<ProcessSpec> {
  const cwd = serverFolder(context.data, 'redis');
  writeAtomically(join(cwd, 'redis.conf'), redisConfig(context.secrets, LOOPBACK, context.port));
  return serverSpec(context, {
    name: 'redis',
    program: await obtain(REDIS),
    args: ['redis.conf'],
    cwd,
    stopSignal: 'SIGTERM',
  });
}
