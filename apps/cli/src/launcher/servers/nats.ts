import { join } from 'node:path';
import { natsConfig } from '../credentials.ts';
import { LOOPBACK } from '../ports.ts';
import { NATS } from '../programs/catalog.ts';
import { obtain } from '../programs/obtain.ts';
import { writeAtomically } from '../secrets.ts';
import type { ProcessSpec } from '../supervisor.ts';
import { type ServerContext, serverFolder, serverSpec } from './server.ts';

export async function natsSpec(context: ServerContext): Promise<ProcessSpec> {
  const cwd = serverFolder(context.data, 'nats');
  writeAtomically(join(cwd, 'nats.conf'), natsConfig(context.secrets, { listen: `${LOOPBACK}:${context.port}` }));
  const program = await obtain(NATS);
  return serverSpec(context, {
    name: 'nats',
    // One thread carries more than one machine's services send. With several, it spends as much again on waking them.
    program: { ...program, env: { ...program.env, GOMAXPROCS: '1' } },
    args: ['-c', 'nats.conf'],
    cwd,
    stopSignal: 'SIGINT',
  });
}
