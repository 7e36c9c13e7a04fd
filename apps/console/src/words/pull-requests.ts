import { type ChecksState, type Notification, type PullDetails, type PullState, StopCause } from '@muster/api';
import { t } from './t.ts';

export const pullStateName = (state: PullState): string =>
  ({ open: t('Not merged yet'), merged: t('Merged'), closed: t('Closed unmerged') })[state];

export const checksName = (state: Exclude<ChecksState, 'none'>): string =>
  ({ pending: t('Checks are running'), passed: t('Checks passed'), failed: t('A check failed') })[state];

export const checkStateName = (state: PullDetails['checks'][number]['state']): string =>
  ({ pending: t('Running'), passed: t('Passed'), failed: t('Failed'), skipped: t('Skipped') })[state];

export const reviewName = (verdict: PullDetails['reviews'][number]['verdict']): string =>
  ({ approved: t('Approved it'), changes_requested: t('Asked for changes'), commented: t('Commented') })[verdict];

export const stopReason = (cause: StopCause): string =>
  ({
    rounds: t('It has had all of its rounds.'),
    budget: t('A budget has too little left.'),
    round_failed: t('A round failed, or was stopped early.'),
    cancelled: t('A round was cancelled.'),
    archived: t('This workspace is archived.'),
    no_rights: t('The person whom its rounds act as may no longer work in the session.'),
    no_model: t('The session’s model or role can no longer be used.'),
    schedule_removed: t('The schedule or trigger whose run pushed to it has been removed.'),
    restored: t('Muster was restored from a backup.'),
  })[cause];

/** Undefined for any other notification. */
export function followWords({ type, data }: Notification): [headline: string, detail: string] | undefined {
  const cause = type === 'follow.stopped' && StopCause.safeParse(data.cause).data;
  if (!cause) return undefined;
  return [t('Muster no longer follows pull request {n}', { n: data.number ?? '' }), stopReason(cause)];
}
