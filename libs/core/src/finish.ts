import type { DraftOf, EventDraft } from '@muster/contracts';
import { hasChanges } from '@muster/contracts';
import type { TurnContext } from './feature.ts';
import { planAfterHooks } from './hooks.ts';
import { noticeLostChanges, storingDelayed } from './lost-changes.ts';
import type { Plan } from './move.ts';

/** A hook may have a completed turn go on instead. */
export async function planFinish(context: TurnContext, event: DraftOf<'turn.finished'>): Promise<Plan> {
  const finish = async (): Promise<Plan> => ({ events: [event] });
  return event.status === 'completed' ? planAfterHooks(context, 'turnEnd', finish) : finish();
}

/** However a turn ends, its last event says what it changed, and what features add. One that only read asks no runner. */
export async function withTurnSummary(context: TurnContext, plan: Plan): Promise<Plan> {
  const { world, features, turn } = context;
  const end = plan.events.at(-1);
  if (end?.type !== 'turn.finished') return plan;
  const summary: Partial<DraftOf<'turn.finished'>> = {};
  for (const feature of features) if (feature.finished) Object.assign(summary, await feature.finished(context, end));
  const changes = turn.mayHaveChanged ? await world.runners.closeTurn(turn.id) : undefined;
  const instead = (events: readonly EventDraft[]): Plan => ({ events: [...plan.events.slice(0, -1), ...events] });
  if (changes && 'problem' in changes) return instead([storingDelayed(turn, changes.problem)]);
  const loss = await noticeLostChanges(context);
  if (loss.length) return instead(loss);
  const isWorthTelling = hasChanges(changes) || changes?.incomplete;
  return instead([{ ...end, ...(isWorthTelling && { changes }), ...summary }]);
}
