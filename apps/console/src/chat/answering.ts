import { routes } from '@muster/api';
import { isAsking, type Snapshot } from '@muster/transcript';
import { client } from '../api/cache.ts';
import { isAnsweredWith } from '../inbox/decided-before.ts';
import { useStore } from '../store.ts';
import { t } from '../words/t.ts';
import type { Draft, OpenQuestion, Sending } from './draft.ts';

/** Undefined if several wait, since the composer could not tell which is meant. */
function openQuestionIn({ turn, rows }: Snapshot): OpenQuestion | undefined {
  if (!turn?.isWaiting) return undefined;
  const questions = rows.flatMap((row): OpenQuestion[] => {
    if (row.kind === 'child-approval')
      return row.approval.question ? [{ approvalId: row.approval.id, sessionId: row.approval.sessionId }] : [];
    const calls = row.kind === 'call' && row.turnId === turn.id ? [row, ...row.nested].filter(isAsking) : [];
    return calls.flatMap(({ asked }) => (asked?.question ? [{ approvalId: asked.approvalId }] : []));
  });
  return questions.length === 1 ? questions[0] : undefined;
}

/** An answer is text, so its files go ahead of it as a steer. */
async function answer(
  draft: Draft,
  question: OpenQuestion,
  ownSessionId: string,
  { text, upload, idempotencyKey }: Sending,
): Promise<void> {
  const { approvalId, sessionId } = question;
  draft.question.set(question);
  const params = { id: sessionId ?? ownSessionId };
  const attachments = await upload(params.id);
  if (attachments.length)
    await client.call(routes.createTurn, { params, body: { attachments, whenBusy: 'steer' }, idempotencyKey });
  const note = text.trim() || t('See the attached files.');
  const body = { decision: 'allow', note } as const;
  const decided = await client.call(routes.decideApproval, { params: { id: approvalId }, body });
  if (decided.status !== 'allowed' || !isAnsweredWith(decided, note)) {
    draft.forgetTries();
    throw new Error(t('Not sent, because the question no longer waits for an answer.'));
  }
}

/** Set while the draft is the answer to a question. One that may have arrived goes the same way again, whatever waits now. */
export function useAnswer(
  sessionId: string,
  draft: Draft,
  snapshot: Snapshot | undefined,
): ((sending: Sending) => Promise<void>) | undefined {
  const tried = useStore(draft.question);
  const question = useStore(draft.key) ? tried : snapshot && openQuestionIn(snapshot);
  return question ? (sending) => answer(draft, question, sessionId, sending) : undefined;
}
