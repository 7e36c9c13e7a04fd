import { quoted } from '@muster/contracts';
import type { Guests, Surroundings } from '@muster/runner-kit';
import { presetNamed } from '../contract/presets.ts';
import type { AgentAccess } from '../contract/values.ts';
import type { Launch } from './acp/agent-process.ts';
import { type Program, withPreset } from './preset-launch.ts';

export const homeOf = ({ id, userId = '' }: { id: string; userId?: string | undefined }): string[] => [
  'agents',
  id,
  userId,
];

export const launchOf =
  (guests: Guests, access: AgentAccess, surroundings: Surroundings): Launch =>
  (pipes, inTerminal) => {
    const { name, allowedHosts } = access;
    const preset = presetNamed(access.preset);
    const program: Program = {
      words: [access.command, ...access.args, ...(inTerminal?.args ?? [])],
      env: { ...access.env, ...inTerminal?.env },
    };
    const { words, env } = preset ? withPreset(preset, program) : program;
    const [command, ...args] = words;
    const line = `stty cols 120 rows 40; exec ${quoted(command, ...args)}`;
    // `script` gives it a terminal.
    const config = inTerminal
      ? { command: 'script', args: ['-qec', line, '/dev/null'], env: { TERM: 'xterm', SHELL: '/bin/sh', ...env } }
      : { command, args, env };
    const guest = { name, allowedHosts, home: homeOf(access), variables: {}, startsAtHome: true };
    return guests.run({ ...guest, config: { transport: 'stdio', ...config } }, surroundings, pipes);
  };

/** For an agent that is started outside any session. */
export const ALONE: Surroundings = {
  copy: undefined,
  withheld: { blocked: [], frozen: [], unseen: [], secrets: true },
  readOnly: true,
};

export const keyOf = (access: Parameters<typeof homeOf>[0]): string => homeOf(access).join('/');
