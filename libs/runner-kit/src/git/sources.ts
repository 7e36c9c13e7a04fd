import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { messageOf, Refusal, type Source, type SourceAccess, type WorkingCopy } from '@muster/contracts';
import { addressOf, installationToken } from '@muster/forges';
import { GuardedFetch } from '@muster/mcp';
import type { Mount } from '@muster/sandbox';
import type { AddressGuard } from '@muster/service-kit';
import { removeFolder } from '../folders.ts';
import { type Access, accessTo, type Remote, type SignedInRemote } from './access.ts';
import { submoduleUrl } from './addresses.ts';
import { hostGit } from './host-git.ts';
import { fillInLfs } from './lfs.ts';
import { COMMIT_ID, Mirror, noDefaultBranch } from './mirror.ts';
import { type Submodule, submodulesOf } from './submodules.ts';

type GitSource = Extract<Source, { kind: 'git' }>;

const CHECK_MS = 20_000;
const DOWNLOAD_MS = 10 * 60_000;
const MOST_SUBMODULES = 100;

export const branchFor = (sessionId: string): string => `muster/${sessionId.slice(-8)}`;

/** Where commands see the mirrors. A clone reaches them by a path relative to its folder, which has a link of this name beside it. */
const MIRRORS = 'mirrors';

/** The sandbox's git otherwise goes by size and whole seconds, and would miss one file moved over another of the same size. */
const EXACT_STAT = ['core.checkStat=default', 'core.trustctime=true'];

const urlOf = ({ source }: WorkingCopy): string => (source.kind === 'git' ? source.url : '');

export class GitSources {
  private readonly mirrors = new Map<string, Mirror>();

  constructor(
    readonly folder: string,
    private readonly guard: AddressGuard,
    private readonly limitBytes: number,
    private readonly isSandboxed: boolean,
    private readonly onFetched?: (mirror: string, commit?: string) => Promise<void>,
  ) {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  async check({ url, ref }: GitSource, how: SourceAccess): Promise<void> {
    using access = await this.access({ ...how, url });
    const found = await hostGit(['ls-remote', '--', url, ref ?? 'HEAD'], { env: access.env, timeoutMs: CHECK_MS });
    // A commit is not listed, so only a fetch can tell whether it is there.
    if (ref && !found && !COMMIT_ID.test(ref))
      throw new Refusal('invalid_source', `source.ref: there is no branch or tag ${ref}.`);
    if (ref || found) return;
    const heads = await hostGit(['ls-remote', '--heads', '--', url], { env: access.env, timeoutMs: CHECK_MS });
    const branches = heads.split('\n').flatMap((line) => line.split('\trefs/heads/')[1] ?? []);
    if (branches.length > 1) throw noDefaultBranch(branches);
  }

  /** Fetches the source. Returns the commit that a session is to begin at, and whether that is on no branch or tag. */
  async fetch(copy: WorkingCopy): Promise<{ commit: string | undefined; isForeign: boolean }> {
    const mirror = this.mirrorOf(copy);
    const ref = copy.source.kind === 'git' ? copy.source.ref : undefined;
    using access = await this.access({ ...copy, url: mirror.url });
    await mirror.update(access);
    const commit = await mirror.resolve(ref, access);
    return { commit, isForeign: Boolean(ref && commit && !(await mirror.isOnBranchOrTag(commit))) };
  }

  /** Brings the mirror up to date. Returns a stamp of its branches and tags. */
  async refresh(copy: WorkingCopy): Promise<string> {
    using access = await this.access({ ...copy, url: urlOf(copy) });
    return await this.mirrorOf(copy).refresh(access);
  }

  /** Whether git alone gives a clone all its files at this commit. */
  async isPlain(copy: WorkingCopy, commit: string): Promise<boolean> {
    return !commit || !(await this.mirrorOf(copy).namesOtherSources(commit));
  }

  /** Clones from the mirror, on no branch. Returns whether the commit is plain. */
  async clone(copy: WorkingCopy, folder: string, commit: string): Promise<boolean> {
    await this.checkOut(this.mirrorOf(copy), folder, folder, commit);
    const isPlain = await this.isPlain(copy, commit);
    if (!isPlain)
      await this.complete(copy, await this.signedIn({ ...copy, url: urlOf(copy) }), folder, {
        room: MOST_SUBMODULES,
        top: folder,
      });
    return isPlain;
  }

  /** For a plain clone that no command has had. Its index was made in the sandbox, where files have another owner. */
  async moveTo(folder: string, commit: string): Promise<void> {
    const place = [`--git-dir=${folder}/.git`, `--work-tree=${folder}`, '-c', 'core.checkStat=minimal'];
    await hostGit([...place, 'checkout', '--quiet', '--force', '--detach', commit]);
  }

  /** Puts a clone that no command has had on a new branch, with the source's other branches as they are now. */
  async startBranch(copy: WorkingCopy, folder: string, branch: string, commit: string): Promise<void> {
    const mirror = this.mirrorOf(copy);
    const own = fs
      .globSync('refs/heads/**', { cwd: join(folder, '.git'), withFileTypes: true })
      .filter((one) => one.isFile());
    const local = own.map(({ parentPath, name }) => relative(join(folder, '.git'), join(parentPath, name)));
    await mirror.updateRefs(folder, [
      ...local.map((ref) => `+${ref}:${ref}`),
      ...(commit ? [`+${commit}:refs/heads/${branch}`] : []),
    ]);
    await hostGit([`--git-dir=${folder}/.git`, 'symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  }

  /** Makes the link by which a clone in `folder/files` finds the mirrors outside the sandbox. */
  linkMirrors(folder: string): void {
    const link = join(folder, MIRRORS);
    if (!fs.lstatSync(link, { throwIfNoEntry: false })) fs.symlinkSync(relative(folder, this.folder), link);
  }

  /** What a workspace's clones borrow and fetch from, read-only for the sandbox. It has only what came from the source. */
  mountsFor(workspaceId: string): Mount[] {
    const names = [`${workspaceId}.git`, `${workspaceId}.modules`].filter((name) =>
      fs.existsSync(join(this.folder, name)),
    );
    for (const name of names) fs.chmodSync(join(this.folder, name), 0o755);
    return names.map((name) => ({ host: join(this.folder, name), at: `/${MIRRORS}/${name}` }));
  }

  /** The mirror, from a clone's own folder. */
  pathFromClone({ workspaceId }: WorkingCopy): string {
    return `../${MIRRORS}/${workspaceId}.git`;
  }

  mirrorOf(copy: WorkingCopy): Mirror {
    return this.mirror(copy.workspaceId, urlOf(copy));
  }

  /** Removes a workspace's mirror, with those of its submodules and its LFS files. */
  async discard(workspaceId: string): Promise<void> {
    for (const name of this.mirrors.keys()) if (name.startsWith(workspaceId)) this.mirrors.delete(name);
    for (const name of fs.globSync(`${workspaceId}.*`, { cwd: this.folder }))
      await removeFolder(join(this.folder, name));
  }

  private mirror(name: string, url: string): Mirror {
    const path = join(this.folder, `${name}.git`);
    const mirror = this.mirrors.get(name) ?? new Mirror(path, url, this.onFetched?.bind(undefined, path));
    this.mirrors.set(name, mirror);
    return mirror;
  }

  async access(remote: Remote): Promise<Access> {
    return accessTo(await this.signedIn(remote), this.guard, join(this.folder, 'known_hosts'));
  }

  private async signedIn(remote: Remote): Promise<SignedInRemote> {
    const { url, trusted, credential, settings = {} } = remote;
    if (!credential || !('appId' in credential)) return { url, trusted, credential };
    if (!addressOf(url)?.isHttp)
      throw new Refusal('invalid_source', 'gitCredential: a GitHub App is for an https address.');
    using http = this.http(remote, CHECK_MS);
    const token = await installationToken({ source: url, settings, credential, fetch: http.fetch });
    return { url, trusted, credential: { token } };
  }

  /** For what a source's host offers beside git. */
  http({ url, trusted }: Remote, limitMs: number, maxBytes?: number): GuardedFetch {
    return new GuardedFetch(this.guard, trusted ? addressOf(url)?.hostname : undefined, limitMs, maxBytes);
  }

  private async checkOut(mirror: Mirror, folder: string, top: string, commit: string): Promise<void> {
    const objects = join(MIRRORS, relative(this.folder, mirror.path), 'objects');
    const nearby = relative(join(folder, '.git/objects'), join(top, '..', objects));
    // A submodule may be moved to another depth.
    await mirror.cloneTo(
      folder,
      folder !== top && this.isSandboxed ? [nearby, `/${objects}`] : [nearby],
      folder === top ? EXACT_STAT : [],
    );
    await hostGit(['-C', folder, 'remote', 'set-url', '--', 'origin', mirror.url]);
    if (commit)
      await hostGit(['-C', folder, '-c', 'checkout.workers=0', 'checkout', '--quiet', '--force', '--detach', commit]);
  }

  private async complete(
    copy: WorkingCopy,
    remote: SignedInRemote,
    folder: string,
    submodules: { room: number; top: string },
  ): Promise<void> {
    if (copy.settings.lfs) {
      using http = this.http(remote, DOWNLOAD_MS, this.limitBytes);
      await fillInLfs(folder, {
        remote,
        http,
        store: join(this.folder, `${copy.workspaceId}.lfs`),
        limitBytes: this.limitBytes,
      });
    }
    for (const submodule of copy.settings.submodules ? await submodulesOf(folder) : []) {
      if (!submodules.room--) throw new Refusal('invalid_source', `It has more than ${MOST_SUBMODULES} submodules.`);
      const own = await this.addSubmodule(copy, remote, folder, submodule, submodules.top).catch((error) => {
        const why = messageOf(error).replace(/^(source\.url|ref): |\.$/g, '');
        throw new Refusal(
          'invalid_source',
          `The submodule ${submodule.path} could not be fetched: ${why}. The setting submodules leaves them out.`,
        );
      });
      await this.complete(copy, own, join(folder, submodule.path), submodules);
    }
  }

  /** Whoever wrote the repository chose its address, so one on another host gets no credential and no trust. */
  private async addSubmodule(
    { workspaceId }: WorkingCopy,
    parent: SignedInRemote,
    folder: string,
    { name, path, commit, url: given }: Submodule,
    top: string,
  ): Promise<SignedInRemote> {
    const { url, isBeside } = submoduleUrl(parent.url, given);
    const remote = isBeside ? { ...parent, url } : { url, trusted: false };
    const mirror = this.mirror(
      `${workspaceId}.modules/${createHash('sha256').update(url).digest('hex').slice(0, 16)}`,
      url,
    );
    if (fs.realpathSync(join(folder, path)) !== join(fs.realpathSync(folder), path))
      throw new Error('its path leads through a link');
    if (!(await mirror.has(commit))) {
      using access = await this.access(remote);
      await mirror.update(access);
      await mirror.resolve(commit, access);
    }
    await this.checkOut(mirror, join(folder, path), top, commit);
    await hostGit(['-C', folder, 'config', '--', `submodule.${name}.url`, url]);
    return remote;
  }
}
