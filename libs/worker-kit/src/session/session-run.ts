import { randomUUIDv7 } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { bashParser } from '@muster/bash';
import { hostPathOf, isStored, stamp, type TurnError } from '@muster/contracts';
import {
  type ActiveTurn,
  type Clock,
  drive,
  giveUp,
  type Journal,
  LeaseLostError,
  type MustLeave,
  SessionLog,
  type World,
} from '@muster/core';
import { abandon, type Claim, CRASH_LIMITS, isProgress, openStepsOf, setCrashCount, viewSession } from '@muster/db';
import { covers, sessionRight } from '@muster/policy';
import { faultPoint, type Logger, spanIn } from '@muster/service-kit';
import { withDbRetry } from '../db-retry.ts';
import { metrics } from '../metrics.ts';
import { chooseModel } from '../models/choose-model.ts';
import { callerOf, ModelClient } from '../models/model-client.ts';
import { SessionRunners } from '../runners/session-runners.ts';
import type { WorkerServices } from '../services.ts';
import { TurnTelemetry } from '../telemetry/turn-telemetry.ts';
import type { BuiltInTools, ClaimedSession, SessionFeature, WorkerFeature } from '../worker-feature.ts';
import { archiveOf } from './archive.ts';
import { journalOf } from './journal.ts';

const RIGHTS_FRESH_MS = 1000;
const SURVIVED_MS = 5000;
const PAUSE_AFTER_FAULT_SECONDS = 2;

/** Made once, since every claim ends with it and a stack trace is dear. */
const HALTED = AbortSignal.abort().reason;

const TOO_MANY_CRASHES: TurnError = {
  code: 'too_many_crashes',
  detail:
    "One worker after another died or failed on this session, so its turns were given up. The agent-workers' logs say more.",
};

const clock: Clock = {
  now: () => new Date(),
  after(ms, callback) {
    const timer = setTimeout(callback, ms);
    return () => clearTimeout(timer);
  },
};

/** One session, from its claim until this worker gives it up: the loop, joined to the real world. */
export class SessionRun implements ClaimedSession {
  private readonly halting = new AbortController();
  readonly halt = this.halting.signal;
  readonly models: ModelClient;
  readonly runners: SessionRunners;
  readonly features: readonly SessionFeature[];
  private readonly logger: Logger;
  /** Resolves at its first progress, when it has outlived the suspicion of a crash, or when it is given up. */
  private readonly madeProgress = Promise.withResolvers<void>();
  private readonly journal: Journal;
  private readonly log: SessionLog;
  private readonly telemetry: TurnTelemetry;
  private hasBegun = false;
  private allowed: { turnId: string; userId: string; until: number } | undefined;

  constructor(
    readonly services: WorkerServices,
    readonly claim: Claim,
    features: readonly WorkerFeature[],
    private readonly tools: BuiltInTools,
  ) {
    const { halt } = this;
    setMaxListeners(0, halt);
    const allowed = claim.prefetched?.allowed;
    this.allowed = allowed && { ...allowed, until: performance.now() + RIGHTS_FRESH_MS };
    this.logger = services.logger.child({ sessionId: claim.sessionId });
    this.journal = journalOf(services, claim, halt, this.logger, {
      onLoaded: ({ timelines }) => this.telemetry.resume(timelines),
      onRead: (events) => this.telemetry.noteRead(events),
      onStored: (event) => {
        this.telemetry.report(event, this.features.map(({ logLineFor }) => logLineFor?.(event)).find(Boolean));
        if (event.type === 'tool.finished') this.runners.confirm(event.callId);
        for (const { onStored } of this.features) onStored?.(event);
        if (isProgress(event)) this.madeProgress.resolve();
      },
    });
    this.models = new ModelClient(
      services,
      { id: claim.sessionId, epoch: claim.epoch },
      { sessionId: claim.sessionId, workspaceId: claim.copy.workspaceId, copyId: claim.copy.id },
      halt,
    );
    this.telemetry = new TurnTelemetry(services, this.logger, claim.sessionId);
    this.runners = new SessionRunners(
      services,
      claim,
      halt,
      ({ turnId, id }) => {
        const trace = this.telemetry.timelines.traceOf(turnId);
        return { userId: this.userId, trace: trace && spanIn(trace, id) };
      },
      () => this.userId,
      () => this.features,
    );
    this.features = features.flatMap((feature) => feature.forSession(this));
    this.log = new SessionLog(this.journal, clock, halt, this.features);
  }

  get turn(): ActiveTurn | null {
    return this.log.state.turn;
  }

  /** The sender of the turn under way, or else of the last that ran here. Empty before the first. */
  get userId(): string {
    return this.log.state.turn?.userId ?? this.allowed?.userId ?? '';
  }

  get isCallingModel(): boolean {
    return this.log.state.turn?.phase.kind === 'calling';
  }

  /** Resolves when the session is given up, with when it should next be woken. Never rejects. */
  async run(mustLeave: MustLeave): Promise<string | null> {
    faultPoint('after claim');
    if (this.claim.isTakeover) {
      metrics.takeovers.inc();
      this.logger.warn({ epoch: this.claim.epoch }, 'took the session over from a worker that died or stalled');
    }
    try {
      if (this.claim.crashCount >= CRASH_LIMITS.giveUp) return await this.giveUpTurns();
      if (this.claim.crashCount) await this.quarantineCrashLoop();
      this.hasBegun = true;
      return await drive(this.log, this.world(), mustLeave);
    } catch (err) {
      const expected = err instanceof LeaseLostError || this.halt.aborted;
      if (!expected)
        this.logger.error({ err, turnId: this.log.state.turn?.id }, 'the turn loop failed; it will be resumed');
      // If this fails too, the next heartbeat finds the claim without a run, and gives it up.
      await abandon(this.services.db, this.claim, expected ? 0 : PAUSE_AFTER_FAULT_SECONDS).catch(() => {});
      return null;
    } finally {
      this.stop();
      this.services.live.end(this.claim.sessionId);
      await this.models.close();
    }
  }

  /** The log has grown, to `lastSeq` if that is known. */
  notice(lastSeq = Number.POSITIVE_INFINITY): void {
    // Until the loop has begun, reading the log would escape the quarantine.
    if (!this.hasBegun || lastSeq <= this.log.seenSeq) return;
    // The next heartbeat notices again whatever this misses.
    this.log.readOn().catch(() => {});
  }

  stop(): void {
    this.halting.abort(HALTED);
    this.madeProgress.resolve();
  }

  /** Waits for its turn if it is in quarantine, and counts a crash ahead, which any progress takes back. */
  private async quarantineCrashLoop(): Promise<void> {
    const { db, quarantine } = this.services;
    const { halt } = this;
    const { crashCount } = this.claim;
    if (crashCount >= CRASH_LIMITS.quarantine) {
      await Promise.race([quarantine.enter(this.claim, this.madeProgress.promise), this.madeProgress.promise]);
      halt.throwIfAborted();
      await withDbRetry(halt, () => setCrashCount(db, this.claim, crashCount + 1));
    }
    // What kills a worker later than this is a model's answer, whose losses the log counts, or a result that kills the next at once.
    // It fails only if the session is given up first, and then the crash stays counted.
    sleep(SURVIVED_MS, undefined, { signal: halt })
      .then(() => withDbRetry(halt, () => setCrashCount(db, this.claim, 0)))
      .then(this.madeProgress.resolve)
      .catch(() => {});
  }

  /** If an input comes first, the session is claimed again and this is tried anew. */
  private async giveUpTurns(): Promise<null> {
    const { db } = this.services;
    await setCrashCount(db, this.claim, this.claim.crashCount + 1);
    const { turns, lastSeq: afterSeq } = await openStepsOf(db, this.claim);
    // It has read them and lives, so a conflict from here on counts as no crash.
    await setCrashCount(db, this.claim, this.claim.crashCount);
    const drafts = turns.flatMap(({ id, step }) => giveUp(id, step, TOO_MANY_CRASHES));
    const events = stamp(drafts, afterSeq, clock.now().toISOString());
    if (!isStored(await this.journal.append({ afterSeq, events, release: { wakeAt: null } })))
      throw new LeaseLostError();
    this.journal.stored(events);
    this.logger.error({ turnId: turns[0]?.id }, 'gave up a turn that workers keep dying on');
    // What kills may be in its log, and would be met by each later turn.
    await setCrashCount(db, this.claim, CRASH_LIMITS.giveUp - 1);
    return null;
  }

  private world(): World {
    const { copy, sessionId } = this.claim;
    return {
      sessionId,
      clock,
      newId: randomUUIDv7,
      random: Math.random,
      mayAct: (turn) => this.mayAct(turn),
      get settings() {
        return copy.settings;
      },
      policy: async (afresh) => {
        const policy = await withDbRetry(this.halt, () => this.services.policies.of(copy.workspaceId, afresh));
        // The runner is to work by the same settings as the gate.
        copy.settings = policy.settings;
        return policy;
      },
      shellParser: bashParser,
      hostPath: hostPathOf(copy.source),
      models: {
        reserve: (turn, cancel, instead) => this.models.reserve({ ...callerOf(turn), ...instead }, cancel),
        defaultFor: async (turn) => {
          const chosen = await chooseModel(this, turn, (choice) => choice.role('default'));
          return chosen?.kind === 'usable' ? chosen.name : undefined;
        },
      },
      archive: archiveOf(this.services, sessionId, this.logger, this.halt),
      runners: this.runners,
      tools: this.tools.offered,
      ownTools: this.tools.own,
      publish: (delta) => this.services.live.add(this.claim.sessionId, delta),
    };
  }

  private async mayAct({ id: turnId, userId }: ActiveTurn): Promise<boolean> {
    if (this.allowed?.turnId === turnId && this.allowed.until > performance.now()) return true;
    const by = { kind: 'session', id: this.claim.sessionId } as const;
    const view = await withDbRetry(this.halt, () => viewSession(this.services.db, by, userId));
    if (!view || !covers(sessionRight(view.standing, view.session), 'write')) return false;
    this.allowed = { turnId, userId, until: performance.now() + RIGHTS_FRESH_MS };
    return true;
  }
}
