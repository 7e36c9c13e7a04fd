import { NO_INTENT, type Page, SlashCommand, type User, type Workspace } from '@muster/contracts';
import type { Db, Policies, SessionView } from '@muster/db';
import { requireScope } from '@muster/features/permissions/gateway';
import type { CommandSource, CommandSources } from '@muster/gateway-kit';
import { type Call, maskScopeOf, requireWorkspace, type ScheduleAccess } from '@muster/gateway-kit';
import { type Policy, policyFor } from '@muster/policy';
import { commandKey, typedCommand } from '@muster/prompts';
import type { slashCommandRoutes } from '../contract/index.ts';
import { BUILT_IN_COMMANDS, isReserved } from '../rules/built-in.ts';

export class SlashCommandsService {
  constructor(
    private readonly db: Db,
    private readonly policies: Policies,
    private readonly schedules: ScheduleAccess,
    private readonly sources: CommandSources,
  ) {}

  async list({
    user,
    workspace,
    query,
  }: Call<typeof slashCommandRoutes.listSlashCommands>): Promise<Page<SlashCommand>> {
    const workspaceId = workspace.id;
    const { view } = await requireScope(this.db, this.schedules, user, { ...query, workspaceId }, 'read');
    const scope = { user, workspace, view, policy: await this.policyOf(user, workspace, view), isReserved };
    const found = (await Promise.all(this.inOrder.map((source) => source.list(scope)))).flat();
    const own = view?.session.agent ? [] : BUILT_IN_COMMANDS;
    const byName = Map.groupBy([...own, ...found.filter(({ name }) => !isReserved(name))], ({ name }) =>
      commandKey(name),
    );
    const items = [...byName.values()].flatMap((named) => named.slice(0, 1));
    const masker = await this.policies.masker(
      view ? maskScopeOf(view, user) : { workspaceId, userId: user.id, copyId: workspaceId },
    );
    return { items: masker.maskAll(items), nextCursor: null };
  }

  /** Undefined for a text that begins with no command, or with one of Muster's own. */
  async expand(user: User, view: SessionView, text: string): Promise<string | undefined> {
    const typed = typedCommand(text);
    if (!typed || isReserved(typed.name)) return undefined;
    const workspace = await requireWorkspace(this.db, user, view.session.workspaceId, 'read');
    const scope = { user, workspace, view, policy: await this.policyOf(user, workspace, view), isReserved };
    for (const source of this.inOrder) {
      const expanded = await source.expand(scope, typed);
      if (expanded === undefined) continue;
      // An outside agent would take the text for a command of its own.
      return view.session.agent && typedCommand(expanded) ? `This is the text of a command:\n\n${expanded}` : expanded;
    }
    return undefined;
  }

  private get inOrder(): CommandSource[] {
    const { options } = SlashCommand.shape.source;
    return this.sources.entries.toSorted((a, b) => options.indexOf(a.kind) - options.indexOf(b.kind));
  }

  private async policyOf(user: User, workspace: Workspace, view: SessionView | undefined): Promise<Policy> {
    return policyFor(await this.policies.of(workspace.id, true), {
      sessionId: view?.session.id,
      ancestors: view?.ancestors ?? undefined,
      userId: user.id,
      mode: view?.session.mode ?? workspace.defaultMode,
      intent: NO_INTENT,
    });
  }
}
