import {
  ChecksState,
  CountedPageQuery,
  Id,
  MaxRounds,
  PageQuery,
  PullState,
  pageOf,
  route,
  signedIn,
  Time,
  UsageFilter,
  Usd,
  UsdLimit,
} from '@muster/contracts';
import { z } from 'zod';

export const PullDetails = z.object({
  title: z.string().nullable().meta({ description: 'Null until it has been read from the forge' }),
  isDraft: z.boolean(),
  checks: z
    .array(
      z.object({
        name: z.string(),
        state: z.enum(['pending', 'passed', 'failed', 'skipped']),
        url: z.string().nullable(),
      }),
    )
    .meta({ description: 'Of its last commit, the failed ones first. At most 100.' }),
  reviews: z
    .array(
      z.object({
        author: z.string(),
        verdict: z.enum(['approved', 'changes_requested', 'commented']),
        url: z.string().nullable(),
      }),
    )
    .meta({ description: 'Where each reviewer stands. At most 100.' }),
  openThreads: z.int().meta({ description: 'Review threads that are not resolved' }),
});
export type PullDetails = z.infer<typeof PullDetails>;

export const SessionPullRequest = z
  .object({
    id: Id,
    number: z.int(),
    url: z.string(),
    branch: z.string(),
    state: PullState,
    isTakenOver: z.boolean(),
    head: z.string().meta({ description: 'Its last commit' }),
    checksState: ChecksState,
    ...PullDetails.shape,
    problem: z.string().nullable().meta({ description: 'Why the last try to read it from the forge failed' }),
    readAt: Time.nullable(),
    createdAt: Time,
    closedAt: Time.nullable(),
  })
  .meta({ id: 'SessionPullRequest' });
export type SessionPullRequest = z.infer<typeof SessionPullRequest>;

export const StopCause = z.enum([
  'rounds',
  'budget',
  'round_failed',
  'cancelled',
  'no_rights',
  'no_model',
  'schedule_removed',
  'restored',
  'archived',
]);
export type StopCause = z.infer<typeof StopCause>;

export const Follow = z
  .object({
    isOn: z.boolean().meta({ description: "Until it is switched or the session has pushed, the workspace's default" }),
    userId: Id.nullable().meta({ description: 'Whom its rounds act as' }),
    maxRounds: z.int(),
    budgetUsd: Usd.nullable(),
    rounds: z.int().meta({ description: 'Those that have begun since it was switched on' }),
    spentUsd: Usd.nullable().meta({ description: 'By those. Null if a call had no price.' }),
    stoppedFor: StopCause.nullable().meta({ description: 'Set if Muster switched it off' }),
  })
  .meta({ id: 'Follow', description: "Whether a review or a failed check on a session's pull request starts a turn" });
export type Follow = z.infer<typeof Follow>;

export const FollowChanges = z.strictObject({
  isOn: z.boolean(),
  maxRounds: MaxRounds.optional().meta({ description: 'As it was by default' }),
  budgetUsd: UsdLimit.nullable().optional().meta({ description: 'As it was by default. Null is no limit.' }),
});
export type FollowChanges = z.infer<typeof FollowChanges>;

const Cost = {
  costUsd: Usd.nullable().meta({ description: 'With child sessions. Null if all that was spent is unpriced.' }),
  unpricedCalls: z.int().meta({ description: 'Calls that costUsd leaves out' }),
};

export const MergedPullRequest = z
  .object({
    workspaceId: Id,
    workspace: z.string(),
    number: z.int(),
    url: z.string(),
    title: z.string().nullable().meta({ description: "Null unless it was the caller's, or they may see its session" }),
    sessionId: Id.nullable().meta({ description: 'The one that last pushed to it, if the caller may see that' }),
    userId: Id.meta({ description: 'Whose turn first pushed to it' }),
    mergedAt: Time,
    ...Cost,
  })
  .meta({ id: 'MergedPullRequest' });
export type MergedPullRequest = z.infer<typeof MergedPullRequest>;

export const PullRequestUsage = pageOf(MergedPullRequest)
  .extend({
    opened: z.int().meta({ description: 'Without those that were taken over' }),
    merged: z.int(),
    ...Cost,
  })
  .meta({ id: 'PullRequestUsage' });
export type PullRequestUsage = z.infer<typeof PullRequestUsage>;

export const PullRequestUsageQuery = CountedPageQuery.extend(UsageFilter.shape);
export type PullRequestUsageQuery = z.infer<typeof PullRequestUsageQuery>;

export const pullRequestRoutes = {
  listPullRequests: route({
    method: 'GET',
    path: '/v1/sessions/{id}/pull-requests',
    summary:
      'List the pull requests that a session has opened or taken over, newest first, with their checks and reviews',
    access: { kind: 'session', right: 'read' },
    status: 200,
    query: PageQuery,
    response: pageOf(SessionPullRequest),
  }),
  getFollow: route({
    method: 'GET',
    path: '/v1/sessions/{id}/follow',
    summary: 'Get whether a session follows its pull request, and what its rounds have used',
    access: { kind: 'session', right: 'read' },
    status: 200,
    response: Follow,
  }),
  setFollow: route({
    method: 'PUT',
    path: '/v1/sessions/{id}/follow',
    summary:
      'Switch following on, with rounds that act as the caller, or off, which cancels a round. From off to on, its rounds and its budget begin anew.',
    access: { kind: 'session', right: 'write' },
    status: 200,
    audited: true,
    body: FollowChanges,
    response: Follow,
  }),
  getPullRequestUsage: route({
    method: 'GET',
    path: '/v1/usage/pull-requests',
    summary:
      'Count the pull requests opened and merged in a window, and list the merged ones with their cost, newest first',
    access: signedIn,
    status: 200,
    query: PullRequestUsageQuery,
    response: PullRequestUsage,
  }),
};
