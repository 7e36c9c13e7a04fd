import type { Envelopes } from '@muster/bus';
import { type FoundSkill, NO_INTENT, Refusal, runnerRpc, type User, type Workspace } from '@muster/contracts';
import { type Db, getSettings, isOwnAndPrivate, type Policies } from '@muster/db';
import { requireScope } from '@muster/features/permissions/gateway';
import { copyToLookAt } from '@muster/features/sessions/queries';
import type { Call, ScheduleAccess, WorkingCopies } from '@muster/gateway-kit';
import { policyFor } from '@muster/policy';
import { SKILL_TOOL } from '../contract/skill-files.ts';
import type { SkillCheck, skillRoutes } from '../contract/skills.ts';
import { withheldFromSkills } from '../loop/withheld.ts';
import { skillsInForce } from '../queries/skills.ts';
import { BUILT_IN_SKILLS } from '../rules/built-in.ts';
import { standingOf } from '../rules/standing.ts';
import { askForPlugins } from './plugins.ts';

const NO_COPY =
  "The workspace's own skill folders were not looked at: a repository is fetched for a session, and you have none here yet.";

export class SkillCheckService {
  constructor(
    private readonly db: Db,
    private readonly policies: Policies,
    private readonly envelopes: Envelopes,
    private readonly copies: WorkingCopies,
    private readonly schedules: ScheduleAccess,
  ) {}

  async check({ user, workspace, query: { sessionId } }: Call<typeof skillRoutes.checkSkills>): Promise<SkillCheck> {
    const { skills, off, notes } = await this.find(user, workspace, sessionId);
    const items = standingOf(skills)
      .map((skill) => ({ ...skill, problem: skill.problem ?? off }))
      .map((skill) => ({ ...skill, inPrompt: !skill.problem }));
    return (await this.policies.masker({ workspaceId: workspace.id, userId: user.id })).maskAll({ items, notes });
  }

  /** From every source. `off` says why none of them can be loaded, and `notes` what could not be looked at. */
  async find(
    user: User,
    workspace: Workspace,
    sessionId: string | undefined,
  ): Promise<{ skills: FoundSkill[]; off: string | undefined; notes: string[] }> {
    const db = this.db;
    const workspaceId = workspace.id;
    const userId = user.id;
    const { view } = await requireScope(db, this.schedules, user, { workspaceId, sessionId }, 'read');
    const copy = view ?? (await copyToLookAt(db, workspaceId, userId));
    const policy = policyFor(await this.policies.of(workspaceId, true), {
      sessionId,
      userId,
      mode: 'ask',
      intent: NO_INTENT,
    });
    const withheld = withheldFromSkills(policy);

    const notes = copy ? [] : [NO_COPY];
    const missed = (what: string) => (error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      notes.push(`${what} could not be looked at. ${error.message}`);
    };
    const [plugins, briefing] = await Promise.all([
      askForPlugins(this.envelopes).catch(missed("Plugins' skills")),
      copy &&
        this.copies
          .poll(copy, runnerRpc.brief, (placed) => ({ copy: placed, withheld }))
          .catch(missed('The skill folders')),
    ]);
    const isShared = sessionId !== undefined && !(await isOwnAndPrivate(db, sessionId, userId));
    const stored = (await skillsInForce(db, { workspaceId, userId })).map(
      (skill): FoundSkill =>
        isShared && skill.source === 'personal'
          ? { ...skill, problem: 'Your own skills are for your private sessions.' }
          : skill,
    );
    const builtIn = BUILT_IN_SKILLS.map(({ body: _, ...skill }) => skill);
    const off = [
      !(await getSettings(db)).skills && 'The team has switched skills off.',
      !workspace.skills && 'This workspace has switched skills off.',
      workspace.tools?.includes(SKILL_TOOL) === false && `${SKILL_TOOL} is not among this workspace's tools.`,
    ].find(Boolean);
    const skills = [...stored, ...(plugins?.skills ?? []), ...(briefing?.reply.skills ?? []), ...builtIn];
    return { skills, off: off || undefined, notes };
  }
}
