import { Refusal, refuseArchived, type User, type Workspace } from '@muster/contracts';
import { allRoles, choiceIn, type Db, type Policies, roleNamed } from '@muster/db';
import { TOOL_SPECS } from '@muster/features/lists/tools';
import { ownName } from '@muster/features/models/queries';
import type { ToolSources } from '@muster/features/permissions/gateway';
import { requireWorkspace } from '@muster/gateway-kit';
import type { AddressGuard } from '@muster/service-kit';
import { NewSchedule, type ScheduleChanges } from '../contract/schedules.ts';
import { scheduleToolsProblem } from '../rules/schedule-tools.ts';
import { readTiming } from '../rules/timing.ts';

/** Refuses now what would otherwise be found out by a run that nobody watches. */
export class ScheduleChecks {
  constructor(
    private readonly db: Db,
    private readonly policies: Policies,
    private readonly guard: AddressGuard,
    private readonly sources: ToolSources,
  ) {}

  async checkNew(user: User, schedule: NewSchedule): Promise<NewSchedule> {
    readTiming(schedule);
    return this.checkTask(user, schedule);
  }

  /** What a new schedule and a new trigger have in common. */
  async checkTask<Task extends Omit<NewSchedule, 'catchUp'>>(user: User, schedule: Task): Promise<Task> {
    const workspace = await requireWorkspace(this.db, user, schedule.workspaceId, 'write');
    refuseArchived(workspace);
    const off = schedule.tools.find((tool) => workspace.tools?.includes(tool) === false);
    const problem =
      scheduleToolsProblem(schedule.tools, TOOL_SPECS) ??
      (off && `${off} is not enabled in this workspace.`) ??
      (await this.missingTool(workspace, schedule.tools));
    if (problem) throw new Refusal('invalid_request', `tools: ${problem}`);
    return this.check(user, workspace, schedule);
  }

  private async missingTool(
    { id: workspaceId, source }: Workspace,
    tools: readonly string[],
  ): Promise<string | undefined> {
    const onForge = TOOL_SPECS.find(({ name, needsGit }) => needsGit && tools.includes(name));
    if (onForge && source.kind !== 'git') return `only a workspace from git has ${onForge.name}.`;
    for (const source of this.sources.entries) {
      const problem = await source.problemWith(workspaceId, tools);
      if (problem) return problem;
    }
    return undefined;
  }

  /** What a model has proposed in a session, with that session's model. */
  checkProposal(
    user: User,
    proposal: object,
    session: Pick<NewSchedule, 'workspaceId' | 'model'>,
  ): Promise<NewSchedule> {
    return this.checkNew(
      user,
      NewSchedule.parse({ ...proposal, workspaceId: session.workspaceId, model: session.model }),
    );
  }

  /** Gives the fields back with the prompt masked, as the text of any turn is. */
  async check<Fields extends Pick<ScheduleChanges, 'model' | 'role' | 'prompt' | 'delivery' | 'checks'>>(
    user: User,
    workspace: Workspace,
    fields: Fields,
  ): Promise<Fields> {
    const { model, prompt, delivery, checks = [] } = fields;
    if (fields.role) roleNamed(await this.policies.cached(allRoles), fields.role);
    if (model !== undefined) await ownName(this.db, await choiceIn(this.db, workspace), 'model', model ?? 'default');
    const problem = delivery?.url && user.role !== 'admin' && (await this.guard.resolve(new URL(delivery.url))).problem;
    if (problem) throw new Refusal('invalid_request', `delivery.url: ${problem}`);
    const masker = await this.policies.masker({ workspaceId: workspace.id, userId: user.id });
    // Masked, it would check something else.
    const withSecret = checks.findIndex((check) => Object.values(check).some((text) => masker.mask(text) !== text));
    if (withSecret >= 0)
      throw new Refusal(
        'invalid_request',
        `checks[${withSecret}]: it seems to hold a secret, which the model, the audit and notifications would show. Have a script in the workspace do this check.`,
      );
    return prompt ? { ...fields, prompt: masker.mask(prompt) } : fields;
  }
}
