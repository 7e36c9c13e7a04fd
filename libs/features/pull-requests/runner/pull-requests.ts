import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { LIMITS, messageOf, type PlacedCopy, type PullRequest, type Refusal, type ToolOutput } from '@muster/contracts';
import { type ForgeClient, type ForgeOptions, openForge } from '@muster/forges';
import type { CloneChanges, Copies, Marks, OpenCopy, RunnerCall } from '@muster/runner-kit';
import { branchFor, type GitSources, LFS_FILES } from '@muster/runner-kit';
import { clippedDiff, commitAll, failure, git, ok, type Shell, type ToolContext, tryGit } from '@muster/tools';
import { isUndone, named, shownPath } from '@muster/workspace';
import { destinationOf } from './destination.ts';
import { notPushed } from './not-pushed.ts';
import { Outbox, type Twins } from './outbox.ts';
import { Outgoing } from './outgoing.ts';
import { type Leak, PushScan } from './push-scan.ts';
import { notePushed, readPushed } from './pushed.ts';

const API_MS = 30_000;
const PACK_MS = 2 * 60_000;
const NAMED_LEAKS = 20;

/** It names the commits by the ids that they have in the copy. */
function leaking(leaks: readonly Leak[], twins: Twins, base: string): Refusal {
  const own = new Map(Object.entries(twins).map(([commit, twin]) => [twin, commit]));
  const lines = leaks
    .slice(0, NAMED_LEAKS)
    .map(({ commit, what }) => `- Commit ${(own.get(commit) ?? commit).slice(0, 12)}: ${what}.`);
  return notPushed(
    [
      'These secrets would have reached the git server:',
      ...lines,
      ...(leaks.length > NAMED_LEAKS ? [`- And ${leaks.length - NAMED_LEAKS} more.`] : []),
      `A later commit that removes one is not enough, since every commit is pushed. Run \`git reset ${base.slice(0, 12)}\`, which drops the commits and keeps the files. Then take each secret out, or name its file in .gitignore, and open the pull request again.`,
    ].join('\n'),
  );
}

function forgeToPushTo(options: ForgeOptions): ForgeClient {
  try {
    return openForge(options);
  } catch (error) {
    throw notPushed(messageOf(error));
  }
}

/** The objects that the copy has added. Only these bytes leave the sandbox. */
async function packOf(shell: Shell, head: string, base: string): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  const exit = await shell.run(
    { program: 'git', args: ['pack-objects', '--revs', '--local', '--stdout', '--quiet'], readOnly: true },
    {
      timeoutMs: PACK_MS,
      input: Readable.from([`${head}\n^${base}\n`]),
      onOutput(bytes, stream) {
        size += bytes.length;
        if (stream === 'stdout' && size <= LIMITS.fileBytes) parts.push(bytes);
      },
    },
  );
  if (size > LIMITS.fileBytes) throw notPushed(`The new commits have more than ${LIMITS.fileBytes} bytes.`);
  if (exit.kind !== 'exited' || exit.code) throw notPushed('git could not pack the new commits.');
  return Buffer.concat(parts);
}

const inSubmodule = (path: string): Refusal =>
  notPushed(`It changes the submodule ${path}, whose commits Muster does not push.`);

/** Undo puts files back and moves no branch. After a merge, committing those files would take back other people's work. */
async function checkNoMergeIsUndone({ stored }: OpenCopy, shell: Shell, { mergedPaths }: CloneChanges): Promise<void> {
  if (!mergedPaths.size) return;
  const undone = (await Array.fromAsync(stored.history.records.all())).map(isUndone);
  const uncommitted = new Set((await git(shell, ['diff', '--name-only', '--no-renames', '-z', 'HEAD'])).split('\0'));
  const paths = [...mergedPaths].filter((path) => uncommitted.has(shownPath(path)) && undone.some((is) => is(path)));
  if (paths.length)
    throw notPushed(
      `An undo has put back ${named(paths)}, so it may take back what was merged from the base branch. Redo that turn, or \`git reset\` to the commit before the merge or the rebase. If the files are as they should be, commit them first.`,
    );
}

/** A merge does not bring a submodule's files along, and committing all would then move the submodule back. */
async function keepMergedSubmodules(shell: Shell, first: string, base: string): Promise<void> {
  if (first === base) return;
  const raw = await git(shell, ['diff-tree', '-r', '-z', '--raw', first, base]);
  const input = Array.from(raw.matchAll(/:160000 160000 [^\0]*\0([^\0]*\0)/g), ([, path]) => path).join('');
  if (input) await tryGit(shell, ['update-index', '--assume-unchanged', '-z', '--stdin'], { writes: true, input });
}

/** Commits what is left, and returns the last commit. */
async function headToPush(
  context: ToolContext,
  opened: OpenCopy,
  title: string,
  changes: CloneChanges,
): Promise<string> {
  const { base } = changes;
  if (['merge', 'apply'].some((kind) => context.files.mayHave(`.git/rebase-${kind}`)))
    throw notPushed('A rebase is under way. Finish it with `git rebase --continue`, or abort it.');
  await checkNoMergeIsUndone(opened, context.shell, changes);
  if (changes.problem) throw notPushed(changes.problem);
  await commitAll(context, title);
  const head = (await git(context.shell, ['rev-parse', '--verify', 'HEAD^{commit}'])).trim();
  if (!/^[0-9a-f]{40,64}$/.test(head)) throw notPushed('This session has changed nothing.');
  const missing = await changes.missingFrom(head);
  if (missing.length)
    throw notPushed(
      `It would not have these as they are in the working copy: ${named(missing)}. Muster commits no new file that is hidden or may hold secrets, and nothing in a repository within this one. Remove those or have git ignore them, and commit any others.`,
    );
  const raw = await git(context.shell, ['diff', '--raw', '--no-renames', '--diff-filter=d', base, head]);
  const submodule = /^:\d+ 160000 .*\t(.*)$/m.exec(raw)?.[1];
  const large = await git(context.shell, ['diff', '--name-only', '--diff-filter=d', base, head, '--', LFS_FILES]);
  if (submodule) throw inSubmodule(submodule);
  if (large)
    throw notPushed(`It changes ${large.split('\n')[0]}, which is kept in LFS, and Muster uploads nothing there.`);
  return head;
}

/**
 * Whether HEAD has, or its branch has ever had, a commit. That it has been fetched says nothing, since Muster fetches by
 * itself. Git's --force-if-includes asks the same.
 */
async function hasHad(shell: Shell, commit: string): Promise<boolean> {
  const branch = (await tryGit(shell, ['symbolic-ref', '--quiet', 'HEAD'])).stdout.trim();
  const earlier = branch ? (await tryGit(shell, ['rev-list', '--walk-reflogs', branch, '--'])).stdout : '';
  const input = `${commit}\n^HEAD\n${earlier.replace(/^(?=.)/gm, '^')}`;
  const { code, stdout } = await tryGit(shell, ['rev-list', '--max-count=1', '--stdin'], { input });
  return code === 0 && !stdout;
}

interface Tips {
  branch: string;
  head: string;
  base: string;
  /** Of the session's branch at the source. */
  tip: string | undefined;
  /** Of the branch to merge into. */
  target: string;
  isOpen: boolean;
}

async function firstOf<Found>(
  commits: readonly string[],
  find: (commit: string) => Promise<Found | undefined>,
): Promise<Found | undefined> {
  for (const commit of commits) {
    const found = await find(commit);
    if (found) return found;
  }
  return undefined;
}

/**
 * The commit that the branch is to be at, and the one within it that has the copy's files. It has the branch's tip among
 * its ancestors, unless the session has had that tip and has been rebased since.
 */
async function nextTip(
  outbox: Outbox,
  marks: Marks,
  shell: Shell,
  { branch, head, base, tip, target, isOpen }: Tips,
): Promise<{ commit: string; own: string }> {
  const { twins, offered } = await readPushed(marks);
  let own = await outbox.twin(head, base, twins, tip && `${target}..${tip}`);
  const isReplaced =
    tip && (await outbox.isRebased(own, tip, target)) && (offered.includes(tip) || (await hasHad(shell, tip)));
  const kept = isReplaced ? undefined : tip;
  // A push may have failed, or its answer have been lost, so the source is asked which of them it has.
  const last =
    kept && (await firstOf(offered, async (commit) => ((await outbox.contains(kept, commit)) ? commit : undefined)));
  if (last && !(await outbox.contains(own, last))) own = await outbox.onTopOf(last, own);
  if (own !== head || Object.values(twins).includes(own))
    await notePushed(marks, { twins: { ...twins, [head]: own }, offered: [...new Set([own, ...offered])] });

  let next = own;
  if (kept && !(await outbox.contains(own, kept)))
    next = (await outbox.contains(kept, own)) ? kept : await outbox.merge(kept, own, branch);
  if (isOpen) return { commit: next, own };
  if (offered.length && (await outbox.addsNothingTo(target, next)))
    throw notPushed('All these changes have been merged already.');
  if (await outbox.contains(next, target)) return { commit: next, own };
  return { commit: (await firstOf(offered, (merged) => outbox.after(merged, target, next))) ?? next, own };
}

/** Pushes a session's branch from outside the sandbox, which so never sees the credential. */
export class PullRequests {
  constructor(
    private readonly sources: GitSources,
    private readonly copies: Copies,
  ) {}

  /** All that the pull request would show. */
  async preview(copy: PlacedCopy, { shell, hidden }: ToolContext): Promise<string> {
    if (copy.source.kind !== 'git') return '';
    try {
      const changes = await this.copies.changesOf(copy, shell);
      return clippedDiff(
        await text(changes.only(await hidden.visible(changes.edits, ({ path }) => shownPath(path))).patch()),
      );
    } catch (error) {
      return `[The diff cannot be shown. ${messageOf(error)}]\n`;
    }
  }

  async open(
    { copy, author, fingerprints, isPersonsCall = false }: RunnerCall,
    request: PullRequest,
    context: ToolContext,
  ): Promise<ToolOutput> {
    const { source } = copy;
    const marks = this.copies.marks(copy.id);
    if (source.kind !== 'git' || !author || !fingerprints)
      return failure('Only a workspace from git has pull requests.');
    const remote = { ...copy, url: source.url };
    const base = await marks.read('base');
    if (!base)
      throw notPushed('The repository had no commit when this session began, so there is nothing to merge into.');
    const scan = new PushScan(fingerprints, context.masker());
    for (const field of ['title', 'body', 'base', 'branch'] as const) {
      const kind = await scan.kindIn(request[field] ?? '');
      if (kind) throw notPushed(`The pull request's ${field} holds ${kind}. Leave that out.`);
    }
    using http = this.sources.http(remote, API_MS);
    const forge = forgeToPushTo({
      source: source.url,
      settings: copy.settings,
      credential: copy.credential,
      fetch: http.fetch,
    });

    const mirror = this.sources.mirrorOf(copy);
    using access = await this.sources.access(remote);
    await mirror.update(access);
    await mirror.resolve(base, access);
    const wish = {
      request,
      pushed: await readPushed(marks),
      usual: branchFor(copy.id),
      ref: source.ref,
      isPersonsCall,
    };
    const { branch, existing, takenOver, isNew } = await destinationOf(forge, mirror, wish);
    const usual = await mirror.defaultBranch();
    const into = takenOver?.into ?? request.base ?? (await mirror.branchOrDefault(source.ref));
    const target = into && (await mirror.tipOf(into));
    if (!into || !target) throw notPushed(`The repository has no branch ${into ?? 'to merge into'}.`);
    if (branch === usual || branch === into)
      throw notPushed(`${branch} is the ${branch === usual ? 'default' : 'base'} branch.`);

    const tip = await mirror.tipOf(branch);
    const number = takenOver && existing?.number;
    if (takenOver && existing) {
      if (!tip) throw notPushed(`The repository no longer has the branch ${branch}.`);
      // It stays the session's after a conflict, so that the model can resolve that and go on.
      await notePushed(marks, { branch, number, creating: undefined });
      // A rebase leaves none of them, so what the branch has had before counts too.
      const first = (await mirror.commitsSince(target, branch)).at(-1);
      if (first && !(await hasHad(context.shell, first)))
        return ok(
          `Took over ${existing.url}. Nothing was pushed, since this copy has none of its commits yet. Merge origin/${branch}, and open the pull request again to push there.`,
          { url: existing.url, number, branch, commit: tip, created: false },
        );
    }

    const opened = await this.copies.open(copy);
    const changes = await this.copies.changesOf(copy, context.shell);
    await keepMergedSubmodules(context.shell, base, changes.base);
    const head = await headToPush(context, opened, request.title, changes);
    if (head === changes.base && !takenOver) throw notPushed('This session has changed nothing.');
    await using outbox = await Outbox.open(
      this.sources.folder,
      mirror,
      author,
      await packOf(context.shell, head, base),
    );
    const tips = { branch, head, base, tip, target, isOpen: existing !== undefined };
    const { commit, own } = await nextTip(outbox, marks, context.shell, tips);
    const outgoing = await Outgoing.of(outbox.path, commit, base);
    const changed = await outgoing.changes();
    // Against the base alone, a commit that moves back a submodule which another branch has moved would not show.
    const submodule = changed.find(({ isSubmodule }) => isSubmodule);
    if (submodule) throw inSubmodule(shownPath(submodule.path));
    const leaks = await scan.leaksIn(outgoing, changed, context.signal);
    if (leaks.length) throw leaking(leaks, (await readPushed(marks)).twins, changes.base);
    context.signal.throwIfAborted();
    if (isNew) await notePushed(marks, { branch, number, creating: commit });
    // A runner that takes over has to know what is about to be pushed, even without this one's disk.
    await this.copies.save(copy.id);
    if (commit !== tip) await outbox.push(commit, branch, tip, access);
    await notePushed(marks, { branch, number, creating: undefined });
    // With the commits that were pushed in place of its own, the copy can merge what others add to them. Where the
    // mirror could not fetch them this fails, and the next push finds them among the twins.
    await this.copies.origins.follow(copy, opened, context.signal);
    await tryGit(context.shell, ['update-ref', '-m', 'pushed', 'HEAD', own, head], { writes: true });

    try {
      // The title and the description of one that is taken over stay its author's.
      const { url, number } = await (existing
        ? takenOver
          ? existing
          : forge.updatePull(existing, request)
        : forge.createPull({ ...request, base: into }, branch));
      const joined = commit === own ? '' : ` That has commits which this copy lacks: see origin/${branch}.`;
      return ok(`${existing ? 'Updated' : 'Opened'} ${url}, from ${branch}.${joined}`, {
        url,
        number,
        branch,
        commit,
        created: !existing,
      });
    } catch (error) {
      return failure(
        `${branch} was pushed, but its pull request was not ${existing ? 'updated' : 'opened'}. ${messageOf(error)}`,
      );
    }
  }
}
