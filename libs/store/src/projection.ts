import {
  type CallOutcome,
  type Finish,
  type LoggedEvent,
  type Prices,
  splitModelName,
  type TurnStatus,
} from '@muster/contracts';

// These rows reach Postgres as JSON, so their fields are named as its columns are.
interface TurnChange {
  session_id: string;
  id: string;
  status?: TurnStatus;
  answer_seq?: number;
  end_seq?: number;
}

interface CallOpening {
  session_id: string;
  id: string;
  turn_id: string;
  provider: string;
  model: string;
  prices: Prices | null;
  hold_usd: string | null;
}

interface CallSettlement {
  session_id: string;
  id: string;
  outcome: CallOutcome;
  input: number | undefined;
  cache_read: number | undefined;
  cache_write: number | undefined;
  output: number | undefined;
  reasoning: number | undefined;
  estimated: boolean;
  cost_usd: string | null;
  duration_ms: number | null;
  first_token_ms: number | null;
}

const outcomeOf = (finish: Finish): CallOutcome =>
  finish === 'error' || finish === 'cancelled' || finish === 'unknown' ? finish : 'ok';

/** What a worker's events change in the tables beside the log. */
export class Projection {
  /** One change per turn, since a statement can update a row only once. */
  readonly turns = new Map<string, TurnChange>();
  readonly opened: CallOpening[] = [];
  readonly settled: CallSettlement[] = [];

  add(session_id: string, event: LoggedEvent): void {
    const changeTurn = (change: Omit<TurnChange, 'id' | 'session_id'>): void => {
      this.turns.set(event.turnId, { session_id, id: event.turnId, ...this.turns.get(event.turnId), ...change });
    };
    switch (event.type) {
      case 'turn.started':
        return changeTurn({ status: 'running' });
      case 'turn.finished':
        return changeTurn({ status: event.status, end_seq: event.seq });
      case 'model.started': {
        const { providerId: provider, modelId: model } = splitModelName(event.model);
        const { callId: id, turnId: turn_id, prices, holdUsd: hold_usd } = event;
        this.opened.push({ session_id, id, turn_id, provider, model, prices, hold_usd });
        return;
      }
      case 'model.finished': {
        const outcome = outcomeOf(event.finish);
        const usage = event.estimatedUsage ?? event.usage;
        this.settled.push({
          session_id,
          id: event.callId,
          outcome,
          input: usage?.input,
          cache_read: usage?.cacheRead,
          cache_write: usage?.cacheWrite,
          output: usage?.output,
          reasoning: usage?.reasoning,
          estimated: event.estimated,
          cost_usd: event.costUsd,
          duration_ms: event.durationMs,
          first_token_ms: event.firstTokenMs,
        });
        if (outcome === 'ok' || (outcome === 'cancelled' && event.text)) changeTurn({ answer_seq: event.seq });
        return;
      }
      default:
        return;
    }
  }
}
