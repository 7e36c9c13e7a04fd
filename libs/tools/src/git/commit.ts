import { failure, handler, ok } from '../handler.ts';
import { plural } from '../words.ts';
import { visiblePath } from './operands.ts';
import { git, statusOf } from './run-git.ts';
import { gitCommitSpec } from './spec.ts';

const FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];

export const gitCommit = handler(gitCommitSpec, async ({ message, paths = [] }, context) => {
  const { shell } = context;
  const { entries } = await statusOf(shell, await Promise.all(paths.map((path) => visiblePath(context, path))));
  const chosen = await context.hidden.visible(entries, ({ path }) => path.replace(/\/$/, ''));
  if (!chosen.length) return failure(`There is nothing to commit${paths.length ? ' in those paths' : ''}.`);

  const onPaths = (args: string[], some: typeof chosen): Promise<string> =>
    git(shell, ['--literal-pathspecs', ...args, ...FROM_INPUT], {
      writes: true,
      input: some.map(({ path }) => `${path}\0`).join(''),
    });
  // With --only, whatever else a person has staged stays staged and out of the commit.
  const untracked = chosen.filter(({ code }) => code === '??');
  if (untracked.length) await onPaths(['add', '--intent-to-add'], untracked);
  await onPaths(['commit', '--quiet', '--only', `--message=${message}`], chosen);

  const [commit = '', branch = ''] = (await git(shell, ['rev-parse', 'HEAD', '--abbrev-ref', 'HEAD'])).split('\n');
  const files = chosen.map(({ path }) => path);
  return ok(`Committed ${plural(files.length, 'file')} as ${commit.slice(0, 12)} on ${branch}:\n${files.join('\n')}`, {
    commit,
    branch,
    file_count: files.length,
  });
});
