import { LIMITS, type LiveEvent, LoggedEvent, routes, type SessionEvent } from '@muster/api';
import { type Snapshot, Transcript } from '@muster/transcript';
import { z } from 'zod';
import { ApiError, type Client } from './client.ts';

/** So many events are read at a time, and the rest of the turn that the first of them is in. */
const PAGE_EVENTS = 400;

const LIST_ITEMS = { ...routes.listEvents, response: z.object({ items: z.array(z.looseObject({ seq: z.int() })) }) };

interface Start {
  last?: number;
  fromTurn?: string;
}

interface Item {
  seq: number;
}

/** A newer server may send kinds of event that this client does not know. */
const known = (items: readonly Item[]): LoggedEvent[] =>
  items.flatMap((item) => LoggedEvent.safeParse(item).data ?? []);

/** A session's transcript from some turn on. It opens at the session's end, and grows backwards on demand. */
export class PagedTranscript {
  /** Where the part that it has begins. */
  firstSeq = 1;
  private transcript = new Transcript();
  private logged: LoggedEvent[] = [];
  /** Of the calls that are still open. */
  private live: LiveEvent[] = [];
  private reading: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly client: Client,
    private readonly id: string,
  ) {}

  /** Of the last logged event. */
  get seq(): number {
    return this.transcript.seq;
  }

  get hasEarlier(): boolean {
    return this.firstSeq > 1;
  }

  snapshot(): Snapshot {
    return this.transcript.snapshot();
  }

  apply(event: SessionEvent): void {
    if (!('seq' in event)) this.live.push(event);
    else if (event.seq > this.seq) {
      this.logged.push(event);
      if (event.type === 'model.finished' || event.type === 'tool.finished')
        this.live = this.live.filter(({ callId }) => callId !== event.callId);
    }
    this.transcript.apply(event);
  }

  /** Reads up to `lastSeq`: the last turns at first, and later what has come since. Follow the session from `seq` after that. */
  catchUp(lastSeq: number, signal?: AbortSignal): Promise<void> {
    return this.inOrder(async () => {
      if (lastSeq <= this.seq) return;
      const items = this.seq
        ? await this.readRange(this.seq, lastSeq, signal)
        : await this.readBack(lastSeq + 1, { last: PAGE_EVENTS }, signal);
      for (const event of known(items)) this.apply(event);
    });
  }

  /** Adds some earlier turns. */
  readEarlier(signal?: AbortSignal): Promise<void> {
    return this.inOrder(() => this.prepend({ last: PAGE_EVENTS }, signal));
  }

  readAll(signal?: AbortSignal): Promise<void> {
    return this.inOrder(() => this.prepend({ last: this.firstSeq }, signal));
  }

  /** Adds all from this turn on, unless the session has no such turn. */
  readFrom(turnId: string, signal?: AbortSignal): Promise<void> {
    return this.inOrder(async () => {
      if (this.logged.some((event) => event.type === 'turn.queued' && event.turnId === turnId)) return;
      await this.prepend({ fromTurn: turnId }, signal).catch((error) => {
        if (!(error instanceof ApiError && [400, 404].includes(error.problem.status))) throw error;
      });
    });
  }

  /** Each read begins where the one before it has left the transcript. */
  private inOrder(read: () => Promise<void>): Promise<void> {
    const done = this.reading.then(read);
    this.reading = done.catch(() => {
      // Its caller hears of it.
    });
    return done;
  }

  /** A later event may change an earlier row, as an undo does, so all are folded again. */
  private async prepend(start: Start, signal?: AbortSignal): Promise<void> {
    if (!this.hasEarlier) return;
    const earlier = await this.readBack(this.firstSeq, start, signal);
    this.logged = [...known(earlier), ...this.logged];
    this.transcript = new Transcript();
    for (const event of [...this.logged, ...this.live]) this.transcript.apply(event);
  }

  private async readBack(before: number, start: Start, signal?: AbortSignal): Promise<Item[]> {
    const items = await this.readPage({ ...start, before }, signal);
    const rest = await this.readRange(items.at(-1)?.seq ?? before - 1, before - 1, signal);
    this.firstSeq = items[0]?.seq ?? this.firstSeq;
    return [...items, ...rest];
  }

  /** The log has no gaps, so its pages are known beforehand, and all are asked for at once. */
  private async readRange(after: number, upTo: number, signal?: AbortSignal): Promise<Item[]> {
    const readPart = async (from: number): Promise<Item[]> => {
      const events: Item[] = [];
      const to = Math.min(from + LIMITS.pageItems, upTo);
      while (from + events.length < to) {
        const items = await this.readPage({ after: from + events.length, before: to + 1 }, signal);
        if (!items.length) break;
        events.push(...items);
      }
      return events;
    };
    const length = Math.ceil((upTo - after) / LIMITS.pageItems);
    return (await Promise.all(Array.from({ length }, (_, at) => readPart(after + at * LIMITS.pageItems)))).flat();
  }

  private async readPage(range: Start & { after?: number; before: number }, signal?: AbortSignal): Promise<Item[]> {
    const query = { ...range, limit: LIMITS.pageItems };
    return (await this.client.call(LIST_ITEMS, { params: { id: this.id }, query, signal })).items;
  }
}
