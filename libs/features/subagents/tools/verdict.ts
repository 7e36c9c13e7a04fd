import { Review, spec, toolOutput } from '@muster/contracts';
import { GIVE_VERDICT } from '../contract/values.ts';

export const giveVerdictSpec = spec({
  name: GIVE_VERDICT,
  reach: 'direct',
  needsNoListing: true,
  description:
    'Approve or reject the work that you have reviewed. Only this call counts as your verdict, and of several the last.',
  tier: 'read',
  repeatable: true,
  arguments: Review,
  place: {
    kind: 'worker',
    answer: (review) => toolOutput('ok', `Your verdict is ${review.verdict}. Now give your answer.`, review),
  },
});
