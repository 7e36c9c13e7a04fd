import { execFile } from 'node:child_process';
import { hash, randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Refusal } from '@muster/contracts';
import pLimit from 'p-limit';
import { exists } from '../folders.ts';
import type { Access } from './access.ts';
import { type HostGitOptions, hostGit } from './host-git.ts';

export const COMMIT_ID = /^[0-9a-f]{7,64}$/;
const LIST_MS = 30_000;
const REFSPECS = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];
// One pack is copied faster than loose objects, and clearing up must end before the lock is given back.
const FETCH = [
  '-c',
  'fetch.unpackLimit=1',
  '-c',
  'gc.autoDetach=false',
  '-c',
  'maintenance.autoDetach=false',
  // Clones borrow its objects, also those of a branch that has been deleted or rewritten since.
  '-c',
  'gc.pruneExpire=never',
  'fetch',
  '--quiet',
  '--update-shallow',
];

export const noDefaultBranch = (branches: readonly string[]): Refusal =>
  new Refusal(
    'invalid_source',
    `source.ref: the repository's HEAD names a branch that it does not have. Name one of ${branches.slice(0, 10).join(', ')}.`,
  );

/** One workspace's bare copy of its source, from which its sessions are cloned. */
export class Mirror {
  private readonly oneAtATime = pLimit(1);
  private next: Promise<void> | undefined;
  private isReadable = false;

  constructor(
    readonly path: string,
    readonly url: string,
    /** Hears of each fetch, and of each commit that a session is to begin at. */
    private readonly onFetched?: (commit?: string) => Promise<void>,
  ) {}

  /** Sessions that ask together share a fetch, but never one that began before they asked. */
  update(access: Access): Promise<void> {
    this.next ??= this.oneAtATime(async () => {
      this.next = undefined;
      await this.fetch(access);
      await this.onFetched?.();
    });
    return this.next;
  }

  /** Fetches only if a branch or a tag has moved, so a silent server keeps no lock. Returns a stamp of them all. */
  async refresh(access: Access): Promise<string> {
    const list = (url: string, options?: HostGitOptions): Promise<string> =>
      hostGit(['ls-remote', '--heads', '--tags', '--refs', '--sort=refname', '--', url], options);
    const [theirs, ours] = await Promise.all([
      list(this.url, { env: access.env, timeoutMs: LIST_MS }),
      list(this.path).catch(() => undefined),
    ]);
    if (theirs !== ours) await this.update(access);
    await this.makeReadable();
    return hash('sha256', theirs);
  }

  /** The commit to start from. Undefined for a repository that has none yet. */
  async resolve(ref: string | undefined, access: Access): Promise<string | undefined> {
    const commit = await this.find(ref, access);
    await this.onFetched?.(commit);
    return commit;
  }

  private async find(ref: string | undefined, access: Access): Promise<string | undefined> {
    const find = (): Promise<string | undefined> =>
      this.git(['rev-parse', '--verify', '--quiet', `${ref ?? 'HEAD'}^{commit}`]).catch(() => undefined);
    if (!ref) return (await find()) ?? this.onlyBranch();
    // These are not among the branches and tags: a pull request's ref, and a commit that only such a ref leads to.
    // If fetching one fails, it is not found, and the refusal below says so.
    const isElsewhere = /^refs\/(?!heads\/|tags\/)/.test(ref) || (COMMIT_ID.test(ref) && !(await find()));
    if (isElsewhere)
      await this.git([...FETCH, '--', this.url, COMMIT_ID.test(ref) ? ref : `+${ref}:${ref}`], access).catch(() => {});
    const commit = await find();
    if (commit) return commit;
    throw new Refusal('invalid_source', `ref: the repository has no branch, tag or commit ${ref}.`);
  }

  /** Whether only those who may push to the source could have written it. */
  async isOnBranchOrTag(commit: string): Promise<boolean> {
    return (await this.git(['for-each-ref', '--count=1', '--contains', commit, 'refs/heads', 'refs/tags'])) !== '';
  }

  tipOf(branch: string): Promise<string | undefined> {
    return this.git(['show-ref', '--verify', '--hash', `refs/heads/${branch}`]).catch(() => undefined);
  }

  /** The branch that a ref names, if it names one. */
  async branchOrDefault(ref: string | undefined): Promise<string | undefined> {
    const branch = ref?.replace(/^refs\/heads\//, '');
    return branch && (await this.tipOf(branch)) ? branch : this.defaultBranch();
  }

  /** A branch's commits that `commit` does not have, newest first. None if the mirror lacks either. */
  async commitsSince(commit: string, branch: string): Promise<string[]> {
    const listed = await this.git(['rev-list', '--topo-order', `${commit}..refs/heads/${branch}`, '--']).catch(
      () => '',
    );
    return listed.split('\n').filter(Boolean);
  }

  isWithin(ancestor: string, commit: string): Promise<boolean> {
    return this.succeeds(['merge-base', '--is-ancestor', ancestor, commit]);
  }

  has(commit: string): Promise<boolean> {
    return this.succeeds(['cat-file', '-e', `${commit}^{commit}`]);
  }

  /** Whether a commit has submodules or LFS files. */
  namesOtherSources(commit: string): Promise<boolean> {
    return this.succeeds([
      'grep',
      '-q',
      '-e',
      'filter=lfs',
      '-e',
      '\\[submodule',
      commit,
      '--',
      '.gitmodules',
      '*.gitattributes',
    ]);
  }

  async submodulePaths(commit: string): Promise<string[]> {
    const args = ['config', '--null', '--no-includes', '--blob', `${commit}:.gitmodules`, '--get-regexp', '\\.path$'];
    // Git fails where there is no such file, or no such key.
    const listed = await this.git(args).catch(() => '');
    return listed.split('\0').flatMap((entry) => entry.split('\n')[1] ?? []);
  }

  defaultBranch(): Promise<string | undefined> {
    return this.git(['symbolic-ref', '--quiet', 'HEAD']).then(
      (ref) => ref.replace('refs/heads/', ''),
      () => undefined,
    );
  }

  /** The clone borrows the mirror's objects. `alternates` are the paths by which it is to find them. */
  async cloneTo(folder: string, alternates: readonly string[], config: readonly string[]): Promise<void> {
    await this.makeReadable();
    await hostGit(
      [
        'clone',
        '--quiet',
        '--shared',
        '--no-checkout',
        ...config.map((one) => `--config=${one}`),
        '--',
        this.path,
        folder,
      ],
      {
        lock: this.sharedLock,
      },
    );
    // From a shallow repository git copies the objects all the same.
    for await (const pack of fs.glob('.git/objects/pack/*', { cwd: folder })) await fs.rm(join(folder, pack));
    await fs.writeFile(join(folder, '.git/objects/info/alternates'), `${alternates.join('\n')}\n`);
  }

  /** Gives a clone the branches and tags as they are now, and these refs too. */
  async updateRefs(folder: string, more: readonly string[]): Promise<void> {
    const options = [
      '--quiet',
      '--prune',
      '--no-auto-gc',
      '--no-write-fetch-head',
      '--update-head-ok',
      '--update-shallow',
      '--no-recurse-submodules',
    ];
    const refspecs = ['+refs/heads/*:refs/remotes/origin/*', '+refs/tags/*:refs/tags/*', ...more];
    await hostGit([`--git-dir=${folder}/.git`, 'fetch', ...options, '--', this.path, ...refspecs], {
      lock: this.sharedLock,
    });
  }

  private get sharedLock(): HostGitOptions['lock'] {
    return { path: `${this.path}.lock`, mode: '--shared' };
  }

  private async fetch(access: Access): Promise<void> {
    if (!(await exists(this.path))) return this.create(access);
    const [head] = await Promise.all([
      hostGit(['ls-remote', '--symref', '--', this.url, 'HEAD'], access),
      this.git([...FETCH, '--prune', '--', this.url, ...REFSPECS], access),
    ]);
    const [, branch, commit] = /^(?:ref: (\S+)|([0-9a-f]+))\tHEAD$/m.exec(head) ?? [];
    if (
      branch &&
      (await this.tipOf(branch.replace('refs/heads/', ''))) &&
      (await this.git(['symbolic-ref', '--quiet', 'HEAD']).catch(() => '')) !== branch
    )
      await this.git(['symbolic-ref', 'HEAD', branch], {});
    if (commit)
      await this.git([...FETCH, '--', this.url, 'HEAD'], access).then(() =>
        this.git(['update-ref', '--no-deref', 'HEAD', commit], {}),
      );
  }

  private async create(access: Access): Promise<void> {
    const draft = `${this.path}.draft-${randomUUID()}`;
    try {
      await fs.mkdir(dirname(this.path), { recursive: true });
      await hostGit(['clone', '--quiet', '--bare', '--no-local', '--template=', '--', this.url, draft], access);
      // If another runner was first, its mirror is as good.
      await fs.rename(draft, this.path).catch(() => fs.stat(this.path));
    } finally {
      await fs.rm(draft, { recursive: true, force: true });
    }
  }

  /** For a source whose HEAD names a branch that it does not have. */
  private async onlyBranch(): Promise<string | undefined> {
    const branches = (
      await this.git(['for-each-ref', '--count=10', '--format=%(refname:lstrip=2)', 'refs/heads'])
    ).split('\n');
    const [first, second] = branches;
    if (!first) return undefined;
    if (second) throw noDefaultBranch(branches);
    await this.git(['symbolic-ref', 'HEAD', `refs/heads/${first}`], {});
    return this.tipOf(first);
  }

  /** Commands may run as another user than the runner, whatever its umask. */
  private async makeReadable(): Promise<void> {
    if (!this.isReadable && (await this.git(['config', '--default=', 'core.sharedRepository'])) !== '0644') {
      await promisify(execFile)('chmod', ['-R', 'a+rX', this.path]);
      await this.git(['config', 'core.sharedRepository', '0644'], {});
    }
    this.isReadable = true;
  }

  private succeeds(args: string[]): Promise<boolean> {
    return this.git(args).then(
      () => true,
      () => false,
    );
  }

  /** With `changing`, it has the mirror to itself. */
  private git(args: string[], changing?: Partial<Access>): Promise<string> {
    const lock = changing && ({ path: `${this.path}.lock`, mode: '--exclusive' } as const);
    return hostGit([`--git-dir=${this.path}`, ...args], { env: changing?.env, lock });
  }
}
