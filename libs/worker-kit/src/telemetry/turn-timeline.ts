import type { LoggedEvent, Usage } from '@muster/contracts';
import { addUsage, NO_USAGE, sumUsd } from '@muster/metering';

/** What is known of a turn from its events so far. Times are in milliseconds. */
export interface TurnTimeline {
  userId: string;
  trace: string | undefined;
  model: string;
  queuedAt: number;
  startedAt: number | undefined;
  /** When each call and approval that is still open began. */
  begun: Map<string, number>;
  modelCalls: number;
  toolCalls: number;
  approvals: number;
  modelMs: number;
  waitedMs: number;
  usage: Usage;
  costUsd: string;
  unpricedCalls: number;
}

/** An event, its turn's timeline with it, and when what it ends had begun. */
export interface TimedEvent {
  event: LoggedEvent;
  timeline: TurnTimeline;
  at: number;
  since: number;
}

/** Follows the log, and not the process, so a turn that changed workers is still timed whole. */
export class TurnTimelines {
  private seq = 0;

  /** It keeps `open` up to date. */
  constructor(private readonly open = new Map<string, TurnTimeline>()) {}

  traceOf(turnId: string): string | undefined {
    return this.open.get(turnId)?.trace;
  }

  /** Undefined for an event that it has had, or whose turn has ended. */
  take(event: LoggedEvent): TimedEvent | undefined {
    if (event.seq <= this.seq) return undefined;
    this.seq = event.seq;
    const at = Date.parse(event.at);
    if (event.type === 'turn.queued') {
      const { userId, trace, model } = event;
      const counts = { modelCalls: 0, toolCalls: 0, approvals: 0, modelMs: 0, waitedMs: 0, unpricedCalls: 0 };
      this.open.set(event.turnId, {
        userId,
        trace,
        model,
        queuedAt: at,
        startedAt: undefined,
        begun: new Map(),
        usage: NO_USAGE,
        costUsd: '0',
        ...counts,
      });
    }
    const timeline = this.open.get(event.turnId);
    if (event.type === 'turn.finished') this.open.delete(event.turnId);
    return timeline && { event, timeline, at, since: add(timeline, event, at) ?? at };
  }
}

function add(timeline: TurnTimeline, event: LoggedEvent, at: number): number | undefined {
  function end(id: string): number | undefined {
    const since = timeline.begun.get(id);
    timeline.begun.delete(id);
    return since;
  }
  switch (event.type) {
    case 'turn.started':
      timeline.startedAt = at;
      return timeline.queuedAt;
    case 'model.started':
      timeline.model = event.model;
      return void timeline.begun.set(event.callId, at);
    case 'tool.started':
      return void timeline.begun.set(event.callId, at);
    case 'approval.requested':
      timeline.approvals++;
      return void timeline.begun.set(event.approvalId, at);
    case 'model.finished':
      timeline.modelCalls++;
      timeline.modelMs += event.durationMs ?? 0;
      timeline.usage = addUsage(timeline.usage, event.estimatedUsage ?? event.usage ?? NO_USAGE);
      timeline.costUsd = sumUsd([timeline.costUsd, event.costUsd ?? '0']);
      timeline.unpricedCalls += Number(event.costUsd === null);
      return end(event.callId);
    case 'tool.finished':
      timeline.toolCalls++;
      return end(event.callId);
    case 'approval.decided':
      timeline.waitedMs += at - (timeline.begun.get(event.approvalId) ?? at);
      return end(event.approvalId);
    case 'turn.finished':
      return timeline.queuedAt;
    default:
      return undefined;
  }
}
