import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { join } from 'node:path';
import {
  ENVIRONMENT_LIMITS,
  type PlacedCopy,
  Refusal,
  type SetupWay,
  type ToolOutput,
  toolOutput,
  USUAL_LOCKFILES,
} from '@muster/contracts';
import { type Command, ownerOf } from '@muster/sandbox';
import { capture, failure, ok, runCommand, type Shell, type ToolContext } from '@muster/tools';
import type { Copies } from '../copies.ts';
import { exists, lock, makeFolderFor, removeFolder, textOf, writeWhole } from '../folders.ts';
import { cacheFolder, environmentFolder } from './environments.ts';
import { hashLockfiles, RESTORE, SAVE, scrub } from './setup-scripts.ts';
import type { Toolchains } from './toolchains.ts';

const PACK_MS = 10 * 60_000;

export interface SetupRequest {
  copy: PlacedCopy;
  secrets?: Record<string, string> | undefined;
}

const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);

/** A setup that failed is not tried again in that copy, until a secret or whatever else it depends on changes. */
const failureMark = (key: string, { secrets = {} }: SetupRequest): string => `failed ${digestOf([key, secrets])}`;

async function must(shell: Shell, command: Command & { inEnvironment?: true }, what: string): Promise<string> {
  const { code, stdout, stderr } = await capture(shell, command, { timeoutMs: PACK_MS });
  if (code === 0) return stdout;
  throw new Refusal('conflict', `${what}: ${stderr.trim().slice(-500) || 'it was stopped'}`);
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

  async due(request: SetupRequest, shell: Shell): Promise<SetupWay | undefined> {
    const { copy } = request;
    const [key, mark] = [await this.keyOf(copy, shell), await this.copies.marks(copy.id).read('setup')];
    if (mark === key || mark === failureMark(key, request)) return undefined;
    if (!mark && (await exists(this.resultOf(copy, key)))) return 'stored';
    return (await this.copies.marks(copy.id).has('fresh')) ? 'fresh' : 'in_place';
  }

  async run(
    request: SetupRequest,
    { way, script }: { way: SetupWay; script: string },
    context: ToolContext,
  ): Promise<ToolOutput> {
    const [{ copy }, marks] = [request, this.copies.marks(request.copy.id)];
    const { problems } = await this.toolchains.provide(copy.settings.toolchains);
    if (problems.length) return failure(`The setup was not run. ${problems.join(' ')}`);
    const key = await this.keyOf(copy, context.shell);
    using _ = way === 'stored' ? undefined : await this.turnFor(copy, way === 'fresh' ? key : copy.id, context);
    if ((await marks.read('setup')) === key) return ok('It is set up already.');
    if (way !== 'in_place' && (await exists(this.resultOf(copy, key)))) return await this.restore(copy, key, context);
    if (way === 'stored' || (way === 'fresh' && !(await marks.has('fresh'))))
      return failure('The setup was not run, since the files changed just before. The next turn will run it.');

    const output = await this.runScript(request, script, context);
    if (output.status === 'cancelled') return output;
    if (output.status === 'ok' && way === 'fresh') await this.save(copy, key, context.shell);
    // It may have rewritten a lockfile, which must not make it due again.
    const after = await this.keyOf(copy, context.shell);
    await marks.write('setup', output.status === 'ok' ? after : failureMark(after, request));
    return output;
  }

  async reset(workspaceId: string): Promise<void> {
    const folder = await makeFolderFor(undefined, environmentFolder(this.dataDir, workspaceId));
    await writeWhole(join(folder, 'resets'), randomUUID());
    const trash = await makeFolderFor(undefined, join(folder, 'trash', randomUUID()));
    for (const path of [
      join(folder, 'results'),
      ...(['setup', 'sessions'] as const).map((of) => cacheFolder(this.dataDir, workspaceId, of)),
    ])
      await fs.rename(path, join(trash, randomUUID())).catch(() => {});
    removeFolder(join(folder, 'trash')).catch(() => {});
  }

  private async keyOf({ workspaceId, settings }: PlacedCopy, shell: Shell): Promise<string> {
    const { setup, toolchains, searchPath, variables, mirrors, lockfiles, submodules, lfs } = settings;
    const globs = lockfiles ?? USUAL_LOCKFILES;
    const hashes = globs.length ? (await capture(shell, { script: hashLockfiles(globs), readOnly: true })).stdout : '';
    const resets = await textOf(environmentFolder(this.dataDir, workspaceId, 'resets'));
    return digestOf([setup, toolchains, searchPath, variables, mirrors, submodules, lfs, hashes, resets]);
  }

  private resultOf({ workspaceId }: PlacedCopy, name = ''): string {
    return environmentFolder(this.dataDir, workspaceId, 'results', name);
  }

  private async turnFor({ workspaceId }: PlacedCopy, name: string, { show, signal }: ToolContext): Promise<Disposable> {
    const locks = await makeFolderFor(undefined, environmentFolder(this.dataDir, workspaceId, 'locks'));
    const slow = setTimeout(() => show('Waiting for the same setup in another session.\n'), 1000);
    return lock(join(locks, name), signal).finally(() => clearTimeout(slow));
  }

  private async runScript(
    { copy, secrets = {} }: SetupRequest,
    script: string,
    context: ToolContext,
  ): Promise<ToolOutput> {
    const options = { timeout_ms: copy.settings.setupSeconds * 1000 };
    const output = await runCommand(context, { script: `set -eo pipefail; ${script}` }, 'setup', options);
    const names = Object.keys(secrets);
    if (!names.length || (await this.copies.marks(copy.id).has('foreign'))) return output;
    // Also after a cancel, which would stop a command that is run the usual way.
    let said = '';
    const onOutput = (bytes: Buffer): void => {
      said = (said + bytes.toString()).slice(-2000);
    };
    const watch = { timeoutMs: PACK_MS, onOutput, signal: new AbortController().signal };
    const exit = await (await context.shell.start({ script: scrub(names), inEnvironment: true }, watch)).ended;
    if (exit.kind !== 'exited' || exit.code)
      return failure(`The setup's secrets could not be taken out of its files. ${said}`);
    return toolOutput(output.status, `${said}${output.model_text}`, output.structured_content);
  }

  private async restore(copy: PlacedCopy, key: string, { shell, show }: ToolContext): Promise<ToolOutput> {
    const host = this.resultOf(copy, key);
    show('Unpacking the result of an earlier setup.\n');
    await fs.utimes(host, new Date(), new Date());
    await must(
      shell,
      { script: RESTORE, mounts: [{ host, at: '/opt/muster/result', variable: 'RESULT' }] },
      'An earlier result could not be unpacked',
    );
    await this.copies.marks(copy.id).write('setup', key);
    return ok('It starts from the result of an earlier setup. Nothing was installed.');
  }

  private async save(copy: PlacedCopy, key: string, shell: Shell): Promise<void> {
    const owner = ownerOf((await this.copies.open(copy)).place.workspace);
    const draft = this.resultOf(copy, `${key}.draft`);
    const cache = (of: 'setup' | 'sessions'): Promise<string> =>
      makeFolderFor(owner, cacheFolder(this.dataDir, copy.workspaceId, of));
    await removeFolder(draft);
    const mounts = [
      {
        host: await makeFolderFor(owner, draft),
        at: '/opt/muster/result',
        variable: 'RESULT',
        writable: true as const,
      },
      { host: await cache('setup'), at: '/opt/muster/setup-cache', variable: 'SETUP_CACHE' },
      { host: await cache('sessions'), at: '/opt/muster/cache', variable: 'CACHE', writable: true as const },
    ];
    await must(shell, { script: SAVE, mounts }, "The setup's result could not be saved");
    await fs.rename(draft, this.resultOf(copy, key));

    const names = (await fs.readdir(this.resultOf(copy))).filter((name) => !name.endsWith('.draft'));
    const dated = await Promise.all(
      names.map(async (name) => ({ name, at: (await fs.stat(this.resultOf(copy, name))).mtimeMs })),
    );
    for (const { name } of dated.sort((a, b) => b.at - a.at).slice(ENVIRONMENT_LIMITS.keptResults))
      await removeFolder(this.resultOf(copy, name));
  }
}
