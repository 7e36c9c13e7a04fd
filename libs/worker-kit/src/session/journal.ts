import { type Bus, publishLogged, subjects } from '@muster/bus';
import type { LoggedEvent } from '@muster/contracts';
import type { Journal } from '@muster/core';
import { type Claim, readClaimed } from '@muster/db';
import { faultPoint, type Logger } from '@muster/service-kit';
import { withDbRetry } from '../db-retry.ts';
import type { WorkerServices } from '../services.ts';
import type { Loaded } from './loader.ts';

interface Listener {
  onLoaded(loaded: Loaded): void;
  onRead(events: readonly LoggedEvent[]): void;
  onStored(event: LoggedEvent): void;
}

const NUDGE_MS = 250;
let isNudgeDue = false;

/** The ledger looks only twice a second, so one word serves for many turns. */
function nudgeLedger(bus: Bus): void {
  if (isNudgeDue) return;
  isNudgeDue = true;
  setTimeout(() => {
    isNudgeDue = false;
    bus.publish(subjects.usage);
  }, NUDGE_MS).unref();
}

/** A claimed session's log in Postgres. What is stored is also published. */
export function journalOf(
  { db, commits, bus, live, loader }: WorkerServices,
  claim: Claim,
  halt: AbortSignal,
  logger: Logger,
  listener: Listener,
): Journal {
  const { sessionId, epoch } = claim;
  return {
    async load(reduce) {
      const loaded = await loader.load(claim, reduce, halt);
      listener.onLoaded(loaded);
      return loaded;
    },
    async read(afterSeq) {
      const read = await withDbRetry(halt, () => readClaimed(db, claim, afterSeq));
      listener.onRead(read.events);
      return read;
    },
    async append(append) {
      for (const { type } of append.events) faultPoint(`before ${type}`);
      // A repeat of a write that did arrive is refused, and the log then shows it.
      const result = await withDbRetry(halt, () => commits.append({ sessionId, epoch, ...append })).catch((err) => {
        logger.warn({ err, turnId: append.events[0]?.turnId }, 'a commit failed');
        throw err;
      });
      for (const { type } of append.events) faultPoint(`after ${type}`);
      return result;
    },
    stored(events) {
      for (const event of events) {
        listener.onStored(event);
        if (event.type === 'model.finished') live.end(sessionId, event.callId);
        if (event.type === 'turn.finished') nudgeLedger(bus);
      }
      publishLogged(bus, sessionId, events);
    },
  };
}
