import type { TurnError } from '@muster/contracts';
import { turnFailed } from '../events.ts';
import type { Feature, StepSource, TurnContext } from '../feature.ts';
import { eventsFrom, planAfterHooks } from '../hooks.ts';
import { noticeLostChanges } from '../lost-changes.ts';
import type { Plan } from '../move.ts';
import type { ActiveTurn } from '../state.ts';
import { withFeatureTools } from '../tools/toolset.ts';
import { MODEL_SOURCE } from './model-source.ts';

const MAY_NOT_ACT: TurnError = {
  code: 'forbidden',
  detail: 'The sender of this turn may no longer work in this session.',
};

export const sourceOf = (turn: ActiveTurn, features: readonly Feature[]): StepSource =>
  features.find(({ source }) => source?.serves(turn))?.source ?? MODEL_SOURCE;

/** A turn's next step, or whatever has to come before that. */
export async function planStep(context: TurnContext): Promise<Plan> {
  const { world, source, turn } = context;
  if (source.isAnswering?.(turn)) return source.plan(context);
  if (!(await world.mayAct(turn))) return { events: [turnFailed(turn.id, MAY_NOT_ACT)] };

  const loss = await noticeLostChanges(context, context.cancel);
  if (loss.length) return { events: loss };
  const preparation = await eventsFrom(context, ({ prepare }) => prepare?.(context, []));
  if (preparation.length) return { events: preparation };
  if (turn.newMessages.length && !source.isAutonomous) {
    const text = turn.newMessages.join('\n');
    const reactions = await eventsFrom(context, ({ onMessage }) => onMessage?.(context, text));
    if (reactions.length) return { events: reactions };
  }
  return planAfterHooks(await withFeatureTools(context), 'beforeModel', source.plan);
}
