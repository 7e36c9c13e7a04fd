import { encodeEvent, LIMITS, LiveEvent, type LoggedEvent, type SessionEvent } from '@muster/contracts';
import { z } from 'zod';
import type { Bus } from './bus.ts';
import { announceListsChanged } from './list-changes.ts';
import { subjects } from './subjects.ts';
import { wake } from './turn-queue.ts';

/** Stands for logged events that are too large for a message: read the log. */
interface LogGrew {
  type: 'log.grew';
  seq: number;
}

export interface FeedItem {
  event: SessionEvent | LogGrew;
  /** The event as its sender encoded it. A client is sent this, unless it is to see something else. */
  json?: string | undefined;
}

// The runner is the least trusted service, so what it publishes can only ever be a command's output.
const Output = LiveEvent.extend({ type: z.literal('tool.output') });

const SHOWN_IN_LISTS = new Set(['turn.started', 'turn.finished', 'approval.requested', 'approval.decided']);

/** A message has one event on each line. */
export function publishLogged(bus: Bus, sessionId: string, events: readonly LoggedEvent[]): void {
  const last = events.at(-1);
  if (!last) return;
  const lines = Buffer.from(events.map((event) => `${encodeEvent(event).slice(0, -1)},"seq":${event.seq}}`).join('\n'));
  const grew: LogGrew = { type: 'log.grew', seq: last.seq };
  bus.publish(subjects.log(sessionId), lines.length <= LIMITS.inlineMessageBytes ? lines : JSON.stringify(grew));
  if (events.some(({ type }) => SHOWN_IN_LISTS.has(type))) announceListsChanged(bus);
}

const itemOf = (json: string): FeedItem => ({ event: JSON.parse(json), json });

/** Follows what happens in a session, at best effort. Returns how to stop. */
export function followSession(
  bus: Bus,
  sessionId: string,
  onItems: (items: readonly FeedItem[], size: number) => void,
): () => void {
  const stops = [
    bus.subscribe(subjects.log(sessionId), (lines) => onItems(lines.split('\n').map(itemOf), lines.length)),
    bus.subscribe(subjects.output(sessionId), (json) =>
      onItems([{ event: Output.parse(JSON.parse(json)) }], json.length),
    ),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}

/** Tells clients and a worker of inputs that are now stored. `owner` is the worker that had the session then. */
export function announceInputs(
  bus: Bus,
  sessionId: string,
  appended: readonly { event: LoggedEvent; owner: string | null }[],
): void {
  if (!appended[0]) return;
  publishLogged(
    bus,
    sessionId,
    appended.map(({ event }) => event),
  );
  wake(bus, sessionId, appended[0].owner);
}
