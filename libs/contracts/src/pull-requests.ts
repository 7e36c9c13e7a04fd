import { z } from 'zod';
import { line, prose } from './values.ts';

export const OPEN_PULL_REQUEST = 'open_pull_request';

export const PullRequest = z.strictObject({
  title: line(250),
  body: z.literal('').or(prose(60_000)).optional().describe('In markdown'),
  base: line(255)
    .regex(/^[^-+\s:*?[\\~^][^\s:*?[\\~^]*$/, 'must be the name of a branch')
    .optional()
    .describe('The branch to merge into; by default the one that the session began on'),
  draft: z.boolean().optional(),
});
export type PullRequest = z.infer<typeof PullRequest>;

export const Forge = z.enum(['github', 'gitlab']);
export type Forge = z.infer<typeof Forge>;

export const Author = z.object({ name: z.string(), email: z.string() });
export type Author = z.infer<typeof Author>;
