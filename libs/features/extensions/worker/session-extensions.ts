import type { FoundSkill, Outcome, ToolResult, ToolSpec } from '@muster/contracts';
import { messageOf } from '@muster/contracts';
import type { ActiveTurn, StartedCall } from '@muster/core';
import { isFirstStep, policyOf, type TurnContext } from '@muster/core';
import { isOwnAndPrivate } from '@muster/db';
import type { ClaimedSession } from '@muster/worker-kit';
import { withDbRetry } from '@muster/worker-kit';
import type { Owner } from '../contract/owners.ts';
import { SKILL_TOOL } from '../contract/skill-files.ts';
import type { Equipment, ExtensionPorts } from '../loop/ports.ts';
import { extensionsInUse } from '../queries/owners.ts';
import { skillContentOf, skillsInForce } from '../queries/skills.ts';
import { keyOf } from '../rules/read-skill.ts';
import { byPrecedence } from '../rules/standing.ts';
import type { Plugins } from './plugins/load.ts';
import { runPluginTool } from './plugins/tools.ts';
import type { KnownServers } from './servers.ts';
import { SessionServers } from './session-servers.ts';
import { installSkill } from './skill-files.ts';

/** What one claimed session's turns have beside the built-in tools. */
export class SessionExtensions implements ExtensionPorts {
  /** Undefined once a server's listing has changed. */
  private known: { turnId: string; equipment: Equipment } | undefined;
  private readonly servers: SessionServers;
  readonly pluginTools: readonly ToolSpec[];

  constructor(
    private readonly session: ClaimedSession,
    servers: KnownServers,
    private readonly plugins: Plugins,
  ) {
    const { services, runners, claim, halt } = session;
    this.pluginTools = Array.from(plugins.tools.values(), ({ spec }) => spec);
    this.servers = new SessionServers({ db: services.db, sealer: services.sealer, servers }, runners, claim, halt);
  }

  async equip(context: TurnContext): Promise<Equipment> {
    const { turn, cancel } = context;
    if (this.known?.turnId === turn.id) return this.known.equipment;
    const { services, claim, runners, halt } = this.session;
    const { hasServers, hasSkills, skillsAreOn } = await this.inUse();
    const owner = hasServers || hasSkills ? await this.ownerFor(turn) : undefined;
    if (owner && hasServers && isFirstStep(context))
      await this.servers.bringUpToDate(owner, turn, await policyOf(context), cancel);
    const servers = owner && hasServers ? await this.servers.listed(owner, turn) : [];

    const areSkillsOn = skillsAreOn && claim.copy.settings.skills;
    const stored =
      owner && hasSkills && areSkillsOn ? await withDbRetry(halt, () => skillsInForce(services.db, owner)) : [];
    const hasSkillTool = areSkillsOn && (turn.terms.tools?.includes(SKILL_TOOL) ?? true);
    const skills = hasSkillTool ? [...stored, ...this.plugins.skills.keys()] : null;
    const masker = stored.length ? await runners.masker() : undefined;
    this.known = { turnId: turn.id, equipment: { areSkillsOn, skills: masker?.maskAll(skills) ?? skills, servers } };
    return this.known.equipment;
  }

  async needsFiles(turn: ActiveTurn): Promise<boolean> {
    return (await this.inUse()).hasServers && this.servers.startsAnyInCopy(await this.ownerFor(turn), turn);
  }

  async runOnRunner(turn: ActiveTurn, call: StartedCall, cancel: AbortSignal): Promise<Outcome | 'lost'> {
    const owner = await this.ownerFor(turn);
    if (call.name === SKILL_TOOL) return this.loadSkill(owner, call, cancel);
    const outcome = await this.servers.run(owner, call, cancel);
    if (outcome !== 'lost' && outcome.mcp?.listing) this.known = undefined;
    return outcome;
  }

  runPluginTool({ userId }: ActiveTurn, call: StartedCall, cancel: AbortSignal): Promise<ToolResult> {
    const { claim, runners, halt } = this.session;
    const tool = this.plugins.tools.get(call.name);
    if (!tool) throw new Error(`No plugin has a tool named ${call.name}.`);
    const origin = { sessionId: claim.sessionId, workspaceId: claim.copy.workspaceId, userId };
    return runPluginTool(tool, call, { origin, runners }, AbortSignal.any([cancel, halt]));
  }

  private inUse(): ReturnType<typeof extensionsInUse> {
    const { services, halt } = this.session;
    return withDbRetry(halt, () => services.policies.cached(extensionsInUse));
  }

  /** As of now: a session can be shared in the middle of a turn. */
  private async ownerFor({ userId }: ActiveTurn): Promise<Owner> {
    const { services, claim, halt } = this.session;
    const isOwn = await withDbRetry(halt, () => isOwnAndPrivate(services.db, claim.sessionId, userId));
    return { workspaceId: claim.copy.workspaceId, userId: isOwn ? userId : null };
  }

  /** The runner knows only those in the workspace's files and the built-in ones, which give way to all others. */
  private async loadSkill(owner: Owner, call: StartedCall, cancel: AbortSignal): Promise<Outcome | 'lost'> {
    const {
      services: { db, saved },
      claim,
      runners,
      halt,
    } = this.session;
    const { skills } = this.plugins;
    const isWanted = ({ name }: FoundSkill): boolean => keyOf(name) === keyOf(String(call.arguments.name));
    const content = await withDbRetry(halt, async () => {
      const skill = byPrecedence([...(await skillsInForce(db, owner)), ...skills.keys()]).find(isWanted);
      return skill?.id ? skillContentOf(db, skill.id) : skill && skills.get(skill);
    });
    const installed =
      content &&
      (await withDbRetry(AbortSignal.any([cancel, halt]), () => installSkill(saved, claim.sessionId, content)).catch(
        (error) => ({ error }),
      ));
    if (typeof installed !== 'object') return runners.run(call, cancel, { skillFolder: installed });
    return { result: { status: 'error', text: `The skill's files could not be saved: ${messageOf(installed.error)}` } };
  }
}
