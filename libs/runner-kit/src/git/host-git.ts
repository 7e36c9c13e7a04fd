import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { codeOf, isShortage, Refusal, stderrOf } from '@muster/contracts';
import { Proxies } from '@muster/outbound';
import { BARE_ENV, badUrl } from './access.ts';

const LONG_MS = 10 * 60_000;
const HINTS: readonly [RegExp, string][] = [
  [
    /could not read Username|Authentication failed|Permission denied \(|error: 40[13]/,
    '. It wants a gitCredential that may read it.',
  ],
  [/error: 30[12378]/, '. Redirects are not followed, so give the address to clone from. On GitLab that ends in .git.'],
];

export interface HostGitOptions {
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
  input?: Buffer | string;
  /** Runners share the mirrors, so git runs while this file is locked. */
  lock?: { path: string; mode: '--shared' | '--exclusive' };
}

export class GitFailure extends Error {}

/** Git outside the sandbox. Only for a repository that no command has touched. */
export async function hostGitBytes(
  args: string[],
  { env = BARE_ENV, timeoutMs = LONG_MS, lock, input }: HostGitOptions = {},
): Promise<Buffer> {
  const [program = '', ...rest] = [...(lock ? ['flock', '--no-fork', lock.mode, lock.path] : []), 'git', ...args];
  try {
    const settings = { cwd: '/', env: { ...env, GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' }, timeout: timeoutMs };
    const running = promisify(execFile)(program, rest, { ...settings, encoding: 'buffer', maxBuffer: 2 ** 28 });
    running.child.stdin?.on('error', () => {}).end(input);
    return (await running).stdout;
  } catch (error) {
    if (codeOf(error) === 'ENOENT')
      throw new Refusal('unavailable', `${program} is not installed where the tool-runner runs.`);
    if (isShortage(error)) throw error;
    const said = new Proxies(env).withoutPasswords(stderrOf(error)).slice(0, 500);
    throw new GitFailure(said || `no answer within ${timeoutMs / 1000} s`);
  }
}

/** For reading a source. */
export async function hostGit(args: string[], options?: HostGitOptions): Promise<string> {
  try {
    return (await hostGitBytes(args, options)).toString().trim();
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    const [, hint = ''] = HINTS.find(([said]) => said.test(error.message)) ?? [];
    throw badUrl(`git could not read it (${error.message})${hint}`);
  }
}
