import type { Launch } from '@muster/acp';
import { type AgentAccess, quoted } from '@muster/contracts';
import type { Guests, Surroundings } from '../guests.ts';

export const homeOf = ({ id, userId = '' }: { id: string; userId?: string | undefined }): string[] => [
  'agents',
  id,
  userId,
];

export const launchOf =
  (guests: Guests, access: AgentAccess, surroundings: Surroundings): Launch =>
  (pipes, inTerminal) => {
    const { name, command, allowedHosts } = access;
    const [args, env] = [[...access.args, ...(inTerminal?.args ?? [])], { ...access.env, ...inTerminal?.env }];
    const line = `stty cols 120 rows 40; exec ${quoted(command, ...args)}`;
    // `script` gives it a terminal.
    const config = inTerminal
      ? { command: 'script', args: ['-qec', line, '/dev/null'], env: { TERM: 'xterm', SHELL: '/bin/sh', ...env } }
      : { command, args, env };
    const guest = { name, allowedHosts, home: homeOf(access), variables: {}, startsAtHome: true };
    return guests.run({ ...guest, config: { transport: 'stdio', ...config } }, surroundings, pipes);
  };
