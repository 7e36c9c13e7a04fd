import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { messageOf, Refusal, type Source, type SourceAccess, type WorkingCopy } from '@muster/contracts';
import { GuardedFetch } from '@muster/mcp';
import { AddressGuard } from '@muster/service-kit';
import type { Marks } from '../marks.ts';
import { type Access, accessTo, type Remote } from './access.ts';
import { addressOf, submoduleUrl } from './addresses.ts';
import { hostGit } from './host-git.ts';
import { fillInLfs } from './lfs.ts';
import { COMMIT_ID, Mirror } from './mirror.ts';
import { type Submodule, submodulesOf } from './submodules.ts';

type GitSource = Extract<Source, { kind: 'git' }>;

const CHECK_MS = 20_000;
const DOWNLOAD_MS = 10 * 60_000;
const MOST_SUBMODULES = 100;

export const branchFor = (sessionId: string): string => `muster/${sessionId.slice(-8)}`;

async function checkOut(mirror: Mirror, folder: string, what: string[]): Promise<void> {
  await mirror.cloneTo(folder);
  await hostGit(['-C', folder, 'remote', 'set-url', '--', 'origin', mirror.url]);
  await hostGit(['-C', folder, '-c', 'checkout.workers=0', 'checkout', '--quiet', '--force', ...what]);
}

export class GitSources {
  private readonly mirrors = new Map<string, Mirror>();

  constructor(
    readonly folder: string,
    private readonly allowedHosts: readonly string[],
    private readonly limitBytes: number,
  ) {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  async check({ url, ref }: GitSource, how: SourceAccess): Promise<void> {
    using access = await this.access({ ...how, url });
    const found = await hostGit(['ls-remote', '--', url, ref ?? 'HEAD'], { env: access.env, timeoutMs: CHECK_MS });
    // A commit is not listed, so only a fetch can tell whether it is there.
    if (ref && !found && !COMMIT_ID.test(ref))
      throw new Refusal('invalid_source', `source.ref: there is no branch or tag ${ref}.`);
  }

  /** Fetches, and clones from the mirror onto the session's own branch. */
  async clone({ url, ref }: GitSource, copy: WorkingCopy, folder: string, marks: Marks): Promise<void> {
    const [mirror, remote] = [this.mirror(copy.workspaceId, url), { ...copy, url }];
    using access = await this.access(remote);
    await mirror.update(access);
    const commit = await mirror.resolve(ref, access);
    await checkOut(mirror, folder, ['-b', branchFor(copy.id), ...(commit ? [commit, '--'] : [])]);
    if (!commit) return;
    await this.complete(copy, remote, folder, { room: MOST_SUBMODULES });
    await marks.write('base', commit);
    await marks.write(ref && !(await mirror.isOnBranchOrTag(commit)) ? 'foreign' : 'fresh');
  }

  mirror(name: string, url: string): Mirror {
    const mirror = this.mirrors.get(name) ?? new Mirror(join(this.folder, `${name}.git`), url);
    this.mirrors.set(name, mirror);
    return mirror;
  }

  access(remote: Remote): Promise<Access> {
    return accessTo(remote, this.allowedHosts, join(this.folder, 'known_hosts'));
  }

  /** For what a source's host offers beside git. */
  http({ url, trusted }: Remote, limitMs: number, maxBytes?: number): GuardedFetch {
    return new GuardedFetch(
      new AddressGuard(this.allowedHosts),
      trusted ? addressOf(url)?.hostname : undefined,
      limitMs,
      maxBytes,
    );
  }

  private async complete(
    copy: WorkingCopy,
    remote: Remote,
    folder: string,
    submodules: { room: number },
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
      const own = await this.addSubmodule(copy, remote, folder, submodule).catch((error) => {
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
    parent: Remote,
    folder: string,
    { name, path, commit, url: given }: Submodule,
  ): Promise<Remote> {
    const { url, isBeside } = submoduleUrl(parent.url, given);
    const remote = isBeside ? { ...parent, url } : { url, trusted: false };
    const mirror = this.mirror(`${workspaceId}-${createHash('sha256').update(url).digest('hex').slice(0, 16)}`, url);
    if (fs.realpathSync(join(folder, path)) !== join(fs.realpathSync(folder), path))
      throw new Error('its path leads through a link');
    using access = await this.access(remote);
    await mirror.update(access);
    await mirror.resolve(commit, access);
    await checkOut(mirror, join(folder, path), ['--detach', commit]);
    await hostGit(['-C', folder, 'config', '--', `submodule.${name}.url`, url]);
    return remote;
  }
}
