import { randomUUIDv7 } from 'node:crypto';
import { announceInputs } from '@muster/bus';
import {
  attachmentFolder,
  type EventDraft,
  type LoggedEvent,
  Refusal,
  stamp,
  stricterMode,
  toolOutput,
  type User,
  type Workspace,
} from '@muster/contracts';
import { giveUp } from '@muster/core';
import { appendInput, atomically, choiceIn, type Db, findUser, listWorkspaces, readLog, viewSession } from '@muster/db';
import {
  admitPersonalMemory,
  copyAttachments,
  createFork,
  forkedLog,
  holdsPersonalMemory,
  type LogToFork,
} from '@muster/features/sessions/queries';
import { covers } from '@muster/policy';
import type { StoreToolContext } from '@muster/worker-kit';
import { storeTool } from '@muster/worker-kit';
import { continueElsewhereSpec } from '../tools/spec.ts';
import { agentsTurn, ownView } from './peers.ts';

/** Its error names no other workspace, since others may read this session. */
async function workspaceNamed(db: Db, user: User | undefined, wanted: string): Promise<Workspace> {
  const all = user ? (await listWorkspaces(db, user, { limit: 10_000 })).items : [];
  const [found, another] = all.filter(
    ({ id, name, right }) => covers(right, 'write') && (id === wanted || name.toLowerCase() === wanted.toLowerCase()),
  );
  if (found && !another) return found;
  throw new Refusal(
    'not_found',
    found
      ? `Several workspaces are named ${wanted}. Ask the person for its id.`
      : `The person works in no workspace named ${wanted}.`,
  );
}

/** The log with this turn brought to an end. What the turns changed stays behind with the files. */
function logToCarry(log: readonly LoggedEvent[], workspace: string, { turn, call }: StoreToolContext): LogToFork {
  const step = log
    .slice(log.findLastIndex(({ type }) => type === 'model.started'))
    .filter(({ turnId }) => turnId === turn.id);
  const ending = giveUp(turn.id, step, { code: 'forbidden', detail: '' }).map((event): EventDraft => {
    if (event.type === 'turn.finished') return { type: event.type, turnId: turn.id, status: 'completed' };
    if (event.type !== 'tool.finished') return event;
    return event.callId === call.id
      ? { ...event, status: 'ok', text: 'The person agreed.' }
      : { ...event, status: 'cancelled', text: 'Its result stayed in the other workspace.' };
  });
  const closing = stamp(
    [...ending, { type: 'session.continued', turnId: turn.id, workspace }],
    log.length,
    new Date().toISOString(),
  );
  return forkedLog(
    [...log, ...closing].map((event) => (event.type === 'turn.finished' ? { ...event, changes: undefined } : event)),
  );
}

export const continueElsewhere = storeTool(continueElsewhereSpec, async ({ workspace: wanted, task }, context) => {
  const { db, bus, saved } = context.services;
  const { turn, call } = context;
  const { id: sessionId, workspaceId, model, mode, parentId, ...session } = (await ownView(context)).session;
  if (parentId)
    return toolOutput('error', 'Only a root session can go on elsewhere. Say in your answer what is needed there.');
  const workspace = await workspaceNamed(db, await findUser(db, turn.userId), wanted);
  if (workspace.id === workspaceId) return toolOutput('error', 'This conversation is in that workspace already.');
  // The call's id is the fork's, so a second try finds the first.
  const key = { kind: 'session', id: call.id } as const;
  const text = `It goes on in ${workspace.name}, as session ${key.id}. Tell the person, and do no more of that work here.`;
  if (await viewSession(db, key, turn.userId)) return toolOutput('ok', text, { session_id: key.id });

  const log = await readLog(db, sessionId);
  const attached = log
    .flatMap((event) => [event, ...((event.type === 'turn.queued' && event.history) || [])])
    .flatMap((sent) => ('attachments' in sent && sent.attachments) || []);
  await saved.share(
    sessionId,
    key.id,
    attached.map(({ id }) => attachmentFolder(id)),
  );
  const isAllowed = model && (await (await choiceIn(db, workspace)).resolve(model)).kind === 'usable';
  const fields = {
    ...session,
    id: key.id,
    userId: turn.userId,
    workspaceId: workspace.id,
    forkedFrom: turn.id,
    ref: null,
    scheduleId: null,

    model: isAllowed ? model : null,
    mode: stricterMode(mode, workspace.defaultMode),
    visibility: 'private' as const,
    copyId: workspace.source.kind === 'git' ? key.id : workspace.id,
  };
  const appended = await atomically(db, async (tx) => {
    await createFork(tx, fields, logToCarry(log, workspace.name, context));
    await copyAttachments(tx, sessionId, key.id);
    if (await holdsPersonalMemory(tx, sessionId)) await admitPersonalMemory(tx, key.id);
    const fork = await viewSession(tx, key, turn.userId);
    if (!fork) throw new Error('A fork was made, and cannot be found.');
    return appendInput(tx, key.id, { ...(await agentsTurn(fork, task, 'self', context)), turnId: randomUUIDv7() });
  });
  announceInputs(bus, key.id, [appended]);
  return toolOutput('ok', text, { session_id: key.id });
});
