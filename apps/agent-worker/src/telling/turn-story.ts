import type { LoggedEvent, Usage } from '@muster/contracts';
import { addUsage, NO_USAGE, sumUsd } from '@muster/metering';

/** What is known of a turn from its events so far. Times are in milliseconds. */
export interface TurnStory {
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

/** An event, its turn's story with it, and when what it ends had begun. */
export interface Told {
  event: LoggedEvent;
  story: TurnStory;
  at: number;
  since: number;
}

/** Follows the log, and not the process, so a turn that changed workers is still told whole. */
export class TurnStories {
  private readonly open = new Map<string, TurnStory>();
  private seq = 0;

  traceOf(turnId: string): string | undefined {
    return this.open.get(turnId)?.trace;
  }

  /** Undefined for an event that it has had, or whose turn has ended. */
  take(event: LoggedEvent): Told | undefined {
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
    const story = this.open.get(event.turnId);
    if (event.type === 'turn.finished') this.open.delete(event.turnId);
    return story && { event, story, at, since: add(story, event, at) ?? at };
  }
}

function add(story: TurnStory, event: LoggedEvent, at: number): number | undefined {
  function end(id: string): number | undefined {
    const since = story.begun.get(id);
    story.begun.delete(id);
    return since;
  }
  switch (event.type) {
    case 'turn.started':
      story.startedAt = at;
      return story.queuedAt;
    case 'model.started':
      story.model = event.model;
      return void story.begun.set(event.callId, at);
    case 'tool.started':
      return void story.begun.set(event.callId, at);
    case 'approval.requested':
      story.approvals++;
      return void story.begun.set(event.approvalId, at);
    case 'model.finished':
      story.modelCalls++;
      story.modelMs += event.durationMs ?? 0;
      story.usage = addUsage(story.usage, event.estimatedUsage ?? event.usage ?? NO_USAGE);
      story.costUsd = sumUsd([story.costUsd, event.costUsd ?? '0']);
      story.unpricedCalls += Number(event.costUsd === null);
      return end(event.callId);
    case 'tool.finished':
      story.toolCalls++;
      return end(event.callId);
    case 'approval.decided':
      story.waitedMs += at - (story.begun.get(event.approvalId) ?? at);
      return end(event.approvalId);
    case 'turn.finished':
      return story.queuedAt;
    default:
      return undefined;
  }
}
