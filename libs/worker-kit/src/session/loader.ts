import { setImmediate } from 'node:timers/promises';
import { deserialize, serialize } from 'node:v8';
import { EMPTY_SESSION, type Folded, type Reducer } from '@muster/core';
import {
  type Checkpoint,
  type Claim,
  type Db,
  decodeEvent,
  type LogStart,
  type RowPage,
  readLogStart,
  readRowPage,
  SHORT_LOG,
  saveCheckpoint,
} from '@muster/db';
import type { Logger } from '@muster/service-kit';
import pLimit from 'p-limit';
import { withDbRetry } from '../db-retry.ts';
import { type TurnTimeline, TurnTimelines } from '../telemetry/turn-timeline.ts';

/** A new checkpoint is made once the events after the last weigh this much, and this share of that checkpoint. */
const DUE = { bytes: 128 * 1024, share: 0.25 };
/** Folding an event costs about as much as reading so many bytes. */
const EVENT_BYTES = 500;
/** A checkpoint is read in one piece. A state of this size is many times any model's window. */
const MOST_BYTES = 64 * 1024 * 1024;
/** The pages of long logs take turns, so that they leave connections, memory and time to other sessions. */
const PAGES_AT_ONCE = 1;

export interface Loaded extends Folded {
  /** Of the turns that have not ended. */
  timelines: Map<string, TurnTimeline>;
}

/** Gives a claimed session its state: the checkpoint, and the rest of the log in pages. */
export class SessionLoader {
  private readonly inTurn = pLimit(PAGES_AT_ONCE);

  constructor(
    private readonly db: Db,
    private readonly logger: Logger,
    /** A checkpoint of any other is ignored. */
    readonly version: string,
  ) {}

  /** It reads nothing if the claim has brought all of the log that follows the checkpoint. */
  async load(
    { sessionId, prefetched }: Pick<Claim, 'sessionId' | 'prefetched'>,
    reduce: Reducer,
    halt: AbortSignal,
  ): Promise<Loaded> {
    const { db } = this;
    const start: LogStart =
      prefetched?.log ?? (await withDbRetry(halt, () => readLogStart(db, sessionId, this.version)));
    // The claim lasts as long as the run does.
    if (prefetched) prefetched.log = undefined;
    const restored = start.checkpoint && this.restore(sessionId, start.checkpoint);
    const isDamaged = start.checkpoint && !restored;

    let { state, seq, timelines } = restored ?? { state: EMPTY_SESSION, seq: 0, timelines: new Map() };
    const timing = new TurnTimelines(timelines);
    let weight = 0;
    function fold({ rows, more }: RowPage): boolean {
      for (const row of rows) {
        const event = decodeEvent(row);
        state = reduce(state, event);
        timing.take(event);
        seq = row.seq;
        weight += row.payload.length + EVENT_BYTES;
      }
      return more;
    }
    for (let more = isDamaged || fold(start); more; ) {
      more = await this.inTurn(async () => {
        halt.throwIfAborted();
        return fold(await withDbRetry(halt, () => readRowPage(db, sessionId, seq)));
      });
    }

    const dueAt = Math.max(DUE.bytes, (start.checkpoint?.state.length ?? 0) * DUE.share);
    if (seq > SHORT_LOG.events && weight >= dueAt)
      void this.save(sessionId, { state, seq, timelines: structuredClone(timelines) });
    return { state, seq, timelines };
  }

  private restore(sessionId: string, { state }: Checkpoint): Loaded | undefined {
    try {
      return deserialize(state);
    } catch (err) {
      this.logger.warn({ err, sessionId }, 'a checkpoint could not be read, so the whole log is folded');
      return undefined;
    }
  }

  /** The turn does not wait for it, and the next claim makes up for one that is lost. */
  private async save(sessionId: string, loaded: Loaded): Promise<void> {
    try {
      await setImmediate();
      await this.inTurn(async () => {
        const state = serialize(loaded);
        if (state.length <= MOST_BYTES)
          await saveCheckpoint(this.db, sessionId, this.version, { seq: loaded.seq, state });
      });
    } catch (err) {
      this.logger.warn({ err, sessionId }, 'a checkpoint could not be saved');
    }
  }
}
