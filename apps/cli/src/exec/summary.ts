import type { DraftOf, LoggedEvent, Usage } from '@muster/contracts';
import { addUsage, NO_USAGE, sumUsd } from '@muster/metering';
import { grouped } from '../terminal.ts';

export interface Summary extends Pick<DraftOf<'turn.finished'>, 'turnId' | 'status'> {
  type: 'summary';
  sessionId: string;
  text: string;
  error: DraftOf<'turn.finished'>['error'] | null;
  calls: number;
  usage: Usage;
  /** Null if any call was unpriced. */
  costUsd: string | null;
  estimated: boolean;
}

export function summarise(sessionId: string, events: readonly LoggedEvent[], end: DraftOf<'turn.finished'>): Summary {
  const calls = events.filter((event) => event.type === 'model.finished');
  const costs = calls.flatMap((call) => call.costUsd ?? []);
  return {
    type: 'summary',
    sessionId,
    turnId: end.turnId,
    status: end.status,
    text: calls.findLast((call) => call.finish !== 'error' && call.finish !== 'unknown')?.text ?? '',
    error: end.error ?? null,
    calls: calls.length,
    usage: calls.reduce((sum, call) => addUsage(sum, call.estimatedUsage ?? call.usage ?? NO_USAGE), NO_USAGE),
    costUsd: costs.length === calls.length ? sumUsd(costs) : null,
    estimated: calls.some((call) => call.estimated),
  };
}

export function describeSpend({ usage, costUsd, estimated }: Summary): string {
  const input = grouped(usage.input + usage.cacheRead + usage.cacheWrite);
  const cached = usage.cacheRead ? ` (${grouped(usage.cacheRead)} cached)` : '';
  const cost = costUsd === null ? 'cost unknown: the model has no prices' : `cost $${costUsd}`;
  return `${input} tokens in${cached}, ${grouped(usage.output + usage.reasoning)} out · ${cost}${estimated ? ' · partly estimated' : ''}`;
}
