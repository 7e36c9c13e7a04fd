import type { StopCause } from './routes.ts';

export const READ_PULL_REQUEST = 'read_pull_request';
export const REPLY_TO_THREAD = 'reply_to_thread';

/** They reach webhooks, so they quote nothing of the session. */
export const STOP_REASONS: Record<StopCause, string> = {
  rounds: 'It has had all of its rounds.',
  budget: 'A budget has too little left.',
  round_failed: 'A round failed, or was stopped early.',
  cancelled: 'A round was cancelled.',
  no_rights: 'The person whom its rounds act as may no longer work in the session.',
  no_model: 'The session’s model or role can no longer be used.',
  schedule_removed: 'The schedule or trigger whose run pushed to it has been removed.',
  restored: 'Muster was restored from a backup.',
  archived: 'The workspace has been archived.',
};
