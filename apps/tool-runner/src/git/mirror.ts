import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { Refusal } from '@muster/contracts';
import { exists } from '../folders.ts';
import type { Access } from './access.ts';
import { hostGit } from './host-git.ts';

export const COMMIT_ID = /^[0-9a-f]{7,64}$/;
const REFSPECS = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];
// One pack is copied faster than loose objects, and clearing up must end before the lock is given back.
const FETCH = [
  '-c',
  'fetch.unpackLimit=1',
  '-c',
  'gc.autoDetach=false',
  '-c',
  'maintenance.autoDetach=false',
  'fetch',
  '--quiet',
  '--update-shallow',
];

/** One workspace's bare copy of its source, from which its sessions are cloned. */
export class Mirror {
  private running: Promise<unknown> = Promise.resolve();
  private next: Promise<void> | undefined;

  constructor(
    readonly path: string,
    readonly url: string,
  ) {}

  /** Sessions that ask together share a fetch, but never one that began before they asked. */
  update(access: Access): Promise<void> {
    this.next ??= this.running.then(() => {
      this.next = undefined;
      return this.fetch(access);
    });
    this.running = this.next.catch(() => {});
    return this.next;
  }

  /** The commit to start from. Undefined for a repository that has none yet. */
  async resolve(ref: string | undefined, access: Access): Promise<string | undefined> {
    const find = (): Promise<string | undefined> =>
      this.git(['rev-parse', '--verify', '--quiet', `${ref ?? 'HEAD'}^{commit}`]).catch(() => undefined);
    if (!ref) return find();
    // These are not among the branches and tags: a pull request's ref, and a commit that only such a ref leads to.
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

  defaultBranch(): Promise<string | undefined> {
    return this.git(['symbolic-ref', '--quiet', 'HEAD']).then(
      (ref) => ref.replace('refs/heads/', ''),
      () => undefined,
    );
  }

  /** Without hard links, through which a session could change the mirror. */
  async cloneTo(folder: string): Promise<void> {
    await hostGit(['clone', '--quiet', '--no-hardlinks', '--no-checkout', '--', this.path, folder], {
      lock: { path: `${this.path}.lock`, mode: '--shared' },
    });
  }

  private async fetch(access: Access): Promise<void> {
    if (!(await exists(this.path))) return this.create(access);
    const [head] = await Promise.all([
      hostGit(['ls-remote', '--symref', '--', this.url, 'HEAD'], access),
      this.git([...FETCH, '--prune', '--', this.url, ...REFSPECS], access),
    ]);
    const [, branch, commit] = /^(?:ref: (\S+)|([0-9a-f]+))\tHEAD$/m.exec(head) ?? [];
    if (branch && (await this.git(['symbolic-ref', '--quiet', 'HEAD']).catch(() => '')) !== branch)
      await this.git(['symbolic-ref', 'HEAD', branch], {});
    if (commit)
      await this.git([...FETCH, '--', this.url, 'HEAD'], access).then(() =>
        this.git(['update-ref', '--no-deref', 'HEAD', commit], {}),
      );
  }

  private async create(access: Access): Promise<void> {
    const draft = `${this.path}.draft-${randomUUID()}`;
    try {
      await hostGit(['clone', '--quiet', '--bare', '--no-local', '--template=', '--', this.url, draft], access);
      // If another runner was first, its mirror is as good.
      await fs.rename(draft, this.path).catch(() => fs.stat(this.path));
    } finally {
      await fs.rm(draft, { recursive: true, force: true });
    }
  }

  /** With `changing`, it has the mirror to itself. */
  private git(args: string[], changing?: Partial<Access>): Promise<string> {
    const lock = changing && ({ path: `${this.path}.lock`, mode: '--exclusive' } as const);
    return hostGit([`--git-dir=${this.path}`, ...args], { env: changing?.env, lock });
  }
}
