import { randomUUIDv7 } from 'node:crypto';
import { extname } from 'node:path';
import { messageOf, tierOf } from '@muster/contracts';
import { isInsideGit, isSecretFile, type Permitted, type Policy, refusalOfChange } from '@muster/policy';
import type { ApplyOptions, CopyFiles, SavedFiles } from '@muster/workspace';
import { type AgentCall, REPORTED_CALL } from '../contract/values.ts';
import { outsidePermissionSpec } from '../tools/spec.ts';
import type { OwnWork } from './acp/host.ts';
import type { Prompt } from './acp/prompt.ts';
import type { DraftView } from './draft-view.ts';

const NAMED_PATHS = 20;
const REFRESH_MS = 1000;
export const DISCARDED = 'These changes were discarded, and any others were made:';

/** Whoever may read the session may read its saved files, so a secret file is not kept. */
export const keeperOf =
  (saved: SavedFiles): ApplyOptions['keep'] =>
  async (path, content) =>
    isSecretFile(path) ? undefined : saved.save('discarded', `${randomUUIDv7()}${extname(path)}`, content);

/** Git writes its index even when it only looks, and its other files are told as one. */
export function discardedLines(refused: ReadonlyMap<string, string>): string[] {
  const told = [...refused]
    .filter(([path]) => !(isInsideGit(path) && path.endsWith('/index')))
    .map(([path, why]) => [path.replace(/(^|\/)\.git\/.*/s, '$1.git'), why] as const);
  const lines = [...new Map(told)].map(([path, why]) => `- ${path}: ${why}`);
  const more = lines.length - NAMED_PATHS;
  return [...lines.slice(0, NAMED_PATHS), ...(more > 0 ? [`- And ${more} more.`] : [])];
}

/** Lets an outside agent's own writes into the working copy, as far as the gate allows them. */
export class OwnChanges implements OwnWork {
  private current: { prompt: Prompt; policy: Policy; isImported(path: string): boolean } | undefined;
  /** By the agent's ids of its calls. */
  private readonly permitted = new Map<string, Permitted>();
  private readonly denied = new Set<string>();
  private last: Promise<void> = Promise.resolve();
  private untold: string[] = [];

  constructor(
    readonly view: DraftView,
    private readonly files: CopyFiles,
    private readonly saved: SavedFiles,
    private readonly findImported: () => Promise<(path: string) => boolean>,
  ) {}

  /** `work` gets what the agent has not been told yet. What it writes between two prompts waits for the next. */
  async during<Result>(prompt: Prompt, policy: Policy, work: (news: string) => Promise<Result>): Promise<Result> {
    this.current = { prompt, policy, isImported: await this.findImported() };
    await this.inTurn(() => this.land('discard'));
    const untold = this.untold.splice(0);
    // Others' changes to the copy are to show. A refresh that fails is reported by the next landing.
    // A refresh that fails is tried again at the next tick.
    using _refreshing = setInterval(() => prompt.isWaiting || this.view.drafts.refresh().catch(() => {}), REFRESH_MS);
    try {
      return await work(untold.length ? `[Muster] ${[DISCARDED, ...untold].join('\n')}\n\n` : '');
    } finally {
      await this.inTurn(async () => {
        await this.land('discard').finally(() => {
          this.current = undefined;
          this.permitted.clear();
          this.denied.clear();
        });
      });
    }
  }

  /** While a call is under way, what may not land could be a file that it is about to rename. */
  settle(): Promise<void> {
    return this.inTurn(() => this.land(this.permitted.size ? 'wait' : 'discard'));
  }

  decided(toolCallId: string, asked: AgentCall['arguments'], isAllowed: boolean): Promise<void> {
    const args = outsidePermissionSpec.arguments.safeParse(asked).data;
    if (!args || tierOf(outsidePermissionSpec, args) === 'read') return Promise.resolve();
    return this.inTurn(async () => {
      const targets = await Array.fromAsync(args.command ? [] : (args.paths ?? []), (path) =>
        args.kind === 'delete' ? this.files.inspectEntry(path) : this.files.inspect(path),
      );
      const paths = targets.flatMap(({ resolved }) => resolved ?? []);
      for (const path of paths) this.denied[isAllowed ? 'delete' : 'add'](path);
      if (!isAllowed) return;
      // What it wrote before it was allowed to must not land with this.
      await this.land('discard');
      this.permitted.set(toolCallId, { paths, commands: args.command ? [args.command] : [] });
    });
  }

  ended(toolCallId: string): Promise<void> {
    return this.inTurn(async () => {
      const hasOthers = this.permitted.keys().some((id) => id !== toolCallId);
      await this.land(hasOthers ? 'wait' : 'discard').finally(() => this.permitted.delete(toolCallId));
    });
  }

  handedOver(command: string): Promise<void> {
    return this.inTurn(async () => {
      for (const [id, { commands }] of this.permitted) if (commands.includes(command)) this.permitted.delete(id);
    });
  }

  close(): Promise<void> {
    return this.inTurn(async () => {
      await this.land('discard').finally(() => {
        this.current = undefined;
        return this.view.close();
      });
    });
  }

  /** It never rejects. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    this.last = this.last
      .then(work)
      .catch((error) => this.report('error', `Some of its changes may not have been made. ${messageOf(error)}`));
    return this.last;
  }

  private async land(others: 'discard' | 'wait'): Promise<void> {
    if (!this.current) return;
    const { policy, isImported } = this.current;
    const all = [...this.permitted.values()];
    const permitted = { paths: all.flatMap(({ paths }) => paths), commands: all.flatMap(({ commands }) => commands) };
    const refused = await this.view.drafts.applyChanges({
      objection: (change) =>
        this.denied.has(change.path)
          ? 'It was refused.'
          : refusalOfChange({ ...change, imported: isImported(change.path) || undefined }, policy, permitted)?.reason,
      others,
      keep: keeperOf(this.saved),
    });
    const named = discardedLines(refused);
    if (!named.length) return;
    this.untold = [...this.untold, ...named].slice(-NAMED_PATHS);
    this.report('denied', [DISCARDED, ...named].join('\n'));
  }

  private report(status: 'denied' | 'error', text: string): void {
    this.current?.prompt.report({
      id: randomUUIDv7(),
      name: REPORTED_CALL,
      arguments: { title: 'Change files by itself', kind: 'edit' },
      result: { status, text: text.toWellFormed() },
    });
  }
}
