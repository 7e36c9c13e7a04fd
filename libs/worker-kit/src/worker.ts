import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Presence, subjects, WakeUps } from '@muster/bus';
import { coalesced } from '@muster/contracts';
import {
  abandon,
  type Claim,
  claimDue,
  claimSession,
  endLease,
  heartbeat,
  isDatabaseAway,
  type Lease,
  markGone,
  type OverdueWorker,
  sharesOf,
} from '@muster/db';
import { gauge, repeat, waitFor } from '@muster/service-kit';
import { sessionsToYield } from './fair-share.ts';
import type { Draining, WorkerServices } from './services.ts';
import { SessionRun } from './session/session-run.ts';
import type { BuiltInTools, WorkerFeature } from './worker-feature.ts';

const LEASE_SECONDS = 8;
const HEARTBEAT_MS = 1000;
const SOON_MS = 60_000;

/** Claims sessions, keeps their lease, and tells each of new input. */
export class Worker {
  private readonly lease: Lease = { workerId: randomUUID(), seconds: LEASE_SECONDS };
  private readonly runs = new Map<string, SessionRun>();
  private readonly running = new Set<Promise<void>>();
  private readonly presence: Presence;
  private readonly wakeUps: WakeUps;
  private stopBeating = async (): Promise<void> => {};
  /** Before its first heartbeat it has no lease to claim under. */
  private isStarted = false;
  private isSweepFailing = false;
  private claiming = 0;
  /** More may be due than there is room for, so Postgres chooses who is next, and not the order of wake-ups. */
  private isCrowded = false;
  /** The users whose sessions have left it since it became crowded, the latest last. */
  private readonly served = new Set<string>();
  /** How many sessions of each user are to be handed on at their next step, of those that ran at the last sweep. */
  private yielding: { counts: Map<string, number>; among: Set<SessionRun> } | undefined;
  /** Claims that Postgres had at the last heartbeat and this worker did not. */
  private strays = new Set<string>();

  constructor(
    private readonly services: WorkerServices,
    private readonly features: readonly WorkerFeature[],
    private readonly tools: BuiltInTools,
    private readonly draining: Draining,
    private readonly maxSessions: number,
  ) {
    this.presence = new Presence(services.bus);
    this.wakeUps = new WakeUps(services.bus, { hasRoom: () => this.room() > 0, take: (id) => this.wake(id) });
  }

  private get isDraining(): boolean {
    return this.draining.signal.aborted;
  }

  /** Without NATS it can reach no runner and no client, so another worker should have its sessions. */
  private get isCutOff(): boolean {
    const { up, since } = this.services.bus.link;
    return !up && performance.now() - since > LEASE_SECONDS * 1000;
  }

  async start(): Promise<void> {
    const { db, bus, logger } = this.services;
    gauge('muster_running_sessions', 'Sessions that this worker has', () => this.runs.size);
    gauge(
      'muster_worker_load',
      'The share of its room for sessions that is taken',
      () => this.runs.size / this.maxSessions,
    );
    bus.subscribe(subjects.input(this.lease.workerId), (sessionId) => this.runs.get(sessionId)?.notice());
    // Once its heartbeat names a server, that server must know of the subscription, or others may take it for dead.
    await bus.roundTrip();
    await waitFor(logger, 'Postgres', () => heartbeat(db, this.lease, this.presence.server), isDatabaseAway);
    this.stopBeating = repeat(logger, 'the heartbeat', HEARTBEAT_MS, () => this.beat());
    this.isStarted = true;
    this.wakeUps.followRoom();
  }

  /** Lets the calls under way end, for `graceMs` at most, and hands every session on. */
  async stop(graceMs: number): Promise<void> {
    this.draining.abort();
    this.wakeUps.followRoom();
    await Promise.race([Promise.all(this.running), sleep(graceMs)]);
    for (const run of this.runs.values()) run.stop();
    await Promise.all([...this.running, this.stopBeating()]);
    this.services.runners.sendConfirmations();
    await endLease(this.services.db, this.lease.workerId);
  }

  private room(): number {
    const isTaking = this.isStarted && !this.isDraining && this.services.bus.link.up;
    return isTaking ? this.maxSessions - this.runs.size - this.claiming : 0;
  }

  /** What fails here, or finds no room, is left to the sweep. */
  private wake(sessionId: string): void {
    const claim = (): Promise<Claim[]> => claimSession(this.services.db, this.lease, sessionId);
    (this.isCrowded ? this.fill() : this.take(1, claim)).catch(() => {});
  }

  /** The heartbeat does not wait for it, so a slow claim costs no lease. */
  private startSweep(): void {
    this.sweep().catch((err) => {
      if (!this.isSweepFailing) this.services.logger.warn({ err }, 'the sweep is failing');
      this.isSweepFailing = true;
    });
  }

  private readonly sweep = coalesced(async () => {
    await this.fill();
    const isFull = this.runs.size >= this.maxSessions;
    const among = new Set(isFull ? this.runs.values() : []);
    this.yielding = isFull
      ? { counts: sessionsToYield(await sharesOf(this.services.db, this.lease.workerId)), among }
      : undefined;
    this.isSweepFailing = false;
  });

  /** One that has missed a heartbeat and has also closed its connection to NATS is dead. One that only stalls keeps its lease. */
  private async takeOverIfGone(worker: OverdueWorker): Promise<void> {
    if (!(await this.presence.hasLeft(subjects.input(worker.id), worker.natsServer))) return;
    await markGone(this.services.db, worker);
    this.startSweep();
  }

  /** Claims what is due, in fair order. */
  private readonly fill = coalesced(() =>
    this.take(0, async (room) => {
      const claims = await claimDue(this.services.db, this.lease, room, [...this.served]);
      this.isCrowded = claims.length === room;
      if (!this.isCrowded) this.served.clear();
      return claims;
    }),
  );

  private replace({ userId }: SessionRun): void {
    this.served.delete(userId);
    if (userId) this.served.add(userId);
    // The next sweep claims whatever this misses.
    this.fill().catch(() => {});
  }

  private yields(run: SessionRun): boolean {
    const { counts, among } = this.yielding ?? {};
    const left = counts?.get(run.userId) ?? 0;
    if (!left || !among?.has(run)) return false;
    counts?.set(run.userId, left - 1);
    return true;
  }

  private async take(expected: number, claim: (room: number) => Promise<Claim[]>): Promise<void> {
    const room = this.room();
    if (room <= 0) return;
    this.claiming += expected;
    try {
      for (const claimed of await claim(room)) this.begin(claimed);
    } finally {
      this.claiming -= expected;
      this.wakeUps.followRoom();
    }
  }

  private begin(claim: Claim): void {
    const { sessionId } = claim;
    const run = new SessionRun(this.services, claim, this.features, this.tools);
    this.runs.set(sessionId, run);
    this.isCrowded ||= this.runs.size >= this.maxSessions;
    let yields = false;
    const running = run
      .run((isPrepared) => {
        yields ||= !isPrepared && this.yields(run);
        return yields || this.isDraining || this.isCutOff;
      })
      .then((wakeAt) => {
        this.running.delete(running);
        if (this.runs.get(sessionId) === run) this.runs.delete(sessionId);
        this.wakeUps.followRoom();
        if (this.isCrowded) this.replace(run);
        // The sweep would find it too, up to a second later.
        const waitMs = Date.parse(wakeAt ?? '') - Date.now();
        if (waitMs < SOON_MS) setTimeout(() => this.wake(sessionId), Math.max(waitMs, 0) + 5).unref();
      });
    this.running.add(running);
  }

  private async beat(): Promise<void> {
    const { db } = this.services;
    const before = [...this.runs.values()];
    const { owned: rows, hasUnowned, overdue } = await heartbeat(db, this.lease, this.presence.server);
    if (hasUnowned || this.isCrowded || this.yielding) this.startSweep();
    // If this fails, the next heartbeat names that worker again.
    for (const worker of overdue) this.takeOverIfGone(worker).catch(() => {});

    const owned = new Map(rows.map(([id, epoch, lastSeq]) => [`${id} ${epoch}`, { id, epoch, lastSeq }]));
    for (const run of before) {
      const row = owned.get(keyOf(run.claim));
      // A model call needs no NATS, and would be paid for twice.
      if (row && (!this.isCutOff || run.isCallingModel)) run.notice(row.lastSeq);
      else run.stop();
    }
    for (const run of [...before, ...this.runs.values()]) owned.delete(keyOf(run.claim));
    // A claim whose reply was lost. One that is seen only once may just be on its way.
    for (const [key, { id, epoch }] of owned) if (this.strays.has(key)) await abandon(db, { sessionId: id, epoch }, 0);
    this.strays = new Set(owned.keys());
  }
}

const keyOf = ({ sessionId, epoch }: Claim): string => `${sessionId} ${epoch}`;
