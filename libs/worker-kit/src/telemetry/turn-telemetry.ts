import { isBilled, type LoggedEvent } from '@muster/contracts';
import type { Policies } from '@muster/db';
import type { Logger, Tracing } from '@muster/service-kit';
import { metrics } from '../metrics.ts';
import type { Line } from './log-lines.ts';
import { lineFor, wordsIn } from './log-lines.ts';
import { spanFor } from './spans.ts';
import type { TimedEvent, TurnTimeline } from './turn-timeline.ts';
import { TurnTimelines } from './turn-timeline.ts';

function count({ event, timeline: { model }, at, since }: TimedEvent): void {
  if (event.type === 'turn.started') metrics.queueSeconds.observe((at - since) / 1000);
  if (event.type === 'turn.finished') metrics.turns.inc({ status: event.status });
  if (event.type !== 'model.finished' || !isBilled(event)) return;
  metrics.modelCalls.inc({ model, finish: event.finish });
  if (event.firstTokenMs !== null) metrics.firstToken.observe({ model }, event.firstTokenMs / 1000);
}

/** Reports to the operator what one session's turns do: in the log, in the metrics and in traces. */
export class TurnTelemetry {
  timelines = new TurnTimelines();
  private readonly unreported = new Map<number, LoggedEvent>();

  constructor(
    private readonly services: { tracing: Tracing; policies: Policies },
    private readonly logger: Logger,
    private readonly sessionId: string,
  ) {}

  /** Goes on with the turns that were open when the session was claimed. */
  resume(open: Map<string, TurnTimeline>): void {
    this.timelines = new TurnTimelines(open);
  }

  /** What was read from the log. That may be this worker's own write, which is yet to be reported. */
  noteRead(events: readonly LoggedEvent[]): void {
    for (const event of events) this.unreported.set(event.seq, event);
  }

  /** Before a write is reported, all that the log has ahead of it is taken in silence. */
  private catchUp(seq: number): void {
    for (const event of this.unreported.values()) {
      if (event.seq < seq) this.timelines.take(event);
      if (event.seq <= seq) this.unreported.delete(event.seq);
    }
  }

  /** `line` is what a feature says of its own event. */
  report(event: LoggedEvent, line: Line | undefined): void {
    const { tracing, policies } = this.services;
    this.catchUp(event.seq);
    const { turnId } = event;
    const timed = this.timelines.take(event);
    if (!timed) return;
    count(timed);
    const [message, fields] = line ?? lineFor(timed) ?? [];
    if (message) this.logger[fields?.error ? 'warn' : 'info']({ turnId, ...fields }, message);
    const words = this.logger.isLevelEnabled('debug') && wordsIn(event);
    // A model may say a secret that it was never shown.
    if (words)
      policies.masker('everyone').then(
        (masker) => this.logger.debug({ turnId, ...masker.maskAll(words) }, `words of ${event.type}`),
        (err) => this.logger.warn({ err, turnId }, 'the words of an event could not be masked, and are not logged'),
      );
    const span = tracing.record && spanFor(timed, this.sessionId);
    if (span) tracing.record?.(span);
  }
}
