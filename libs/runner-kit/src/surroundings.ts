import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { GitState, RequestOf, runnerRpc, Surroundings } from '@muster/contracts';
import { SYSTEM_PATH } from '@muster/sandbox';
import { statusOf } from '@muster/tools';
import { GitRepository, HiddenPaths } from '@muster/workspace';
import type { Executor } from './calls/executor.ts';
import type { Copies } from './copies/copies.ts';
import type { OpenCopy } from './copies/open-copy.ts';
import { isClone } from './copies/stored-copy.ts';
import { branchFor } from './git/sources.ts';

type Request = RequestOf<typeof runnerRpc.brief> & { sessionId: string };

const PROGRAMS = ['python3', 'go', 'cargo', 'java', 'ruby', 'php', 'gcc'];
const HEAD_BYTES = 1000;
const BRANCH_CHARS = 80;
const FIRST_CHANGES = 8;
/** About 10,000 files, whose status takes git some 50 ms. */
const INDEX_BYTES = 2 ** 20;
const STATUS_MS = 1000;
const RETRY_MS = 60_000;
const PROGRAMS_FRESH_MS = 60_000;
const STATUS_OPTIONS = ['--untracked-files=normal', '--ignore-submodules=dirty', '--no-ahead-behind'];
const NO_CHANGES = { count: 0, first: [] };

const isInstalled = (name: string): boolean => SYSTEM_PATH.split(':').some((folder) => existsSync(`${folder}/${name}`));

/** A name is the repository's text, and must not pass for the note's own. */
const quotedIfOdd = (path: string): string => (/^[\w./@+-]+$/.test(path) ? path : JSON.stringify(path));

/** Finds what a model is told of where it is. It makes no working copy, and its cost has a bound. */
export class SurroundingsReader {
  /** For a copy whose status has taken too long: when to try again. */
  private readonly slowUntil = new WeakMap<OpenCopy, number>();
  private installed = { programs: ['node'], until: 0 };

  constructor(
    private readonly copies: Copies,
    private readonly executor: Executor,
  ) {}

  async read(request: Request): Promise<Surroundings> {
    // A damaged repository is for the model to find, and no reason to fail its turn.
    const git = await this.gitState(request).catch(() => undefined);
    if (Date.now() > this.installed.until)
      this.installed = { programs: ['node', ...PROGRAMS.filter(isInstalled)], until: Date.now() + PROGRAMS_FRESH_MS };
    return { git, programs: this.installed.programs };
  }

  private async gitState(request: Request): Promise<GitState | undefined> {
    const { copy } = request;
    const stored = this.copies.services.stores.of(copy);
    const isNew = isClone(copy) && !stored.blueprint && (!stored.isOnDisk || (await stored.marks.has('fresh')));
    if (isNew) return { branch: branchFor(copy.id), changes: NO_CHANGES };
    if (copy.source.kind !== 'folder' && !stored.isOnDisk) return undefined;

    const opened = await this.copies.open(copy);
    const repository = GitRepository.at(opened.files, '.');
    const head = (await repository?.read('HEAD', HEAD_BYTES))?.toString();
    if (!repository || !head) return undefined;
    const branch = /^ref: refs\/heads\/(\S+)/.exec(head)?.[1]?.slice(0, BRANCH_CHARS).toWellFormed() ?? null;
    const isSlow = Date.now() < (this.slowUntil.get(opened) ?? 0);
    if (isSlow || (await repository.indexBytes()) > INDEX_BYTES) return { branch };
    const changes = await Promise.race([
      this.changes(request, opened),
      sleep(STATUS_MS, 'late' as const, { ref: false }),
    ]);
    if (changes !== 'late') return { branch, changes };
    this.slowUntil.set(opened, Date.now() + RETRY_MS);
    return { branch };
  }

  private async changes({ copy, sessionId, withheld }: Request, { files }: OpenCopy): Promise<GitState['changes']> {
    const { entries } = await statusOf(await this.executor.internalShell(copy, sessionId), [], STATUS_OPTIONS);
    const hidden = new HiddenPaths(files, copy.settings, withheld && { ...withheld, except: [] });
    const visible: string[] = [];
    for (const { code, path } of entries)
      if (!(await hidden.find(path.replace(/\/$/, ''), path.endsWith('/'))))
        visible.push(`${code.trim()} ${quotedIfOdd(path)}`);
    // Without the rules, it is not known which names the model may see.
    return { count: visible.length, first: withheld ? visible.slice(0, FIRST_CHANGES) : [] };
  }
}
