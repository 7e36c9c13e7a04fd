import { messageOf, quoted } from '@muster/contracts';
import type { Guests, Surroundings } from '@muster/runner-kit';
import { presetNamed } from '../contract/presets.ts';
import type { AgentAccess } from '../contract/values.ts';
import type { Launch } from './acp/agent-process.ts';
import { homeOf } from './home.ts';
import { type Program, withPreset } from './preset-launch.ts';
import type { SharedSignIns } from './shared-sign-ins.ts';

export interface Launcher {
  guests: Guests;
  shared: SharedSignIns;
}

export const launchOf =
  ({ guests, shared }: Launcher, access: AgentAccess, surroundings: Surroundings): Launch =>
  async (pipes, inTerminal) => {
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
    const problem = await shared.sync(access).catch(messageOf);
    if (problem) return { succeeded: false, how: problem };
    const ending = await guests.run({ ...guest, config: { transport: 'stdio', ...config } }, surroundings, pipes);
    // What is not stored now is stored at its next start here.
    await Promise.allSettled([shared.sync(access)]);
    return ending;
  };

/** For an agent that is started outside any session. */
export const ALONE: Surroundings = {
  copy: undefined,
  withheld: { blocked: [], frozen: [], unseen: [], secrets: true },
  readOnly: true,
};
