import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { bashParser } from '@muster/bash';
import {
  type Explanation,
  type GateRule,
  hostPathOf,
  type Intent,
  JUDGED_COMMAND_CHARS,
  NO_INTENT,
  Refusal,
  type Replay,
  type ruleRoutes,
  runnerRpc,
  type ToolCallRow,
  type ToolSpec,
} from '@muster/contracts';

import { byNameAlone, type Examiner, examine, judgedUnder, readCall, repairCall, seenIn } from '@muster/core';
import { allRoles, type Db, type Policies, pagedLog, roleNamed, type SessionView } from '@muster/db';
import { TOOL_SPECS } from '@muster/features/lists/tools';
import type { Call, ScheduleAccess, WorkingCopies } from '@muster/gateway-kit';
import {
  type Action,
  alwaysAllowRulesFor,
  inferIntent,
  judge,
  judgeEach,
  policyFor,
  readCommandLine,
  roleTermsOf,
} from '@muster/policy';
import { listToolCalls } from '../queries/tool-calls.ts';
import type { ToolSources } from './hooks.ts';
import { requireScope, ruleFrom } from './rule-checks.ts';

const REPLAYED = 10_000;
const LISTED = 100;

async function actionOf({ tool, judged }: ToolCallRow): Promise<Action> {
  const { tier, command, targets, group, host, confined } = judged;
  const line = command === undefined ? undefined : readCommandLine(command, await bashParser());
  if (command?.length === JUDGED_COMMAND_CHARS) line?.opaque.push('only its start is kept');
  const standsFor = TOOL_SPECS.find(({ name }) => name === tool)?.standsFor;
  return { tool, standsFor, group, tier, targets, line, host, isConfinable: confined };
}

/** Asks the gate, as a turn would, and does nothing with the answer. */
export class DryRunService {
  constructor(
    private readonly db: Db,
    private readonly policies: Policies,
    private readonly copies: WorkingCopies,
    private readonly schedules: ScheduleAccess,
    private readonly sources: ToolSources,
  ) {}

  async explain({ user, body }: Call<typeof ruleRoutes.explainCall>): Promise<Explanation> {
    const { workspace, view, schedule } = await requireScope(this.db, this.schedules, user, body, 'read');
    const specs = await this.specsFor(body.tool);
    const call = repairCall(specs, { id: randomUUID(), name: body.tool, arguments: body.arguments });
    const read = readCall(specs, call);
    if ('problem' in read) throw new Refusal('invalid_request', read.problem);

    const intent = inferIntent((!schedule && body.text) || '');
    const mode = schedule ? 'ask' : (body.mode ?? view?.session.mode ?? workspace.defaultMode);
    const policy = policyFor(await this.policies.of(workspace.id, true), {
      sessionId: view?.session.id,
      userId: user.id,
      mode,
      intent,
      schedule,
      ancestors: view?.ancestors ?? undefined,
      role: roleTermsOf(roleNamed(await this.policies.cached(allRoles), schedule?.role ?? view?.session.role)),
    });
    const examined = await examine(
      await this.examinerFor(view, intent, hostPathOf(workspace.source)),
      policy,
      call,
      read.spec,
      read.args,
    );
    if ('problem' in examined) throw new Refusal('invalid_request', examined.problem);
    const { action, judged } = examined;
    const verdict = judge(action, policy);
    return {
      verdict,
      steps: judgeEach(action, policy),
      judged: judgedUnder(verdict, judged),
      intent,
      always: verdict.effect === 'ask' ? alwaysAllowRulesFor(action, policy) : [],
    };
  }

  async replay({ user, body }: Call<typeof ruleRoutes.replayRule>): Promise<Replay> {
    const { match, workspaceId, ...fields } = await ruleFrom(this.db, this.schedules, user, body, 'read');
    const proposed: GateRule = { ...fields, ...match, id: 'proposed' };
    const query = {
      limit: REPLAYED,
      workspaceId: workspaceId ?? undefined,
      sessionId: fields.sessionId ?? undefined,
      days: body.days,
      // Which calls a pattern matches would spell out a private command.
      onlyReadable: true,
    };
    const { items: calls } = await listToolCalls(this.db, user, query);
    const items: Replay['items'] = [];
    for (const call of calls) {
      const action = await actionOf(call);
      const { settings, rules } = await this.policies.of(call.workspaceId);
      const actor = { sessionId: call.sessionId, userId: call.userId, mode: call.judged.mode, intent: NO_INTENT };
      const under = (some: readonly GateRule[]) => judge(action, policyFor({ settings, rules: some }, actor));
      const before = under(rules);
      const after = under([...rules, proposed]);
      if (before.effect !== after.effect) items.push({ call, before, after });
      await setImmediate();
    }
    return { examined: calls.length, changed: items.length, items: items.slice(0, LISTED) };
  }

  private async specsFor(name: string): Promise<readonly ToolSpec[]> {
    for (const source of this.sources.entries) {
      const spec = await source.specOf(name);
      if (spec) return [spec];
    }
    return TOOL_SPECS;
  }

  private async examinerFor(
    view: SessionView | undefined,
    intent: Intent,
    hostPath: string | undefined,
  ): Promise<Examiner> {
    const sessionId = view?.session.id ?? '';
    return {
      shellParser: bashParser,
      intent,
      hostPath,
      seen: view ? await seenIn(pagedLog(this.db, sessionId)) : new Set(),
      inspect: async (uses, isCommand, losing) => ({
        runner: '',
        ...(view
          ? (await this.copies.locate(view, uses, isCommand, { sessionId, losing })).reply
          : {
              targets: uses.filter(({ ifImported }) => !ifImported).map((use) => byNameAlone(use, hostPath)),
              canConfine: true,
            }),
      }),
      findTargets: async ({ id: callId, name, arguments: args }, withheld) => {
        if (!view) return { problem: `sessionId: what ${name} would change depends on the files, so name a session.` };
        const call = { sessionId, turnId: callId, callId, name, arguments: args, withheld };
        return {
          runner: '',
          targets: (await this.copies.poll(view, runnerRpc.findTargets, (copy) => ({ copy, ...call }))).reply,
        };
      },
    };
  }
}
