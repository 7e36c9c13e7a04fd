import type { RunCause } from '../contract/run-values.ts';
import type { Run } from '../contract/runs.ts';

export type ReplyPart = 'start' | 'wait' | 'end';

type Replying = Pick<Run, 'scheduleId' | 'status' | 'cause' | 'sessionId'> & { part: ReplyPart; origin: string };

/** Anyone may read a comment, so it gives the kind of trouble and leaves the details to the session. */
const TROUBLES: Partial<Record<RunCause, string>> = {
  cancelled: 'This run was stopped.',
  no_rights: 'Your Muster user may not work in this workspace.',
  checks_failed: 'This is not done, since a completion check failed.',
  no_work: 'This is not done, since the run changed nothing.',
  refused: 'This is not done, since the run was refused something that it needed.',
  out_of_steps: 'This is not done, since the run used up its steps.',
};

export function replyText({ part, scheduleId, status, cause, sessionId, origin }: Replying, answer: string): string {
  if (status === 'done' && !sessionId) return 'Your account is linked. What you ask of Muster now runs as you.';
  const link = sessionId
    ? `[Open the session](${origin}/sessions/${sessionId})`
    : `[See why](${origin}/schedules/${scheduleId})`;
  if (part === 'start') return `Muster is working on this. ${link}`;
  if (part === 'wait') return `Muster waits for a decision before it goes on. ${link}`;
  const trouble = status !== 'done' && `**${(cause && TROUBLES[cause]) ?? 'This is not done, since the run failed.'}**`;
  // The trouble comes first, so that no answer can hide it.
  return [trouble, answer.trim(), link].filter(Boolean).join('\n\n');
}
