import type { ServiceName } from '@muster/contracts';
import type { Logger } from './logger.ts';
import type { Tracing } from './tracing.ts';

/**
 * A service stops in this order:
 * - `resign`: leave the background work to another replica.
 * - `drain`: wait for the requests and turns that are under way, while everything still works.
 * - `work`: end jobs and clients.
 * - `handover`: answer no more requests, and leave what is held here to other replicas.
 * - `bus`: close the connection to NATS.
 * - `release`: close the database.
 */
const STOP_PHASES = ['resign', 'drain', 'work', 'handover', 'bus', 'release'] as const;
export type StopPhase = (typeof STOP_PHASES)[number];

export class ServiceContext {
  private readonly stopper = new AbortController();
  /** Aborted before the first step of stopping, for what a drain would otherwise wait for in vain. */
  readonly stopping = this.stopper.signal;
  private readonly steps: { step: () => unknown; phase: StopPhase }[] = [];

  constructor(
    readonly service: ServiceName,
    readonly logger: Logger,
    readonly tracing: Tracing,
  ) {}

  /** Registers a step of stopping. Within a phase, the step that was registered last runs first. */
  onStop(step: () => unknown, phase: StopPhase = 'work'): void {
    this.steps.unshift({ step, phase });
  }

  async stop(): Promise<void> {
    this.stopper.abort();
    for (const { step } of STOP_PHASES.flatMap((phase) => this.steps.filter((one) => one.phase === phase))) {
      try {
        await step();
      } catch (err) {
        this.logger.warn({ err }, 'a step of stopping failed');
      }
    }
  }
}
