import type { LiveEvent } from '@muster/contracts';
import type { Bus } from './bus.ts';
import { subjects } from './subjects.ts';

const BATCH_MS = 50;
// Fully escaped, a piece still fits in one message.
const PIECE_CHARS = 32 * 1024;

interface Stream extends Omit<LiveEvent, 'offset' | 'text'> {
  sessionId: string;
  sent: string;
  unsent: string;
}

/** Publishes the text of open calls: the first piece at once, later ones in batches on one timer for all sessions. */
export class LiveText {
  private readonly bySession = new Map<string, Stream[]>();
  private readonly due = new Set<Stream>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly bus: Bus,
    private readonly subjectOf: (sessionId: string) => string,
  ) {
    bus.subscribe(subjects.resend, (sessionId) => {
      for (const stream of this.bySession.get(sessionId) ?? []) this.publish(stream, 0, stream.sent);
    });
  }

  add(sessionId: string, { type, turnId, callId, text }: Omit<LiveEvent, 'offset'>): void {
    const streams = this.bySession.get(sessionId) ?? [];
    const known = streams.find((stream) => stream.callId === callId && stream.type === type);
    if (known) {
      known.unsent += text;
      this.due.add(known);
      this.timer ??= setTimeout(() => this.flushAll(), BATCH_MS);
      return;
    }
    const stream: Stream = { sessionId, type, turnId, callId, sent: '', unsent: text };
    this.bySession.set(sessionId, [...streams, stream]);
    this.flush(stream);
  }

  /** Sends what is left of a call's text, or of all the session's calls, and forgets it. */
  end(sessionId: string, callId?: string): void {
    const open: Stream[] = [];
    for (const stream of this.bySession.get(sessionId) ?? []) {
      if (callId && stream.callId !== callId) open.push(stream);
      else this.flush(stream);
    }
    if (open.length) this.bySession.set(sessionId, open);
    else this.bySession.delete(sessionId);
  }

  flushAll(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const stream of this.due) this.flush(stream);
  }

  private flush(stream: Stream): void {
    this.due.delete(stream);
    this.publish(stream, stream.sent.length, stream.unsent);
    stream.sent += stream.unsent;
    stream.unsent = '';
  }

  private publish({ sessionId, type, turnId, callId }: Stream, offset: number, text: string): void {
    for (let at = 0; at < text.length; at += PIECE_CHARS) {
      const event: LiveEvent = { type, turnId, callId, offset: offset + at, text: text.slice(at, at + PIECE_CHARS) };
      this.bus.publish(this.subjectOf(sessionId), JSON.stringify(event));
    }
  }
}
