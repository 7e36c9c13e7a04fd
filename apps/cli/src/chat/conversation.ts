import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Approval,
  LIMITS,
  routes,
  type Session,
  type SessionCost,
  type SessionEvent,
  type WhenBusy,
} from '@muster/api';
import { type Client, follow, isTransient, PagedTranscript } from '@muster/client';
import type { Row, Snapshot } from '@muster/transcript';

const APPROVALS_POLL_MS = 2000;
const RETRY_MS = 500;

/** One session as it is now, kept so by its events. */
export class Conversation {
  isConnected = true;
  /** Its own and its children's, oldest first. */
  approvals: Approval[] = [];
  /** Of the turns that have not been read. */
  earlierCost: SessionCost | undefined;
  private readonly transcript: PagedTranscript;
  private readonly closing = new AbortController();
  private isOpen = false;
  private current: Snapshot | undefined;
  private approvalReads = 0;
  /** The turns that were sent from here, and have not ended. */
  private readonly ownTurns = new Set<string>();

  constructor(
    private readonly client: Client,
    public session: Session,
    private readonly onChange: () => void,
  ) {
    this.transcript = new PagedTranscript(client, session.id);
  }

  /** Undefined until the last turns have been read. */
  get snapshot(): Snapshot | undefined {
    if (this.isOpen) this.current ??= this.transcript.snapshot();
    return this.current;
  }

  get hasEarlier(): boolean {
    return this.transcript.hasEarlier;
  }

  /** Reads earlier turns until the rows are enough. */
  async readBackUntil(isEnough: (rows: readonly Row[]) => boolean): Promise<void> {
    while (this.hasEarlier && !isEnough(this.snapshot?.rows ?? []))
      await this.read(() => this.transcript.readEarlier());
  }

  readAll(): Promise<void> {
    return this.read(() => this.transcript.readAll());
  }

  /** Ends when it is closed. It waits for a server that is away, and fails only if the server refuses. */
  async watch(): Promise<void> {
    const { signal } = this.closing;
    const onConnection = (isUp: boolean): void => {
      this.isConnected = isUp;
      this.onChange();
    };
    const readEvents = async (): Promise<void> => {
      await this.open(signal, onConnection);
      const options = {
        after: this.transcript.seq,
        signal,
        onConnection,
        reconnectTimeoutMs: Number.POSITIVE_INFINITY,
      };
      for await (const event of follow(this.client, this.session.id, options)) this.apply(event);
    };
    await Promise.all([readEvents(), this.pollApprovals(signal)]).catch((error) => {
      if (!signal.aborted) throw error;
    });
  }

  close(): void {
    this.closing.abort();
  }

  async send(text: string, whenBusy: WhenBusy, idempotencyKey: string, signal: AbortSignal): Promise<void> {
    const body = { text, whenBusy, afterFailure: 'wait' } as const;
    const input = { params: { id: this.session.id }, body, idempotencyKey, signal };
    this.ownTurns.add((await this.client.call(routes.createTurn, input)).id);
  }

  /** Stops the turn, and first those that were queued from here, which would else begin. Their texts are given back. */
  async stop(giveBack: (text: string) => void): Promise<void> {
    const { turn, queued = [] } = this.snapshot ?? {};
    // A held turn may be from an earlier chat, and this is the only way to take it out.
    const held = queued.flatMap(({ turnId, heldUntil }) => (heldUntil && !turn ? turnId : []));
    const others = [...new Set([...held, ...this.ownTurns])].filter((id) => id !== turn?.id);
    for (const id of [...others.reverse(), ...(turn ? [turn.id] : [])]) {
      await this.client.call(routes.cancelTurn, { params: { id } });
      const text = queued.find(({ turnId }) => turnId === id)?.text;
      if (text) giveBack(text);
      this.ownTurns.delete(id);
    }
  }

  async readApprovals(): Promise<void> {
    const read = ++this.approvalReads;
    const query = { sessionId: this.session.id, status: 'pending', limit: LIMITS.pageItems } as const;
    // The poll tries again.
    const page = await this.client.call(routes.listApprovals, { query }).catch(() => undefined);
    if (!page || read !== this.approvalReads) return;
    this.approvals = page.items;
    this.onChange();
  }

  private async open(signal: AbortSignal, onConnection: (isUp: boolean) => void): Promise<void> {
    for (;;) {
      try {
        await this.read(() => this.transcript.catchUp(this.session.lastSeq, signal));
        break;
      } catch (error) {
        if (!isTransient(error)) throw error;
        onConnection(false);
        await sleep(RETRY_MS, undefined, { signal });
      }
    }
    this.isOpen = true;
    this.onChange();
    if (this.transcript.seq) void this.readApprovals();
  }

  private async read(events: () => Promise<void>): Promise<void> {
    await events();
    const input = { params: { id: this.session.id }, query: { before: this.transcript.firstSeq } };
    this.earlierCost = this.hasEarlier ? await this.client.call(routes.getSessionCost, input) : undefined;
    this.current = undefined;
    this.onChange();
  }

  private apply(event: SessionEvent): void {
    this.transcript.apply(event);
    this.current = undefined;
    if (event.type === 'turn.finished') this.ownTurns.delete(event.turnId);
    if (/^(approval\.|(turn|child)\.finished)/.test(event.type)) void this.readApprovals();
    if (event.type === 'turn.started') void this.readSession();
    this.onChange();
  }

  /** Its title is set by the first message, and its mode and model may be changed elsewhere. */
  private async readSession(): Promise<void> {
    const before = this.session;
    const read = await this.client.call(routes.getSession, { params: { id: before.id } }).catch(() => before);
    if (this.session === before) this.session = read;
    this.onChange();
  }

  /** What a child asks is in that child's log, so no event here tells of it. */
  private async pollApprovals(signal: AbortSignal): Promise<void> {
    for (;;) {
      await sleep(APPROVALS_POLL_MS, undefined, { signal });
      const { turn, hasRunningChildren } = this.snapshot ?? {};
      if (turn?.isWaiting || hasRunningChildren || this.approvals.length) await this.readApprovals();
    }
  }
}
