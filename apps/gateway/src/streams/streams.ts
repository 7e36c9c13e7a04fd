import type { ServerResponse } from 'node:http';
import { type Bus, subjects } from '@muster/bus';
import type { Logger } from '@muster/service-kit';
import { type Db, lastSeqsOf, type Policies } from '@muster/store';
import { EventStream, type Subscriber } from './event-stream.ts';

/** This gateway's open event streams. */
export class Streams {
  private readonly streams = new Set<EventStream>();

  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly logger: Logger,
    private readonly policies: Policies,
  ) {
    bus.on('reconnect', () => {
      for (const stream of this.streams) void stream.catchUp();
    });
    // Whoever still has the right will reconnect.
    bus.subscribe(subjects.rightsLost, (id) =>
      this.dropWhere(({ userId, sessionId }) => id === userId || id === sessionId),
    );
  }

  open(subscriber: Subscriber, response: ServerResponse): void {
    // The client may have left while its request was being checked.
    if (response.destroyed) return;
    const stream = new EventStream(
      { db: this.db, bus: this.bus, logger: this.logger, policies: this.policies },
      subscriber,
      response,
    );
    this.streams.add(stream);
    response.once('close', () => this.streams.delete(stream));
    stream.start();
  }

  /** One query for all the streams. They get their heartbeats even if it fails. */
  async tick(): Promise<void> {
    const sessionIds = [...new Set([...this.streams].map((stream) => stream.subscriber.sessionId))];
    const rows = sessionIds.length ? await lastSeqsOf(this.db, sessionIds).catch(() => []) : [];
    if (sessionIds.length) this.policies.masker().catch(() => {});
    const lastSeqs = new Map(rows.map(({ id, lastSeq }) => [id, lastSeq]));
    for (const stream of this.streams) stream.tick(lastSeqs.get(stream.subscriber.sessionId));
  }

  dropWhere(matches: (subscriber: Subscriber) => boolean): void {
    for (const stream of this.streams) if (matches(stream.subscriber)) stream.drop();
  }
}
