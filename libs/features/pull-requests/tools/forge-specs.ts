import { line, PullNumber, prose, spec, type ToolSpec } from '@muster/contracts';
import { z } from 'zod';
import { READ_PULL_REQUEST, REPLY_TO_THREAD } from '../contract/index.ts';

const TEXT_CHARS = 20_000;

const ON_FORGE = {
  reach: 'both',
  needsRoom: true,
  needsGit: true,
  repeatable: true,
  place: { kind: 'store' },
} as const;
// The forge is asked for what an earlier try of the call has posted, so these are repeatable too.
const POSTING = { ...ON_FORGE, tier: 'exec', reachesOut: true, returns: '{url}' } as const;

const Reading = z.strictObject({
  number: PullNumber,
  offset: z.int().min(0).max(1e6).optional().describe('To go on where a long result ended'),
});

export const readIssueSpec = spec({
  ...ON_FORGE,
  name: 'read_issue',
  description: "Read one of the repository's issues. It comes with its comments.",
  tier: 'read',
  arguments: Reading,
});

export const readPullRequestSpec = spec({
  ...ON_FORGE,
  name: READ_PULL_REQUEST,
  description:
    "Read a pull request, its reviews and checks. It has the description, the comments, the review threads with their ids, and the end of failed jobs' logs. git shows its diff.",
  tier: 'read',
  arguments: Reading,
});

export const replyToThreadSpec = spec({
  ...POSTING,
  name: REPLY_TO_THREAD,
  description:
    'Comment on an issue, a pull request or a review thread. Give either issue or pull_request. It pings nobody.',
  arguments: z
    .strictObject({
      issue: PullNumber.optional(),
      pull_request: PullNumber.optional(),
      thread_id: line(200).optional().describe('A review thread of that pull request'),
      text: prose(TEXT_CHARS),
    })
    .refine((args) => !args.issue !== !args.pull_request, 'give either issue or pull_request')
    .refine((args) => !(args.issue && args.thread_id), { path: ['thread_id'], error: 'an issue has no threads' }),
});

export const reviewPullRequestSpec = spec({
  ...POSTING,
  name: 'review_pull_request',
  description: 'Post a review with inline comments. It neither approves nor blocks the pull request.',
  arguments: z.strictObject({
    number: PullNumber,
    body: prose(TEXT_CHARS),
    comments: z
      .array(
        z.strictObject({
          path: line(1000),
          line: z.int().min(1).max(1e8).describe('In the new version of the file'),
          body: prose(5000),
        }),
      )
      .max(50)
      .optional(),
  }),
});

export const FORGE_SPECS: readonly ToolSpec[] = [
  readIssueSpec,
  readPullRequestSpec,
  replyToThreadSpec,
  reviewPullRequestSpec,
];
