import type { EventDraft } from '@muster/contracts';
import { nameFor, Refusal, toolOutput } from '@muster/contracts';
import { viewSession } from '@muster/db';
import type { StoreToolContext } from '@muster/worker-kit';
import { storeTool } from '@muster/worker-kit';
import { children, type Wait } from '../loop/state.ts';
import { loggedEndsOf } from '../queries/ends.ts';
import { lastTurnsOfAgents } from '../queries/starting.ts';
import { runAgentSpec } from '../tools/flow-specs.ts';
import { agentSpec, spawnAgentSpec } from '../tools/spec.ts';
import type { ChildSupervisor } from './child-supervisor.ts';
import { giveTask } from './child-task.ts';

const TITLE_CHARS = 80;

type Context = StoreToolContext<{ supervisor: ChildSupervisor }>;

/** It parks the call until these turns have ended. */
const awaited = ({ turn, call }: StoreToolContext, wait: Wait): EventDraft => ({
  type: 'child.awaited',
  turnId: turn.id,
  callId: call.id,
  ...wait,
});

export const runAgent = storeTool(runAgentSpec, async (task, context) => {
  const started = await giveTask(task, context);
  return { isParked: true, events: [started, awaited(context, { childTurnIds: [started.childTurnId] })] };
});

export const spawnAgent = storeTool(spawnAgentSpec, async ({ task, title, role, model }, context) => {
  const opening = task
    .trim()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .slice(0, TITLE_CHARS)
    .toWellFormed();
  const started = await giveTask({ title: title ?? opening, prompt: task, role, model }, context);
  const text = `Started agent ${nameFor(started.childId)}. Get its answer with the tool agent, before you end your turn.`;
  return { ...toolOutput('ok', text, { id: started.childId }), events: [started] };
});

export const agent = storeTool(agentSpec, async ({ action, id, text = '', timeout_seconds }, context: Context) => {
  const { services, claim, turn } = context;
  const all = await lastTurnsOfAgents(services.db, claim.sessionId);
  const named = all.find(({ childId }) => nameFor(childId) === id?.slice(-12));
  if (id && !named)
    throw new Refusal(
      'not_found',
      `You have no agent ${id}. Yours are: ${all.map(({ childId }) => nameFor(childId)).join(', ') || 'none'}.`,
    );

  if (named && action === 'cancel') {
    await context.supervisor.cancel({ ...named, userId: turn.userId });
    return toolOutput('ok', 'It is being stopped, with any agents of its own. What it has changed stays.');
  }
  if (named && action === 'message') {
    const child = (await viewSession(services.db, { kind: 'session', id: named.childId }, turn.userId))?.session;
    const task = {
      title: named.title,
      prompt: text,
      session_id: named.childId,
      role: child?.role ?? undefined,
      model: child?.model ?? undefined,
    };
    const started = await giveTask(task, context);
    return { ...toolOutput('ok', 'Sent. It takes that up once it is free. Wait for its answer.'), events: [started] };
  }
  const open = named ? [named] : all.filter(({ reported, parentTurnId }) => !reported || parentTurnId === turn.id);
  if (!open.length)
    return toolOutput(
      'error',
      'No agent is at work, and this turn has started none. Give an id for an earlier answer.',
    );
  const until = timeout_seconds ? new Date(Date.now() + timeout_seconds * 1000).toISOString() : undefined;
  const isForgotten = named?.reported && !children.of(context.loop.state).ends.has(named.childTurnId);
  const ends = isForgotten ? await loggedEndsOf(services.db, claim.sessionId, named.childTurnId) : undefined;
  return {
    isParked: true,
    events: [awaited(context, { childTurnIds: open.map(({ childTurnId }) => childTurnId), until, ends })],
  };
});
