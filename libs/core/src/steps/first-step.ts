import type { Briefing, Withheld } from '@muster/contracts';
import type { TurnContext } from '../feature.ts';
import { oncePerMove } from '../hooks.ts';
import type { Problem } from '../ports.ts';

// What features share when they prepare a turn's first step.

export const maintenanceOf = ({ features, turn }: TurnContext): { text: string } | undefined =>
  features.map(({ maintenance }) => maintenance?.(turn)).find(Boolean);

export const isFirstStep = (context: TurnContext): boolean => !context.turn.steps && !maintenanceOf(context);

/** What the workspace's files say, before a model's first step. The first hook to ask decides whether skills are looked for. */
export const briefingOf = oncePerMove(
  async (context, withheld?: () => Promise<Withheld>): Promise<Briefing | Problem | undefined> =>
    isFirstStep(context) && !context.source.isAutonomous
      ? context.world.runners.brief(withheld, context.cancel)
      : undefined,
);
