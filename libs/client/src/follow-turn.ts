import type { DraftOf, SessionEvent } from '@muster/api';
import { type ChildStarted, Transcript, TurnOutcome, type Update } from '@muster/transcript';
import type { Client } from './client.ts';
import { follow } from './follow.ts';

export interface FollowedTurn {
  sessionId: string;
  turnId: string;
  /** A seq from before the turn, which spares the server looking for it. */
  after?: number;
}

export interface TurnProgress {
  event: SessionEvent;
  /** What the event adds to the turn's transcript. */
  updates: Update[];
  /** Set for an event of a turn that was given to a child session, however far down. */
  child: ChildStarted | undefined;
}

export interface FinishedTurn {
  end: DraftOf<'turn.finished'>;
  outcome: TurnOutcome;
}

/** Follows a turn to its end, with the turns that it gives to children. It waits for `onProgress` after each event. */
export async function followTurn(
  client: Client,
  turn: FollowedTurn,
  onProgress: (progress: TurnProgress) => unknown,
  abortSignal?: AbortSignal,
): Promise<FinishedTurn> {
  const outcome = new TurnOutcome();
  const finished = new AbortController();
  const signal = AbortSignal.any([finished.signal, ...(abortSignal ? [abortSignal] : [])]);

  async function followOne(
    { sessionId, turnId, after }: FollowedTurn,
    child?: ChildStarted,
  ): Promise<DraftOf<'turn.finished'>> {
    const transcript = new Transcript();
    const children = new Map<string, Promise<unknown>>();
    for await (const event of follow(client, sessionId, { after, fromTurn: turnId, signal })) {
      if (event.turnId !== turnId) continue;
      const updates = transcript.apply(event);
      for (const update of updates) if (update.kind === 'child-finished') await children.get(update.end.childTurnId);
      for (const update of updates) outcome.add(update, child !== undefined);
      await onProgress({ event, updates, child });
      for (const update of updates)
        if (update.kind === 'child-started') children.set(update.child.childTurnId, followChild(update.child));
      if (event.type === 'turn.finished') return event;
    }
    throw new Error('The events ended before the turn did.');
  }

  const followChild = (child: ChildStarted): Promise<unknown> =>
    followOne({ sessionId: child.childId, turnId: child.childTurnId }, child).catch(() => {
      // Only its progress is lost: how it ended is in its parent's log too.
    });

  return { end: await followOne(turn).finally(() => finished.abort()), outcome };
}
