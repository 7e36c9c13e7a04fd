import { createHash, randomUUIDv7 } from 'node:crypto';
import { announceInputs } from '@muster/bus';
import {
  askersOf,
  attachmentFolder,
  type ChildTurn,
  DEFAULT_ROLE,
  type DraftOf,
  Refusal,
  runnerRpc,
} from '@muster/contracts';
import { isFromPerson } from '@muster/core';
import { choiceFor } from '@muster/db';
import { ownName } from '@muster/features/models/queries';
import { narrowRole } from '@muster/policy';
import type { StoreToolContext } from '@muster/worker-kit';
import { AGENT_LIMITS } from '../contract/values.ts';
import { flowTaskOf } from '../loop/state.ts';
import { childTurnOf, startChildTurn } from '../queries/starting.ts';
import { type AgentTask, tagged } from '../rules/flow.ts';
import { namedRole } from './named-role.ts';

/** The same for each try of a call, so that a copy which an earlier try made is found again. */
function childIdFor(callId: string): string {
  const [own, ordinal = '0'] = callId.split('.');
  const order = Number(ordinal).toString(16).padStart(3, '0').slice(-3);
  return `${own?.slice(0, 15)}${order}${own?.slice(18, 24)}${createHash('sha256').update(callId).digest('hex').slice(0, 12)}`;
}

/** The roles of a pipeline and an experiment are a person's choice. Any other is a model's, and gets no more than that has. */
async function termsFor(task: AgentTask, context: StoreToolContext) {
  const { services, claim, turn, call } = context;
  const flow = flowTaskOf(turn, call.id);
  const named = task.role ? await namedRole(task.role, flow !== undefined, context) : undefined;
  const isPersonsChoice = flow && flow.flow.kind !== 'plan';
  const role = named ? narrowRole(named.terms, isPersonsChoice ? undefined : turn.terms.role) : turn.terms.role;
  const wanted = task.model ?? named?.model;
  const choice = wanted && (await choiceFor(services.db, claim.copy.workspaceId));
  const model = choice
    ? await ownName(services.db, choice, task.model ? 'model' : `the model of the role ${task.role}`, wanted)
    : turn.model;
  // An experiment that fell back on another model would compare the wrong one.
  const fallbacks = task.own_copy ? [] : turn.fallbacks.filter((other) => other !== model);
  return { isStep: flow !== undefined, attachments: flow?.attachments ?? [], role, model, fallbacks };
}

/** Gives a child a turn: a new child, unless the task names one. It acts as the same person, in the same mode or a stricter one. */
export async function giveTask(task: AgentTask, context: StoreToolContext): Promise<DraftOf<'child.started'>> {
  const { services, claim, runners, turn, call, cancel } = context;
  const { db, bus, saved } = services;
  const { sessionId } = claim;
  const childId = task.session_id ?? childIdFor(call.id);
  const ancestors = [...claim.ancestors, sessionId];
  if (ancestors.length > AGENT_LIMITS.depth)
    throw new Refusal(
      'rate_limited',
      `Agents go ${AGENT_LIMITS.depth} levels deep at most, so you cannot start one. Do it yourself.`,
    );
  const { isStep, attachments, ...terms } = await termsFor(task, context);
  const started = ({ childId, childTurnId, title }: ChildTurn): DraftOf<'child.started'> => ({
    type: 'child.started',
    turnId: turn.id,
    callId: call.id,
    childId,
    childTurnId,
    title,
    role: terms.role?.name ?? DEFAULT_ROLE,
  });
  const earlier = await childTurnOf(db, call.id);
  if (earlier) return started(earlier);

  const isNew = !task.session_id;
  if (task.own_copy) {
    const made = await runners.ask(runnerRpc.fork, (copy) => ({ copy, sessionId, forkId: childId }), cancel);
    if ('problem' in made) throw new Refusal('conflict', made.problem);
  } else if (isNew && attachments.length)
    await saved.share(
      sessionId,
      childId,
      attachments.map(({ id }) => attachmentFolder(id)),
    );
  const masker = await runners.masker();
  const steers = isStep ? turn.inputs.filter(isFromPerson).flatMap(({ text }) => tagged('the_person_adds', text)) : [];
  const { userId, tuning, priority, onAsk, maxSteps, tools, programs, run, system } = turn.terms;
  const { appended, ...child } = await startChildTurn(db, {
    parentId: sessionId,
    parentTurnId: turn.id,
    callId: call.id,
    childId,
    isStep,
    title: masker.mask(task.title),
    session: isNew ? { copyId: task.own_copy ? childId : claim.copy.id, role: terms.role?.name ?? null } : undefined,
    queued: {
      type: 'turn.queued',
      turnId: randomUUIDv7(),
      text: masker.mask([task.prompt, ...steers].join('\n\n')),
      whenBusy: 'queue',

      userId,
      tuning,
      priority,
      onAsk,
      maxSteps,
      programs,
      system,
      ancestors,
      tools: tools && [...tools],
      ...terms,
      mode: task.read_only ? 'read_only' : turn.terms.mode,
      intent: { readOnly: turn.intent.readOnly, files: [] },
      from: { sessionId, relation: 'parent', hops: turn.terms.from?.hops ?? 0, askedBy: askersOf(turn.terms) },
      run: run && { ...run, checks: [] },
      checks: task.checks,
      reviews: task.reviews,
      ...(isNew && attachments.length > 0 && { attachments: attachments.slice() }),
    },
  });
  announceInputs(bus, childId, appended);
  return started(child);
}
