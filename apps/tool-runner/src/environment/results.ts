import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { join } from 'node:path';
import { ENVIRONMENT_LIMITS } from '@muster/contracts';
import type { Account } from '@muster/sandbox';
import type { Shell } from '@muster/tools';
import { exists, makeFolderFor, removeFolder, textOf, writeWhole } from '../folders.ts';
import { cacheFolder, environmentFolder } from './environments.ts';
import { must } from './must.ts';

const GIT = 'git -c core.fsmonitor=false';
const OTHERS = `${GIT} ls-files -z --others --directory`;
const RESULT = { at: '/opt/muster/result', variable: 'RESULT' };

const SAVE = `set -eo pipefail
  cat >"$RESULT/exclude"
  { ${OTHERS}; ${GIT} submodule --quiet foreach --recursive '${OTHERS} | sed -z "s|^|$displaypath/|"'; } |
    tar --create --file "$RESULT/files.tar" --null --verbatim-files-from --files-from -
  tar --create --file "$RESULT/home.tar" --directory "$HOME" .
  cp -Rn --reflink=auto --no-dereference --preserve=mode,timestamps "$SETUP_CACHE/." "$CACHE" || true`;

const RESTORE = `set -e
  tar --extract --skip-old-files --file "$RESULT/files.tar"
  tar --extract --skip-old-files --file "$RESULT/home.tar" --directory "$HOME"
  mkdir -p .git/info; cat "$RESULT/exclude" >>.git/info/exclude`;

/** What one workspace's setup has added to a clone and its home folder, by the key that it ran for. */
export class Results {
  constructor(
    private readonly dataDir: string,
    private readonly workspaceId: string,
  ) {}

  has(key: string): Promise<boolean> {
    return exists(this.at('results', key));
  }

  /** It changes with each reset. */
  epoch(): Promise<string> {
    return textOf(this.at('resets'));
  }

  async restore(key: string, shell: Shell): Promise<void> {
    const host = this.at('results', key);
    await fs.utimes(host, new Date(), new Date());
    await must(shell, { script: RESTORE, mounts: [{ host, ...RESULT }] }, 'An earlier result could not be unpacked');
  }

  async save(key: string, shell: Shell, owner: Account | undefined, excluded: string): Promise<void> {
    const draft = this.at('results', `${key}.draft`);
    const cache = (of: 'setup' | 'sessions'): Promise<string> =>
      makeFolderFor(owner, cacheFolder(this.dataDir, this.workspaceId, of));
    await removeFolder(draft);
    const mounts = [
      { host: await makeFolderFor(owner, draft), ...RESULT, writable: true as const },
      { host: await cache('setup'), at: '/opt/muster/setup-cache', variable: 'SETUP_CACHE' },
      { host: await cache('sessions'), at: '/opt/muster/cache', variable: 'CACHE', writable: true as const },
    ];
    await must(shell, { script: SAVE, mounts }, "The setup's result could not be saved", excluded);
    await fs.rename(draft, this.at('results', key));
    await this.removeOldest();
  }

  async reset(): Promise<void> {
    const trash = await makeFolderFor(undefined, this.at('trash', randomUUID()));
    await writeWhole(this.at('resets'), randomUUID());
    const caches = (['setup', 'sessions'] as const).map((of) => cacheFolder(this.dataDir, this.workspaceId, of));
    for (const path of [this.at('results'), ...caches])
      await fs.rename(path, join(trash, randomUUID())).catch(() => {});
    removeFolder(this.at('trash')).catch(() => {});
  }

  private at(...names: string[]): string {
    return environmentFolder(this.dataDir, this.workspaceId, ...names);
  }

  private async removeOldest(): Promise<void> {
    const paths = (await fs.readdir(this.at('results')))
      .filter((name) => !name.endsWith('.draft'))
      .map((name) => this.at('results', name));
    const dated = await Promise.all(paths.map(async (path) => ({ path, usedAt: (await fs.stat(path)).mtimeMs })));
    for (const { path } of dated.sort((a, b) => b.usedAt - a.usedAt).slice(ENVIRONMENT_LIMITS.keptResults))
      await removeFolder(path);
  }
}
