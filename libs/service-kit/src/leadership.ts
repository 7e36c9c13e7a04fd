import { randomUUID } from 'node:crypto';
import { Bus } from '@muster/bus';
import { Db, type LedService, takeLead } from '@muster/db';
import type { FactoryProvider } from '@nestjs/common';
import { ServiceContext } from './context.ts';
import { factory, type Token, type ValuesOf } from './providers.ts';
import { type Repetition, repeat, repeating } from './repeat.ts';

const RENEW_MS = 2000;
const LEASE_SECONDS = 5;

/**
 * Chooses one of a service's replicas for the background work that looks at everything. That only saves work: two may
 * think that they lead, as after a pause, so each job must still be safe to do twice at once.
 */
export class Leadership {
  isLeader = false;
  private readonly holder = randomUUID();

  constructor(
    private readonly db: Db,
    private readonly bus: Pick<Bus, 'link'>,
    private readonly service: LedService,
  ) {}

  /** Without NATS a replica can do only part of the work, so it leads only until another asks. */
  async renew(): Promise<void> {
    this.isLeader = await takeLead(this.db, this.service, this.holder, this.bus.link.up ? LEASE_SECONDS : 0);
  }

  async resign(): Promise<void> {
    if (!this.isLeader) return;
    this.isLeader = false;
    await takeLead(this.db, this.service, this.holder, 0);
  }
}

export const leadershipOf = (service: LedService): FactoryProvider =>
  factory(Leadership, [ServiceContext, Db, Bus], (context, db, bus) => {
    const leadership = new Leadership(db, bus, service);
    const stop = repeat(context.logger, 'choosing a leader', RENEW_MS, () => leadership.renew());
    context.onStop(() => {
      // A drain must not wait for Postgres. If this fails, the lease runs out.
      stop()
        .then(() => leadership.resign())
        .catch(() => {});
    }, 'resign');
    return leadership;
  });

interface LedRepetition extends Repetition {
  /** For a queue that replicas can work off together: how often the others look whether there is a backlog to join. */
  othersMs?: number;
}

/** As `repeating`, in only one of the service's replicas. */
export function repeatingInLeader<const Tokens extends readonly Token[]>(
  { othersMs = Number.POSITIVE_INFINITY, ...repetition }: LedRepetition,
  inject: Tokens,
  job: (...values: ValuesOf<Tokens>) => Promise<void>,
): FactoryProvider {
  let lookedAt = performance.now();
  return repeating(repetition, [Leadership, ...inject], async (leadership, ...values) => {
    if (!leadership.isLeader && performance.now() - lookedAt < othersMs) return;
    lookedAt = performance.now();
    await job(...(values as ValuesOf<Tokens>));
  });
}
