import type { AgentRole } from '@muster/contracts';
import {
  type Experiment,
  FLOW_LIMITS,
  type Flow,
  flowCommand,
  type NewTurn,
  Refusal,
  turnRoutes,
} from '@muster/contracts';
import type { Db, SessionView } from '@muster/db';
import { roleNamed } from '@muster/db';
import { ownName } from '@muster/features/models/queries';
import { check, invalid } from '@muster/gateway-kit';
import type { ModelChoice } from '@muster/models';
import type { FlowOf } from '../contract/values.ts';
import { previewOf } from '../rules/experiment.ts';
import { hasSeveralJobs } from '../rules/jobs.ts';

export interface FlowContext {
  db: Db;
  view: SessionView;
  choice: ModelChoice;
  roles: readonly AgentRole[];
}

/** All that a flow will need is looked for now, so that none stops halfway for want of it. */
async function checkedRole({ db, choice, roles }: FlowContext, name: string, field: string): Promise<AgentRole> {
  const role = roleNamed(roles, name, field);
  if (role.model) await ownName(db, choice, `the model of the role ${name}`, role.model);
  return role;
}

export async function checkedExperiment(context: FlowContext, experiment: Experiment): Promise<FlowOf<'experiment'>> {
  const { session, copy } = context.view;
  if (!copy.settings.experiments)
    throw new Refusal(
      'forbidden',
      'Experiments are off in this workspace. Its owners switch them on, with the setting experiments.',
    );
  const flow = {
    kind: 'experiment',
    ...experiment,
    name: experiment.name ?? `experiment-${session.lastSeq + 1}`,
  } as const;
  const { runs } = previewOf(flow);
  const most = copy.settings.experimentRuns;
  if (runs > most)
    throw invalid(`variants: that makes ${runs} runs, and this workspace allows ${most} (experimentRuns).`);
  const variants: Experiment['variants'] = [];
  for (const [at, { role, model }] of experiment.variants.entries()) {
    if (role) await checkedRole(context, role, `variants[${at}].role`);
    variants.push({
      role,
      model: model && (await ownName(context.db, context.choice, `variants[${at}].model`, model)),
    });
  }
  return { ...flow, variants };
}

async function flowAskedFor(
  context: FlowContext,
  { plan, pipeline, experiment, text }: NewTurn,
): Promise<Flow | undefined> {
  if ([plan, pipeline, experiment].filter(Boolean).length > 1)
    throw invalid('Ask for only one of plan, pipeline and experiment.');
  if (experiment) return checkedExperiment(context, experiment);
  if (pipeline) {
    const roles = await Promise.all(pipeline.map((name, at) => checkedRole(context, name, `pipeline[${at}]`)));
    return { kind: 'pipeline', stages: roles.map(({ name, reviews }) => ({ role: name, reviews })) };
  }
  const { autoPlan } = context.view.copy.settings;
  const isAutomatic =
    plan === undefined &&
    autoPlan !== 'off' &&
    !context.view.session.parentId &&
    !context.view.session.agent &&
    !/^\s*\//.test(text) &&
    text.length <= FLOW_LIMITS.goalChars &&
    hasSeveralJobs(text);
  if (!plan && !isAutomatic) return undefined;
  await checkedRole(context, 'planner', 'plan');
  return { kind: 'plan', review: plan ? plan !== true && plan.review : autoPlan === 'review' };
}

/** A message's flow, if it has one, and its text without the command that asked for that. */
export async function flowOf(context: FlowContext, sent: NewTurn): Promise<{ text: string; flow: Flow | undefined }> {
  const command = flowCommand(sent.text);
  if (command && !command.text.trim())
    throw invalid('text: write the goal after it, as in "/plan GOAL" or "/pipeline implementer,reviewer GOAL".');
  const body = command ? check(turnRoutes.createTurn.body, { ...sent, ...command }) : sent;
  // A steer belongs to the turn that it joins, so it is planned only on request.
  const flow = await flowAskedFor(context, body.whenBusy === 'steer' ? { plan: false, ...body } : body);
  if (flow && context.view.session.parentId)
    throw invalid('A child session cannot have a plan, a pipeline or an experiment. Send it to its root.');
  if (flow && body.text.length > FLOW_LIMITS.goalChars)
    throw invalid(
      `text: the goal of a ${flow.kind} has ${FLOW_LIMITS.goalChars} characters at most. Attach the rest as a file.`,
    );
  return { text: body.text, flow };
}
