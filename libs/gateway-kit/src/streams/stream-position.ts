import type { FeedItem } from '@muster/bus';
import type { LiveEvent, LoggedEvent } from '@muster/contracts';
import type { EventFilter } from '../reader-filter.ts';

export type Step =
  | { kind: 'send'; frame: string }
  | { kind: 'skip' }
  /** Something is missing before this item: in the log, or in the text of an open call. */
  | { kind: 'log-gap' | 'text-gap' };

const SKIP: Step = { kind: 'skip' };

/** What one client has been sent, and so what an item of the feed means for it. */
export class StreamPosition {
  /** For each open call, how much of each kind of text has been sent. */
  private readonly open = new Map<string, Partial<Record<LiveEvent['type'], number>>>();

  constructor(
    public seq: number,
    private readonly shown: EventFilter = (event) => event,
  ) {}

  get hasOpenCalls(): boolean {
    return this.open.size > 0;
  }

  /** Learns which calls are open from an event, also from one that the client had before it connected. */
  track(event: LoggedEvent): void {
    if (event.type === 'model.started' || event.type === 'tool.started') this.open.set(event.callId, {});
    if (event.type === 'model.finished' || event.type === 'tool.finished') this.open.delete(event.callId);
  }

  advance({ event, json }: FeedItem): Step {
    if (!('seq' in event)) return this.advanceText(event, json);
    if (event.seq <= this.seq) return SKIP;
    if (event.type === 'log.grew' || event.seq > this.seq + 1) return { kind: 'log-gap' };
    this.seq = event.seq;
    this.track(event);
    const shown = this.shown(event);
    return { kind: 'send', frame: `id: ${event.seq}\ndata: ${(shown === event && json) || JSON.stringify(shown)}\n\n` };
  }

  private advanceText(event: LiveEvent, json: string | undefined): Step {
    const sent = this.open.get(event.callId);
    if (!sent) return SKIP;
    const offset = sent[event.type] ?? 0;
    if (event.offset > offset) return { kind: 'text-gap' };
    // Text that was sent again for another client overlaps what this one has.
    const text = event.text.slice(offset - event.offset);
    if (!text) return SKIP;
    sent[event.type] = offset + text.length;
    return {
      kind: 'send',
      frame: `data: ${(offset === event.offset && json) || JSON.stringify({ ...event, offset, text })}\n\n`,
    };
  }
}
