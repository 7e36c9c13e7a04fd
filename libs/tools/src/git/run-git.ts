import { Refusal } from '@muster/contracts';
import { type Captured, capture, type Shell } from '../shell.ts';

// The repository's own config may name programs, and change what the output looks like.
const SETTINGS = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'core.quotePath=false',
  'color.ui=never',
  'commit.gpgSign=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'log.showSignature=false',
  'log.follow=false',
  'diff.submodule=short',
  // In a subfolder of a repository, paths are then the workspace's, and no others are shown.
  'diff.relative=true',
  'blame.ignoreRevsFile=',
  'status.submoduleSummary=false',
  'safe.directory=*',
];

export interface GitOptions {
  writes?: true;
  input?: string;
}

export function tryGit(shell: Shell, args: readonly string[], { writes, input }: GitOptions = {}): Promise<Captured> {
  const env = { GIT_OPTIONAL_LOCKS: '0', GIT_CONFIG_GLOBAL: '/dev/null', GIT_CEILING_DIRECTORIES: `${shell.root}/..` };
  const all = [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args];
  return capture(shell, { program: 'git', args: all, env, readOnly: writes ? undefined : true }, { input });
}

/** What git printed. If it fails, so does the call, with git's own words. */
export const git = async (shell: Shell, args: readonly string[], options?: GitOptions): Promise<string> =>
  (await gitBytes(shell, args, options)).toString();

export async function gitBytes(shell: Shell, args: readonly string[], options?: GitOptions): Promise<Buffer> {
  const { exit, code, bytes, stderr, overflowed } = await tryGit(shell, args, options);
  if (overflowed) throw new Refusal('too_large', 'git printed more than 16 MiB. Ask for less.');
  // With --check, 2 says that it found something.
  if (code === 0 || (code === 2 && args.includes('--check'))) return bytes;
  if (exit.kind !== 'exited')
    throw new Refusal(
      'unavailable',
      exit.kind === 'stopped' ? (exit.why ?? 'git was stopped.') : 'git took over a minute. Ask for less.',
    );
  if (/not a git repository/i.test(stderr)) {
    throw new Refusal('conflict', 'The workspace is not a git repository, or not one that the sandbox can use.');
  }
  // Standard output could be a status, which names hidden files.
  throw new Refusal(
    'invalid_request',
    stderr.trim() || `git ${args.includes('commit') ? 'found nothing to commit' : `ended with code ${code}`}.`,
  );
}

export const fields = (output: string): string[] => output.split('\0').filter(Boolean);

export interface StatusEntry {
  /** Two letters, for the index and the working copy. */
  code: string;
  path: string;
}

/** A rename is a deletion and an addition here, so that each entry has one path. */
export async function statusOf(
  shell: Shell,
  pathspecs: readonly string[],
  more: readonly string[] = [],
): Promise<{ branch: string; entries: StatusEntry[] }> {
  const options = ['--porcelain', '-z', '--branch', '--no-renames', '--untracked-files=all', ...more];
  const [branch = '', ...entries] = fields(await git(shell, ['status', ...options, '--', ...pathspecs]));
  const prefix = shell.gitPrefix?.() ?? '';
  const inside = entries.filter((entry) => entry.startsWith(prefix, 3));
  return {
    branch,
    entries: inside.map((entry) => ({ code: entry.slice(0, 2), path: entry.slice(3 + prefix.length) })),
  };
}
