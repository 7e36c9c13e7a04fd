import { Refusal } from '@muster/contracts';
import { failure, handler, ok, type ToolContext } from '../handler.ts';
import { plural } from '../words.ts';
import { visiblePath } from './operands.ts';
import { fields, git, type StatusEntry, statusOf, tryGit } from './run-git.ts';
import { gitCommitSpec } from './spec.ts';

const UNDER_WAY = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

const onPaths = ({ shell }: ToolContext, args: string[], entries: readonly StatusEntry[]): Promise<string> =>
  git(shell, ['--literal-pathspecs', ...args, '--pathspec-from-file=-', '--pathspec-file-nul'], {
    writes: true,
    input: entries.map(({ path }) => `${path}\0`).join(''),
  });

/** With --only, whatever else a person has staged stays staged and out of the commit. */
async function commitOnly(context: ToolContext, message: string, entries: readonly StatusEntry[]): Promise<void> {
  const untracked = entries.filter(({ code }) => code === '??');
  if (untracked.length) await onPaths(context, ['add', '--intent-to-add'], untracked);
  await onPaths(context, ['commit', '--quiet', '--only', `--message=${message}`], entries).catch(async (error) => {
    if (untracked.length) await onPaths(context, ['rm', '--quiet', '--cached', '--force'], untracked).catch(() => {});
    throw error;
  });
}

/** Git commits a merge whole or not at all. */
async function commitMerge(context: ToolContext, message: string, entries: readonly StatusEntry[]): Promise<void> {
  const unstaged = entries.filter(({ code }) => code[1] !== ' ');
  const { stdout } = await tryGit(context.shell, [
    '--literal-pathspecs',
    'diff',
    '--check',
    'HEAD',
    '--',
    ...entries.slice(0, 500).map(({ path }) => path),
  ]);
  const marker = entries.length ? /^.*:\d+(?=: leftover conflict marker$)/m.exec(stdout)?.[0] : undefined;
  if (marker) throw new Refusal('conflict', `Nothing was committed: there is still a conflict marker at ${marker}.`);
  if (unstaged.length) await onPaths(context, ['add'], unstaged);
  await git(context.shell, ['commit', '--quiet', `--message=${message}`], { writes: true });
}

export const gitCommit = handler(gitCommitSpec, async ({ message, paths = [] }, context) => {
  const { shell, files, hidden } = context;
  const pathspecs = await Promise.all(paths.map((path) => visiblePath(context, path)));
  const { entries } = await statusOf(shell, pathspecs, ['--ignore-submodules=dirty']);
  // A file that was staged and then deleted is in neither the last commit nor this one.
  const chosen = await hidden.visible(
    entries.filter(({ code }) => code !== 'AD'),
    ({ path }) => path.replace(/\/$/, ''),
  );
  const isMerging = UNDER_WAY.some((name) => files.mayHave(`.git/${name}`));
  if (isMerging && paths.length) return failure('A merge is under way, and is committed whole. Leave out paths.');
  if (!isMerging && !chosen.length)
    return failure(`There is nothing to commit${paths.length ? ' in those paths' : ''}.`);
  await (isMerging ? commitMerge : commitOnly)(context, message, chosen);

  const [commit = '', branch = ''] = (await git(shell, ['rev-parse', 'HEAD', '--abbrev-ref', 'HEAD'])).split('\n');
  const changed = await git(shell, [
    'show',
    '--format=',
    '--name-only',
    '-z',
    '--no-renames',
    '--diff-merges=first-parent',
  ]);
  const names = await hidden.visible(fields(changed), (path) => path);
  return ok(`Committed ${plural(names.length, 'file')} as ${commit.slice(0, 12)} on ${branch}:\n${names.join('\n')}`, {
    commit,
    branch,
    file_count: names.length,
  });
});

/** Commits what is visible, if there is any. */
export async function commitAll(context: ToolContext, message: string): Promise<void> {
  await gitCommit.handle({ message }, context);
}
