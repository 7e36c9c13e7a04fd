import { randomUUIDv7 } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { type ActiveTurn, type Clock, Dispossessed, drive, type Journal, SessionLog, type World } from '@muster/agent';
import { bashParser } from '@muster/bash';
import { type Bus, type LiveText, publishLogged, type RunnerClient, subjects } from '@muster/bus';
import type { LoggedEvent } from '@muster/contracts';
import { covers, sessionRight } from '@muster/policy';
import { type Logger, spanIn, type Tracing } from '@muster/service-kit';
import { abandon, type Claim, choiceIn, type GroupCommit, readClaimed, viewSession } from '@muster/store';
import { CHECK_SPECS, TOOL_SPECS } from '@muster/tools/specs';
import { metrics } from './metrics.ts';
import { type ModelServices, ModelUser } from './models/model-user.ts';
import { persist } from './persist.ts';
import { SessionPrograms } from './session-programs.ts';
import { SessionRunners } from './session-runners.ts';
import { Teller } from './telling/teller.ts';

const RIGHTS_FRESH_MS = 1000;
const PAUSE_AFTER_FAULT_SECONDS = 2;

export interface RunServices extends ModelServices {
  bus: Bus;
  commits: GroupCommit;
  live: LiveText;
  runners: RunnerClient;
  tracing: Tracing;
}

const clock: Clock = {
  now: () => new Date(),
  after(ms, callback) {
    const timer = setTimeout(callback, ms);
    return () => clearTimeout(timer);
  },
};

/** One session, from its claim until this worker gives it up: the loop, joined to the real world. */
export class SessionRun {
  private readonly halting = new AbortController();
  private readonly logger: Logger;
  private readonly log: SessionLog;
  private readonly models: ModelUser;
  private readonly runners: SessionRunners;
  private readonly teller: Teller;
  private allowed: { turnId: string; until: number } | undefined;

  constructor(
    private readonly services: RunServices,
    readonly claim: Claim,
  ) {
    const halt = this.halting.signal;
    setMaxListeners(0, halt);
    this.logger = services.logger.child({ sessionId: claim.sessionId });
    this.log = new SessionLog(this.journal(), clock, halt);
    this.models = new ModelUser(
      services,
      { id: claim.sessionId, epoch: claim.epoch },
      { sessionId: claim.sessionId, workspaceId: claim.copy.workspaceId },
      halt,
    );
    this.teller = new Teller(services, this.logger, claim.sessionId);
    this.runners = new SessionRunners(services, claim, halt, ({ turnId, id }) => {
      const trace = this.teller.stories.traceOf(turnId);
      return trace && spanIn(trace, id);
    });
  }

  /** Resolves when the session is given up, with when it should next be woken. Never rejects. */
  async run(isDraining: () => boolean): Promise<string | null> {
    if (this.claim.isTakeover) {
      metrics.takeovers.inc();
      this.logger.warn({ epoch: this.claim.epoch }, 'took the session over from a worker whose lease ran out');
    }
    try {
      return await drive(this.log, this.world(), isDraining);
    } catch (err) {
      const expected = err instanceof Dispossessed || this.halting.signal.aborted;
      if (!expected)
        this.logger.error({ err, turnId: this.log.state.turn?.id }, 'the turn loop failed; it will be resumed');
      await abandon(this.services.db, this.claim, expected ? 0 : PAUSE_AFTER_FAULT_SECONDS).catch(() => {});
      return null;
    } finally {
      this.halt();
      this.services.live.end(this.claim.sessionId);
      await this.models.close();
    }
  }

  /** The log has grown, to `lastSeq` if that is known. */
  notice(lastSeq = Number.POSITIVE_INFINITY): void {
    if (lastSeq <= this.log.seenSeq) return;
    // The next heartbeat notices again whatever this misses.
    this.log.readOn().catch(() => {});
  }

  halt(): void {
    this.halting.abort();
  }

  private journal(): Journal {
    const { db, commits } = this.services;
    const { sessionId, epoch } = this.claim;
    return {
      read: async (afterSeq) => {
        const read = await persist(this.halting.signal, () => readClaimed(db, this.claim, afterSeq));
        this.teller.hear(read.events);
        return read;
      },
      append: (append) =>
        commits.append({ sessionId, epoch, ...append }).catch((err) => {
          this.logger.warn({ err, turnId: append.events[0]?.turnId }, 'a commit failed');
          throw err;
        }),
      stored: (events) => this.announce(events),
    };
  }

  private announce(events: readonly LoggedEvent[]): void {
    const { bus, live } = this.services;
    for (const event of events) {
      this.teller.tell(event);
      if (event.type === 'model.finished') live.end(this.claim.sessionId, event.callId);
      if (event.type === 'tool.finished') this.runners.confirm(event.callId);
      if (event.type === 'turn.finished') bus.publish(subjects.usage);
    }
    publishLogged(bus, this.claim.sessionId, events);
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
        const policy = await persist(this.halting.signal, () => this.services.policies.of(copy.workspaceId, afresh));
        // The runner is to work by the same settings as the gate.
        copy.settings = policy.settings;
        return policy;
      },
      shellParser: bashParser,
      models: {
        reserve: (turn, cancel) => this.models.reserve(turn, cancel),
        defaultFor: (turn) => this.defaultModel(turn),
      },
      runners: this.runners,
      programs: new SessionPrograms(this.services.runners, this.runners, this.claim),
      tools: TOOL_SPECS,
      checkTools: CHECK_SPECS,
      hooks: [],
      publish: (delta) => this.services.live.add(this.claim.sessionId, delta),
    };
  }

  private defaultModel({ userId }: ActiveTurn): Promise<string | undefined> {
    const { db } = this.services;
    return persist(this.halting.signal, async () => {
      const view = await viewSession(db, { kind: 'session', id: this.claim.sessionId }, userId);
      const chosen = view && (await (await choiceIn(db, view.workspaceModels)).role('default'));
      return chosen?.kind === 'usable' ? chosen.name : undefined;
    });
  }

  private async mayAct({ id: turnId, userId }: ActiveTurn): Promise<boolean> {
    if (this.allowed?.turnId === turnId && this.allowed.until > performance.now()) return true;
    const by = { kind: 'session', id: this.claim.sessionId } as const;
    const view = await persist(this.halting.signal, () => viewSession(this.services.db, by, userId));
    if (!view || !covers(sessionRight(view.standing, view.session), 'write')) return false;
    this.allowed = { turnId, until: performance.now() + RIGHTS_FRESH_MS };
    return true;
  }
}
