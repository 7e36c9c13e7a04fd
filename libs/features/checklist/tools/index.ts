import { Checklist, countDone, spec, toolOutput, UPDATE_PLAN } from '@muster/contracts';
import { z } from 'zod';

export const updatePlanSpec = spec({
  name: UPDATE_PLAN,
  reach: 'both',
  description: 'For work of several steps, keep a checklist that the person sees. Send all of it each time.',
  tier: 'read',
  repeatable: true,
  needsRoom: true,
  arguments: z.strictObject({ plan: Checklist }),
  place: {
    kind: 'worker',
    answer: ({ plan }) => toolOutput('ok', `The plan is updated: ${countDone(plan)} of ${plan.length} done.`),
  },
});
