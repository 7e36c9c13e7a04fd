import { OPEN_PULL_REQUEST, PullRequest, spec } from '@muster/contracts';

export const openPullRequestSpec = spec({
  name: OPEN_PULL_REQUEST,
  reach: 'both',
  needsRoom: true,
  needsGit: true,
  returns: '{url, number, branch, commit, created}',
  description:
    "Commit what is left, push this session's branch, and open a pull request. Call it again to update the same one. git itself can fetch, but not push.",
  tier: 'exec',
  reachesOut: true,
  // It looks for what an earlier try has pushed and opened.
  repeatable: true,
  arguments: PullRequest,
});
