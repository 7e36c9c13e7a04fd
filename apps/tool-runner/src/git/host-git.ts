import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { codeOf, messageOf, Refusal } from '@muster/contracts';
import { BARE_ENV, badUrl } from './access.ts';

const LONG_MS = 10 * 60_000;
const WANTS_CREDENTIAL = /could not read Username|Authentication failed|Permission denied \(|error: 40[13]/;

export interface HostGitOptions {
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
  /** Runners share the mirrors, so git runs while this file is locked. */
  lock?: { path: string; mode: '--shared' | '--exclusive' };
}

/** Git outside the sandbox. Only for a mirror, and for a clone that no command has touched yet. */
export async function hostGit(
  args: string[],
  { env = BARE_ENV, timeoutMs = LONG_MS, lock }: HostGitOptions = {},
): Promise<string> {
  const [program = '', ...rest] = [...(lock ? ['flock', '--no-fork', lock.mode, lock.path] : []), 'git', ...args];
  try {
    const settings = { cwd: '/', env: { ...env, GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' }, timeout: timeoutMs };
    return (await promisify(execFile)(program, rest, settings)).stdout.trim();
  } catch (error) {
    if (codeOf(error) === 'ENOENT')
      throw new Refusal('unavailable', `${program} is not installed where the tool-runner runs.`);
    const said = messageOf(error).split('\n').slice(1).join(' ').trim().slice(0, 500);
    const hint = WANTS_CREDENTIAL.test(said) ? '. It wants a gitCredential that may read it.' : '';
    throw badUrl(`git could not read it (${said || `no answer within ${timeoutMs / 1000} s`})${hint}`);
  }
}
