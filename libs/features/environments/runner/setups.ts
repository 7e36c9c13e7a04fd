import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { type CallInCopy, type PlacedCopy, quoted, type ToolOutput, toolOutput } from '@muster/contracts';
import type { CallHandler, Copies, RunnerCall } from '@muster/runner-kit';
import { environmentFolder, foldersFor, lock, makeFolderFor, partly } from '@muster/runner-kit';
import { capture, failure, handler, ok, runCommand, type Shell, type ToolContext } from '@muster/tools';
import { LRUCache } from 'lru-cache';
import { type SetupWay, USUAL_LOCKFILES } from '../contract/values.ts';
import { setUpSpec } from '../tools/spec.ts';
import { exclude, productsSince, removeProducts, strays } from './products.ts';
import { scrub } from './scrub.ts';
import { SetupResults } from './setup-results.ts';
import type { Toolchains } from './toolchains.ts';

/** A file's time may be a little behind the clock. */
const CLOCK_SLACK_MS = 20;

export interface SetupRequest {
  copy: PlacedCopy;
  secrets?: Record<string, string> | undefined;
}

const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);

/** A setup that failed is not tried again in that copy, until a secret, a host or whatever else it depends on changes. */
const failureMark = (key: string, { copy, secrets = {} }: SetupRequest): string =>
  `failed ${digestOf([key, secrets, copy.settings.allowedHosts])}`;

/** Whether other sessions start from what this setup installs. */
const isForEveryone = ({ copy, arguments: args }: CallInCopy): boolean =>
  copy.id === copy.workspaceId || args.way !== 'in_place';

function hashing(globs: readonly string[]): string {
  const options = [...globs, '!.git', '!node_modules', '!.venv'].flatMap((glob) => ['--glob', glob]);
  return `rg --files --null --hidden --no-require-git --sort=path ${quoted(...options)} . | xargs -0r sha256sum`;
}

/**
 * Runs a workspace's setup once for each state of its lockfiles. Only a clone that nobody has changed gives a result
 * that other sessions start from.
 */
export class Setups {
  /** The lockfiles' hashes, by a snapshot and their globs. Finding them takes a walk of the whole copy. */
  private readonly hashes = new LRUCache<string, string>({
    maxSize: 2 ** 22,
    sizeCalculation: (text, key) => text.length + key.length,
  });

  constructor(
    private readonly dataDir: string,
    private readonly copies: Copies,
    private readonly toolchains: Toolchains,
  ) {}

  resultsOf({ workspaceId }: Pick<PlacedCopy, 'workspaceId'>, signal?: AbortSignal): SetupResults {
    return new SetupResults(this.copies.services, workspaceId, signal);
  }

  async due(request: SetupRequest, shell: Shell): Promise<SetupWay | undefined> {
    const { copy } = request;
    const marks = this.copies.marks(copy.id);
    const key = await this.keyOf(copy, shell);
    const mark = await marks.read('setup');
    if (mark === key || mark === failureMark(key, request)) return undefined;
    // A result goes beside what is there, so it must not meet another's files.
    if ((!mark || mark === partly(key)) && (await this.resultsOf(copy).find(key))) return 'stored';
    return (await marks.has('fresh')) ? 'fresh' : 'in_place';
  }

  handlerFor(call: RunnerCall): CallHandler {
    return {
      ...handler(setUpSpec, (args, context) => this.run(call, args, context)),
      tracksItself: true,
      remountsCopy: true,
      keepsCopyFresh: call.arguments.way !== 'in_place',
      writesSharedFolders: isForEveryone(call),
    };
  }

  private async run(
    request: SetupRequest & CallInCopy,
    { way, script }: { way: SetupWay; script: string },
    context: ToolContext,
  ): Promise<ToolOutput> {
    const { copy } = request;
    const { shell } = context;
    const marks = this.copies.marks(copy.id);
    const results = this.resultsOf(copy, context.signal);
    const { problems } = await this.toolchains.provide(copy.settings.toolchains);
    if (problems.length) return failure(`The setup was not run. ${problems.join(' ')}`);
    using _copy = await this.lockFor(copy, copy.id, context);
    const now = await this.due(request, shell);
    if (!now) return ok('It has just been run for these files.');
    // The gate has judged it as what it was.
    if (now === 'in_place' && way !== now)
      return failure('The setup was not run, since the files changed just before. The next turn will run it.');
    if (now === 'fresh' && (await marks.read('setup')))
      await context.tracker.trackSetup(context.turn, true, () => removeProducts(shell));

    const key = await this.keyOf(copy, shell);
    using _key = now === 'fresh' ? await this.lockFor(copy, key, context) : undefined;
    await marks.write('setup', partly(key));
    const stored = now === 'in_place' ? undefined : await results.find(key);
    if (!stored) return await this.install(request, script, key, context);
    const isFresh = await marks.has('fresh');
    await results.use(key, stored);
    await this.copies.addResult(copy, stored, () =>
      stored.exclude ? exclude(shell, stored.exclude) : Promise.resolve(),
    );
    await marks.write('setup', isFresh ? stored.keyAfter : await this.keyOf(copy, shell));
    return ok('It starts from the result of an earlier setup. Nothing was installed.');
  }

  private async install(
    request: SetupRequest & CallInCopy,
    script: string,
    key: string,
    context: ToolContext,
  ): Promise<ToolOutput> {
    const { copy, secrets = {} } = request;
    const { shell, tracker, turn } = context;
    const marks = this.copies.marks(copy.id);
    const { output, products } = await tracker.trackSetup(turn, await marks.has('fresh'), async () => {
      const since = Date.now() - CLOCK_SLACK_MS;
      const before = copy.source.kind === 'git' ? await strays(shell) : undefined;
      const ran = await runCommand(context, { script: `set -eo pipefail; ${script}` }, 'setup', {
        timeout_ms: copy.settings.setupSeconds * 1000,
      });
      const hadSecrets = Object.keys(secrets).length > 0 && !(await marks.has('foreign'));
      const scrubbed = hadSecrets ? await scrub(shell, secrets, since) : '';
      const folders = foldersFor(request, await this.copies.open(copy), isForEveryone(request));
      await this.resultsOf(copy).noteRun(folders, since);
      const lines = before && ran.status !== 'cancelled' ? await productsSince(shell, before) : undefined;
      if (lines) await exclude(shell, lines);
      return { output: toolOutput(ran.status, scrubbed + ran.model_text, ran.structured_content), products: lines };
    });
    if (output.status === 'cancelled') return output;
    // It may have written a lockfile, which must not make it due again.
    const keyAfter = await this.keyOf(copy, shell);
    if (output.status === 'ok' && products !== undefined && (await marks.has('fresh')))
      await this.resultsOf(copy, context.signal).save(key, await this.copies.open(copy), {
        exclude: products,
        keyAfter,
      });
    await marks.write('setup', output.status === 'ok' ? keyAfter : failureMark(keyAfter, request));
    return output;
  }

  private async keyOf(copy: PlacedCopy, shell: Shell): Promise<string> {
    const { setup, toolchains, searchPath, variables, mirrors, lockfiles, submodules, lfs } = copy.settings;
    const hashes = await this.hashesOf(copy, shell, lockfiles ?? USUAL_LOCKFILES);
    const epoch = await this.resultsOf(copy).epoch();
    return digestOf([setup, toolchains, searchPath, variables, mirrors, submodules, lfs, hashes, epoch]);
  }

  private async hashesOf(copy: PlacedCopy, shell: Shell, globs: readonly string[]): Promise<string> {
    if (!globs.length) return '';
    const { tracker, stored } = await this.copies.open(copy);
    const isAsItBegan = (await stored.marks.has('fresh')) && !(await stored.marks.has('setup'));
    const tree = isAsItBegan ? stored.origin.base : tracker.current;
    const key = tree && JSON.stringify([tree, globs]);
    const hashes =
      (key && this.hashes.get(key)) ?? (await capture(shell, { script: hashing(globs), readOnly: true })).stdout;
    if (key && (isAsItBegan || tracker.current === tree)) this.hashes.set(key, hashes);
    return hashes;
  }

  private async lockFor({ workspaceId }: PlacedCopy, name: string, { show, signal }: ToolContext): Promise<Disposable> {
    const locks = await makeFolderFor(undefined, environmentFolder(this.dataDir, workspaceId, 'locks'));
    const slow = setTimeout(() => show('Waiting for the same setup in another session.\n'), 1000);
    return lock(join(locks, name), signal).finally(() => clearTimeout(slow));
  }
}
