import fs from 'node:fs';
import { join } from 'node:path';
import { Refusal, type Source, type SourceAccess, type WorkingCopy } from '@muster/contracts';
import { type Access, accessTo } from './access.ts';
import { hostGit } from './host-git.ts';
import { COMMIT_ID, Mirror } from './mirror.ts';

type GitSource = Extract<Source, { kind: 'git' }>;

const CHECK_MS = 20_000;

export const branchFor = (sessionId: string): string => `muster/${sessionId.slice(-8)}`;

export class GitSources {
  private readonly mirrors = new Map<string, Mirror>();

  constructor(
    private readonly folder: string,
    private readonly allowedHosts: readonly string[],
  ) {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  async check({ url, ref }: GitSource, how: SourceAccess): Promise<void> {
    using access = await this.access(url, how);
    const found = await hostGit(['ls-remote', '--', url, ref ?? 'HEAD'], { env: access.env, timeoutMs: CHECK_MS });
    // A commit is not listed, so only a fetch can tell whether it is there.
    if (ref && !found && !COMMIT_ID.test(ref))
      throw new Refusal('invalid_source', `source.ref: there is no branch or tag ${ref}.`);
  }

  /** Fetches, and clones from the mirror onto the session's own branch. Returns the commit that this starts from. */
  async clone({ url, ref }: GitSource, copy: WorkingCopy, folder: string): Promise<string | undefined> {
    const mirror = this.mirrors.get(copy.workspaceId) ?? new Mirror(join(this.folder, `${copy.workspaceId}.git`), url);
    this.mirrors.set(copy.workspaceId, mirror);
    using access = await this.access(url, copy);
    await mirror.update(access);
    const commit = await mirror.resolve(ref, access);
    await mirror.cloneTo(folder);
    await hostGit(['-C', folder, 'remote', 'set-url', '--', 'origin', url]);
    await hostGit([
      '-C',
      folder,
      '-c',
      'checkout.workers=0',
      'checkout',
      '--quiet',
      '--force',
      '-b',
      branchFor(copy.id),
      ...(commit ? [commit, '--'] : []),
    ]);
    return commit;
  }

  private access(url: string, { trusted, credential }: SourceAccess): Promise<Access> {
    return accessTo({ url, trusted, credential }, this.allowedHosts, join(this.folder, 'known_hosts'));
  }
}
