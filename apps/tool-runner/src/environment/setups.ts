import { createHash } from 'node:crypto';
import { join } from 'node:path';
import {
  type PlacedCopy,
  quoted,
  type SetupWay,
  type ToolOutput,
  toolOutput,
  USUAL_LOCKFILES,
} from '@muster/contracts';
import { ownerOf } from '@muster/sandbox';
import { capture, failure, ok, runCommand, type Shell, type ToolContext } from '@muster/tools';
import type { Copies } from '../copies.ts';
import { lock, makeFolderFor } from '../folders.ts';
import { partly } from '../marks.ts';
import { environmentFolder } from './environments.ts';
import { exclude, productsSince, removeProducts, strays } from './products.ts';
import { Results } from './results.ts';
import { scrub } from './scrub.ts';
import type { Toolchains } from './toolchains.ts';

/** A file's time may be a little behind the clock. */
const CLOCK_SLACK_MS = 20;

export interface SetupRequest {
  copy: PlacedCopy;
  secrets?: Record<string, string> | undefined;
}

const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);

/** A setup that failed is not tried again in that copy, until a secret or whatever else it depends on changes. */
const failureMark = (key: string, { secrets = {} }: SetupRequest): string => `failed ${digestOf([key, secrets])}`;

function hashing(globs: readonly string[]): string {
  const options = [...globs, '!.git', '!node_modules', '!.venv'].flatMap((glob) => ['--glob', glob]);
  return `rg --files --null --hidden --no-require-git --sort=path ${quoted(...options)} . | xargs -0r sha256sum`;
}

/**
 * Runs a workspace's setup once for each state of its lockfiles. Only a clone that nobody has changed gives a result
 * that other sessions start from.
 */
export class Setups {
  constructor(
    private readonly dataDir: string,
    private readonly copies: Copies,
    private readonly toolchains: Toolchains,
  ) {}

  resultsOf({ workspaceId }: Pick<PlacedCopy, 'workspaceId'>): Results {
    return new Results(this.dataDir, workspaceId);
  }

  async due(request: SetupRequest, shell: Shell): Promise<SetupWay | undefined> {
    const [{ copy }, marks] = [request, this.copies.marks(request.copy.id)];
    const [key, mark] = [await this.keyOf(copy, shell), await marks.read('setup')];
    if (mark === key || mark === failureMark(key, request)) return undefined;
    // A result goes beside what is there, so it must not meet another's files.
    if ((!mark || mark === partly(key)) && (await this.resultsOf(copy).has(key))) return 'stored';
    return (await marks.has('fresh')) ? 'fresh' : 'in_place';
  }

  async run(
    request: SetupRequest,
    { way, script }: { way: SetupWay; script: string },
    context: ToolContext,
  ): Promise<ToolOutput> {
    const [{ copy }, { shell }] = [request, context];
    const [marks, results] = [this.copies.marks(copy.id), this.resultsOf(copy)];
    const { problems } = await this.toolchains.provide(copy.settings.toolchains);
    if (problems.length) return failure(`The setup was not run. ${problems.join(' ')}`);
    using _copy = await this.turnFor(copy, copy.id, context);
    const now = await this.due(request, shell);
    if (!now) return ok('It has just been run for these files.');
    // The gate has judged it as what it was.
    if (now === 'in_place' && way !== now)
      return failure('The setup was not run, since the files changed just before. The next turn will run it.');
    if (now === 'fresh' && (await marks.read('setup'))) await removeProducts(shell);

    const key = await this.keyOf(copy, shell);
    using _key = now === 'fresh' ? await this.turnFor(copy, key, context) : undefined;
    await marks.write('setup', partly(key));
    const isStored = now !== 'in_place' && (await results.has(key));
    if (isStored) await results.restore(key, shell);
    const output = isStored
      ? ok('It starts from the result of an earlier setup. Nothing was installed.')
      : await this.install(request, script, key, context);
    // It may have written a lockfile, which must not make it due again.
    const after = output.status === 'cancelled' ? undefined : await this.keyOf(copy, shell);
    if (after) await marks.write('setup', output.status === 'ok' ? after : failureMark(after, request));
    return output;
  }

  private async install(
    { copy, secrets = {} }: SetupRequest,
    script: string,
    key: string,
    context: ToolContext,
  ): Promise<ToolOutput> {
    const [{ shell }, marks, since] = [context, this.copies.marks(copy.id), Date.now() - CLOCK_SLACK_MS];
    const before = copy.source.kind === 'git' ? await strays(shell) : undefined;
    const output = await runCommand(context, { script: `set -eo pipefail; ${script}` }, 'setup', {
      timeout_ms: copy.settings.setupSeconds * 1000,
    });
    const hadSecrets = Object.keys(secrets).length > 0 && !(await marks.has('foreign'));
    const scrubbed = hadSecrets ? await scrub(shell, secrets, since) : '';
    if (before && output.status !== 'cancelled') {
      const products = await productsSince(shell, before);
      await exclude(shell, products);
      if (output.status === 'ok' && (await marks.has('fresh')))
        await this.resultsOf(copy).save(key, shell, ownerOf((await this.copies.open(copy)).place.workspace), products);
    }
    return toolOutput(output.status, scrubbed + output.model_text, output.structured_content);
  }

  private async keyOf(copy: PlacedCopy, shell: Shell): Promise<string> {
    const { setup, toolchains, searchPath, variables, mirrors, lockfiles, submodules, lfs } = copy.settings;
    const globs = lockfiles ?? USUAL_LOCKFILES;
    const hashes = globs.length ? (await capture(shell, { script: hashing(globs), readOnly: true })).stdout : '';
    return digestOf([
      setup,
      toolchains,
      searchPath,
      variables,
      mirrors,
      submodules,
      lfs,
      hashes,
      await this.resultsOf(copy).epoch(),
    ]);
  }

  private async turnFor({ workspaceId }: PlacedCopy, name: string, { show, signal }: ToolContext): Promise<Disposable> {
    const locks = await makeFolderFor(undefined, environmentFolder(this.dataDir, workspaceId, 'locks'));
    const slow = setTimeout(() => show('Waiting for the same setup in another session.\n'), 1000);
    return lock(join(locks, name), signal).finally(() => clearTimeout(slow));
  }
}
