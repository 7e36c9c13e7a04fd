import { setTimeout as sleep } from 'node:timers/promises';
import { followTurn, subjectOf } from '@muster/client';
import { Id, LIMITS, sessionRoutes, type Turn } from '@muster/contracts';
import { Transcript, type Update } from '@muster/transcript';
import { z } from 'zod';
import { type Caller, shortened, tool } from './tool.ts';
import { describeState, readTurnState, type TurnState } from './turn-state.ts';

const LOOK_MS = 1000;
const PROGRESS_LINES = 40;
const LINE_CHARS = 500;

const isSettled = ({ hasEnded, needsPerson }: TurnState): boolean => hasEnded || needsPerson.length > 0;

/** The stream tells of the turn's end. Approvals may be in other sessions' logs, so those are looked for. */
async function waitUntilSettled(caller: Caller, { id: turnId, sessionId }: Turn, seconds: number): Promise<void> {
  const { client } = caller;
  const done = new AbortController();
  const signal = AbortSignal.any([caller.signal, done.signal]);
  const { lastSeq: after } = await client.call(sessionRoutes.getSession, { params: { id: sessionId }, signal });
  async function look(): Promise<void> {
    while (!isSettled(await readTurnState({ ...caller, signal }, turnId))) await sleep(LOOK_MS, null, { signal });
  }
  await Promise.race([
    followTurn(client, { sessionId, turnId, after }, () => {}, signal),
    look(),
    sleep(seconds * 1000, null, { signal }),
  ]).finally(() => done.abort());
}

function describeUpdate(update: Update): string | undefined {
  switch (update.kind) {
    case 'answer-finished':
      if (update.retry) return `The model failed, and is asked again: ${update.retry.error.detail}`;
      return update.status === 'answered' && update.text ? `Said: ${update.text}` : undefined;
    case 'call-added':
      return `Called ${update.row.call.name} ${subjectOf(update.row.call.arguments)}`;
    case 'call-finished': {
      const { name, status, text } = update.result;
      return status === 'ok' ? undefined : `${name} ended as ${status}: ${text}`;
    }
    case 'child-started':
      return `Started an agent: ${update.child.title}`;
    default:
      return undefined;
  }
}

async function readProgress(
  { client, signal }: Caller,
  turn: Turn,
  after: number,
): Promise<{ progress: string[]; skippedLines: number; cursor: number }> {
  const transcript = new Transcript();
  const read = { progress: [] as string[], skippedLines: 0, cursor: after };
  for (let hasMore = true; hasMore; transcript.dropFinished()) {
    const query = { cursor: read.cursor || undefined, fromTurn: turn.id, limit: LIMITS.pageItems };
    const page = await client.call(sessionRoutes.listEvents, { params: { id: turn.sessionId }, query, signal });
    for (const event of page.items.filter(({ turnId }) => turnId === turn.id))
      for (const line of transcript.apply(event).map(describeUpdate))
        if (line) read.progress.push(shortened(line, LINE_CHARS));
    read.skippedLines += read.progress.splice(0, read.progress.length - PROGRESS_LINES).length;
    read.cursor = page.items.at(-1)?.seq ?? read.cursor;
    hasMore = page.nextCursor !== null;
  }
  return read;
}

export const waitForTurn = tool({
  description:
    'Wait until a turn ends, needs a person, or the time is up. It returns the status, the latest of what the agent did after cursor, and the cursor for the next call. A turn can take many minutes, and goes on whether or not you wait.',
  annotations: { readOnlyHint: true },
  input: z.strictObject({
    turnId: Id,
    cursor: z
      .int()
      .min(0)
      .max(2 ** 31 - 1)
      .default(0)
      .meta({ description: 'The last one that you were given' }),
    seconds: z.int().min(0).max(50).default(45).meta({ description: 'The longest wait' }),
  }),
  async run({ turnId, cursor, seconds }, caller) {
    let state = await readTurnState(caller, turnId);
    if (seconds && !isSettled(state)) {
      await waitUntilSettled(caller, state.turn, seconds);
      state = await readTurnState(caller, turnId);
    }
    return { ...describeState(state), ...(await readProgress(caller, state.turn, cursor)) };
  },
});
