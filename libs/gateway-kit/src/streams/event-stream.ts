import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { type Bus, type FeedItem, followSession, subjects } from '@muster/bus';
import { type Db, type MaskScope, type Policies, readEvents, readStepUpTo } from '@muster/db';
import type { Masker } from '@muster/secrets';
import type { Logger } from '@muster/service-kit';
import { EVENT_STREAM_HEADERS } from '../http/event-streams.ts';
import type { EventFilter } from '../reader-filter.ts';
import { StreamPosition } from './stream-position.ts';

const PAGE_EVENTS = 200;
const SLICE_BYTES = 64 * 1024;
/** A client that stays this far behind the live feed is dropped. It loses nothing: it can resume. */
const MAX_BACKLOG = 2 * 1024 * 1024;
/** One burst can put a client that reads well that far behind, for a moment. */
const BURST = { ms: 500, bytes: 32 * 1024 * 1024 };
const MAX_STALL_MS = 30_000;
const HEARTBEAT = ': heartbeat\n\n';
const HEARTBEAT_MS = 4000;
/** A stream with no open call and no news for so long is quiet, and is seen to only this often. */
const QUIET = { afterMs: 20_000, tickMs: 20_000 };
const RESEND_PAUSE_MS = 250;

export interface Subscriber {
  sessionId: string;
  userId: string;
  tokenId: string;
  tokenExpiresAt: string | null;
  afterSeq: number;
  scope: MaskScope;
  shown: EventFilter;
}

/** One client's view of one session: the log without a gap, then the live feed, and the log again if that has one. */
export class EventStream {
  private readonly position: StreamPosition;
  private readonly closed = new AbortController();
  /** While the log is being read, the live feed waits here. */
  private held: { items: FeedItem[]; size: number } | undefined;
  private burstEnds: NodeJS.Timeout | undefined;
  private masker: Masker | undefined;
  private textMissing = false;
  private isChunked = false;
  private askedAt = Number.NEGATIVE_INFINITY;
  private wroteAt = performance.now();
  private newsAt = performance.now();
  private tickedAt = performance.now();

  constructor(
    private readonly services: { db: Db; bus: Bus; logger: Logger; policies: Policies },
    readonly subscriber: Subscriber,
    private readonly response: ServerResponse,
  ) {
    this.position = new StreamPosition(subscriber.afterSeq, subscriber.shown);
  }

  /** `isEmpty` says that the log was, a moment ago. */
  start(isEmpty: boolean): void {
    const { db, bus } = this.services;
    const { sessionId, afterSeq } = this.subscriber;
    const unfollow = followSession(bus, sessionId, (items, size) => this.onFeed(items, size));
    this.response.once('close', () => {
      unfollow();
      this.closed.abort('closed');
    });
    this.response.writeHead(200, EVENT_STREAM_HEADERS);
    // Node would make four writes of each chunk. The stream never ends but by breaking off, so it needs no last one.
    this.isChunked = this.response.chunkedEncoding;
    this.response.chunkedEncoding = false;
    this.write(': connected\n\n');
    // A first event that slips past the subscription is followed by others, which show the gap.
    if (isEmpty) return;
    void this.catchUp(async () => {
      // Once the server has the subscription, whatever the read misses is in the feed.
      await bus.roundTrip();
      if (afterSeq) for (const event of await readStepUpTo(db, sessionId, afterSeq)) this.position.track(event);
    });
  }

  /** Open tabs far outnumber running turns. What a quiet one misses also shows as a gap at its next event. */
  isDue(now: number): boolean {
    const { tokenExpiresAt } = this.subscriber;
    if (tokenExpiresAt && Date.parse(tokenExpiresAt) <= Date.now()) return true;
    return this.position.hasOpenCalls || now - this.newsAt < QUIET.afterMs || now - this.tickedAt > QUIET.tickMs;
  }

  /** Called every few seconds, since the feed can lose messages without a trace. */
  tick(lastSeq: number | undefined): void {
    this.tickedAt = performance.now();
    this.masker = undefined;
    if (this.held) return;
    if (performance.now() - this.wroteAt > HEARTBEAT_MS) this.write(HEARTBEAT);
    if (lastSeq !== undefined && lastSeq > this.position.seq) void this.catchUp();
    else if (this.textMissing) this.askForText();
  }

  /** The client is expected to come back. */
  drop(): void {
    this.response.destroy();
  }

  async catchUp(first?: () => Promise<void>): Promise<void> {
    if (this.held) return;
    const held = { items: [], size: 0 };
    this.held = held;
    try {
      await first?.();
      for (let more = true; more && !this.closed.signal.aborted; ) more = await this.sendPage();
    } catch {
      // Without the first step the stream cannot be right. Otherwise the next tick tries again.
      if (first) this.drop();
      return;
    } finally {
      this.held = undefined;
    }
    this.onFeed(held.items, 0);
    if (this.position.hasOpenCalls) this.askForText();
  }

  private async sendPage(): Promise<boolean> {
    const { events, more } = await readEvents(
      this.services.db,
      this.subscriber.sessionId,
      this.position.seq,
      PAGE_EVENTS,
    );
    const masker = await this.services.policies.masker(this.subscriber.scope);
    const steps = masker.maskKnown(events).map((event) => this.position.advance({ event }));
    const bytes = Buffer.from(steps.map((step) => (step.kind === 'send' ? step.frame : '')).join(''));
    // In slices, so that a client that reads slowly is not taken for one that has stopped.
    for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
      if (this.write(bytes.subarray(at, at + SLICE_BYTES))) continue;
      const stalled = setTimeout(() => this.dropAsSlow(), MAX_STALL_MS);
      await once(this.response, 'drain', { signal: this.closed.signal }).finally(() => clearTimeout(stalled));
    }
    return more;
  }

  /** A model can only repeat what it knew when its call began, so its deltas need no fresh look at the secrets. */
  private maskerFor(items: readonly FeedItem[]): Masker | undefined {
    if (!this.masker || items.some(({ event }) => event.type !== 'text.delta' && event.type !== 'reasoning.delta'))
      this.masker = this.services.policies.lastMasker(this.subscriber.scope);
    return this.masker;
  }

  private onFeed(items: readonly FeedItem[], size: number): void {
    if (this.held) {
      this.held.items.push(...items);
      this.held.size += size;
      if (this.held.size > MAX_BACKLOG) this.onOverflow(this.held);
      return;
    }

    if (!items.length) return;
    const masker = this.maskerFor(items);
    if (!masker) {
      if (this.closed.signal.aborted) return;
      // Reading the log loads the secrets too, and the feed waits meanwhile.
      void this.catchUp();
      return this.onFeed(items, size);
    }

    let frames = '';
    for (const [index, item] of items.entries()) {
      const step = this.position.advance(maskItem(item, masker));
      if (step.kind === 'send') frames += step.frame;
      if (step.kind === 'text-gap') this.askForText();
      if (step.kind === 'log-gap') {
        if (frames) this.write(frames);
        void this.catchUp();
        return this.onFeed(items.slice(index + 1), 0);
      }
    }
    if (frames) this.write(frames);
    this.watchBacklog();
  }

  private watchBacklog(): void {
    const backlog = this.response.writableLength;
    if (backlog > BURST.bytes) return this.dropAsSlow();
    if (backlog <= MAX_BACKLOG || this.burstEnds) return;
    this.burstEnds = setTimeout(() => {
      this.burstEnds = undefined;
      if (this.response.writableLength > MAX_BACKLOG) this.dropAsSlow();
    }, BURST.ms);
  }

  private dropAsSlow(): void {
    if (this.response.destroyed) return;
    this.services.logger.info(this.subscriber, 'dropped a client that is not reading');
    this.drop();
  }

  /** The feed is let go, and its gaps are mended like any other. A client that takes nothing meanwhile is dropped. */
  private onOverflow(held: { items: FeedItem[]; size: number }): void {
    held.items.length = 0;
    held.size = 0;
    const { wroteAt } = this;
    setTimeout(() => this.response.writableNeedDrain && this.wroteAt === wroteAt && this.dropAsSlow(), BURST.ms);
  }

  private askForText(): void {
    this.textMissing = performance.now() - this.askedAt < RESEND_PAUSE_MS;
    if (this.textMissing) return;
    this.askedAt = performance.now();
    this.services.bus.publish(subjects.resend, this.subscriber.sessionId);
  }

  private write(data: string | Buffer): boolean {
    this.wroteAt = performance.now();
    if (data !== HEARTBEAT) this.newsAt = this.wroteAt;
    return this.response.write(this.isChunked ? asChunk(data) : data);
  }
}

/** Live text comes straight from a runner or a provider, and the log has the model's calls as it made them. */
function maskItem(item: FeedItem, masker: Masker): FeedItem {
  const { event } = item;
  if (!('offset' in event)) {
    const masked = masker.maskKnown(event);
    return masked === event ? item : { event: masked };
  }
  const text = masker.blank(event.text);
  return text === event.text ? item : { event: { ...event, text } };
}

function asChunk(data: string | Buffer): string | Buffer {
  const head = `${Buffer.byteLength(data).toString(16)}\r\n`;
  return typeof data === 'string'
    ? `${head}${data}\r\n`
    : Buffer.concat([Buffer.from(head), data, Buffer.from('\r\n')]);
}
