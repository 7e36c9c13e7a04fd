import { REPLACE_CONTEXT, spec, toolOutput } from '@muster/contracts';
import { estimateTokens } from '@muster/metering';
import { z } from 'zod';

/** The loop does the replacing, once the step's calls have all ended. */
export const replaceContextSpec = spec({
  name: REPLACE_CONTEXT,
  reach: 'direct',
  description: "Start afresh: your notes replace the conversation so far. The person's last messages stay.",
  tier: 'read',
  repeatable: true,
  arguments: z.strictObject({
    notes: z.string().regex(/\S/, 'must not be blank').max(40_000).describe('All that you need to go on'),
  }),
  place: {
    kind: 'worker',
    answer: ({ notes }, { maxTokens = Number.POSITIVE_INFINITY }) =>
      estimateTokens(notes) > maxTokens
        ? toolOutput('error', `Nothing was replaced: the notes must be under ${maxTokens} tokens. Shorten them.`)
        : toolOutput('ok', 'Your notes replace the conversation.'),
  },
});
