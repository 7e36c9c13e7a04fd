import {
  type CallOutcome,
  type DraftOf,
  type Finish,
  type Held,
  isBilled,
  isFlowTool,
  type LoggedEvent,
  type Rates,
  splitModelName,
  type Terms,
  type TurnStatus,
} from '@muster/contracts';

// These rows reach Postgres as JSON, so their fields are named as its columns are.
interface TurnChange {
  session_id: string;
  id: string;
  status?: TurnStatus | 'held';
  answer_seq?: number;
  end_seq?: number;
}

interface CallOpening {
  session_id: string;
  id: string;
  turn_id: string;
  provider: string;
  model: string;
  hold_usd: string | null;
  held: Held | undefined;
  /** Else it is its turn's. */
  kind: 'summary' | 'external' | undefined;
}

interface CallSettlement {
  session_id: string | null;
  id: string;
  outcome: CallOutcome;
  input: number | undefined;
  cache_read: number | undefined;
  cache_write: number | undefined;
  output: number | undefined;
  reasoning: number | undefined;
  estimated: boolean;
  rates: Rates | null;
  terms: Terms | undefined;
  cost_usd: string | null;
  duration_ms: number | null;
  first_token_ms: number | null;
}

const outcomeOf = (finish: Finish): CallOutcome =>
  finish === 'error' || finish === 'cancelled' || finish === 'unknown' ? finish : 'ok';

export type Settled = Omit<DraftOf<'model.finished'>, 'type' | 'turnId' | 'text' | 'reasoning' | 'toolCalls'>;

export function settlementOf(session_id: string | null, call: Settled): CallSettlement {
  const usage = call.estimatedUsage ?? call.usage;
  return {
    session_id,
    id: call.outside?.promptId ?? call.callId,
    outcome: call.error && call.finish === 'content_filter' ? 'error' : outcomeOf(call.finish),
    input: usage?.input,
    cache_read: usage?.cacheRead,
    cache_write: usage?.cacheWrite,
    output: usage?.output,
    reasoning: usage?.reasoning,
    estimated: call.estimated,
    rates: call.rates,
    terms: call.terms,
    cost_usd: call.costUsd,
    duration_ms: call.durationMs,
    first_token_ms: call.firstTokenMs,
  };
}

/** Settles the rows `m` of model_calls from the settlements `c`. */
export const SETTLING = `
  update model_calls m set outcome = c.outcome, input = c.input, cache_read = c.cache_read,
    cache_write = c.cache_write, output = c.output, reasoning = c.reasoning, estimated = c.estimated,
    rates = c.rates, terms = c.terms, cost_usd = c.cost_usd, duration_ms = c.duration_ms, first_token_ms = c.first_token_ms`;

/** What a worker's events change in the tables beside the log. */
export class Projection {
  /** One change per turn, since a statement can update a row only once. */
  readonly turns = new Map<string, TurnChange>();
  readonly opened: CallOpening[] = [];
  readonly settled: CallSettlement[] = [];
  readonly asked: Record<string, unknown>[] = [];
  /** Approvals that have ended without a person. */
  readonly unanswered: object[] = [];
  readonly processes: object[] = [];
  /** One row per call. Those without a verdict only end a row that is there. */
  readonly toolCalls = new Map<string, Record<string, unknown>>();

  add(session_id: string, event: LoggedEvent): void {
    const changeTurn = (change: Omit<TurnChange, 'id' | 'session_id'>): void => {
      this.turns.set(event.turnId, { session_id, id: event.turnId, ...this.turns.get(event.turnId), ...change });
    };
    switch (event.type) {
      case 'turn.held':
        return changeTurn({ status: 'held' });
      case 'turn.started':
        return changeTurn({ status: 'running' });
      case 'turn.finished':
        return changeTurn({ status: event.status, end_seq: event.seq });
      case 'approval.requested':
        this.asked.push({
          session_id,
          id: event.approvalId,
          turn_id: event.turnId,
          tool: event.name,
          status: 'pending',
          needs_other: event.needsOtherApprover ?? false,
          request_seq: event.seq,
        });
        this.audit(session_id, event, {});
        return changeTurn({ status: 'waiting' });
      case 'tool.started':
        return this.audit(session_id, event, { started_at: event.at });
      case 'tool.finished':
        if (isFlowTool(event.name) && !event.parentId) changeTurn({ answer_seq: event.seq });
        return this.audit(session_id, event, { outcome: event.status, ended_at: event.at });
      case 'approval.decided': {
        const end = { session_id, id: event.approvalId, status: event.decision, decision_seq: event.seq };
        // A statement cannot update what it inserts, as when a program's time is up by the time that it asks.
        const fresh = this.asked.find(({ id }) => id === end.id);
        if (fresh) Object.assign(fresh, end);
        else this.unanswered.push(end);
        return changeTurn({ status: 'running' });
      }
      case 'process.started': {
        const { callId: call_id, turnId: turn_id, processId: process_id, runner } = event;
        this.processes.push({ session_id, call_id, turn_id, process_id, runner });
        return;
      }
      case 'model.started': {
        if (event.outside && event.outside.promptId !== event.callId) return;
        const { providerId: provider, modelId: model } = splitModelName(event.model);
        const { callId: id, turnId: turn_id, holdUsd: hold_usd, held } = event;
        this.opened.push({
          session_id,
          id,
          turn_id,
          provider,
          model,
          hold_usd,
          held,
          kind: event.outside ? 'external' : event.summary && 'summary',
        });
        return;
      }
      case 'model.finished': {
        const settlement = settlementOf(session_id, event);
        if (isBilled(event)) this.settled.push(settlement);
        const { outcome } = settlement;
        if (event.summary !== undefined) return;
        // An outside agent's last words may be followed by reports of calls that were still under way.
        const isAnswer = event.text ? outcome === 'ok' || outcome === 'cancelled' : outcome === 'ok' && !event.outside;
        if (isAnswer) changeTurn({ answer_seq: event.seq });
        return;
      }
      default:
        return;
    }
  }

  private audit(
    session_id: string,
    event: DraftOf<'approval.requested' | 'tool.started' | 'tool.finished'>,
    fields: object,
  ): void {
    const { callId: id, turnId: turn_id, name: tool, judged, verdict } = event;
    const decided = event.type === 'approval.requested' ? undefined : event.decided;
    this.toolCalls.set(id, {
      ...this.toolCalls.get(id),
      session_id,
      id,
      turn_id,
      ...fields,
      ...(verdict && {
        tool,
        judged: JSON.stringify(judged),
        effect: verdict.effect,
        verdict: JSON.stringify(verdict),
      }),
      ...(decided && { decision: decided.decision, decided_by: decided.userId }),
    });
  }
}
