import { randomUUIDv7 } from 'node:crypto';
import { type DraftOf, type EarlierMessage, modelReplaced, type NewEarlierMessage, Refusal } from '@muster/contracts';
import { type Db, type Input, type OpenTurn, toCancel } from '@muster/db';
import { mergeIntent } from '@muster/policy';
import { attachmentsOf } from '../queries/attachments.ts';

/** What a new message appends, given the session's open turns in running order. The last input names its turn. */
export function toSend(queued: DraftOf<'turn.queued'>, all: readonly OpenTurn[]): Input[] {
  // A held turn waits for just such a message, so it is neither joined nor in the way.
  const open = all.filter(({ isHeld }) => !isHeld);
  const { userId, text, typed, editorContext, attachments } = queued;
  const current = open.find((turn) => !turn.cancelRequested);
  switch (queued.whenBusy) {
    case 'queue':
      return [queued];
    case 'reject':
      if (open[0])
        throw new Refusal('session_busy', `The session is busy with turn ${open[0].id}, and whenBusy is "reject".`);
      return [queued];
    case 'interrupt':
      // While the turn under way is still stopping, an earlier interrupt is the one that this supersedes.
      return [...toCancel(current?.isInterrupt ? current : open[0], userId), queued];
    case 'steer':
      // A turn acts as its sender, so nobody else's words may join it.
      if (current?.userId !== userId || queued.compact || queued.flow) return [queued];
      return [
        {
          type: 'turn.steered',
          turnId: current.id,
          userId,
          text,
          typed,
          editorContext,
          attachments,
          intent: mergeIntent(current.intent, typed ?? text),
        },
      ];
  }
}

/** Says so if a new turn runs on the default because the session's own model is gone. */
export function withNotice(inputs: Input[], replaced: string | undefined): Input[] {
  const turn = inputs.at(-1);
  if (!replaced || turn?.type !== 'turn.queued') return inputs;
  return [...inputs, modelReplaced(turn.turnId, replaced, turn.model)];
}

/** As the log keeps them: with their attachments' facts, and ids of Muster's own for their calls. */
export const earlierMessages = (
  db: Db,
  sessionId: string,
  sent: readonly NewEarlierMessage[],
): Promise<EarlierMessage[]> =>
  Array.fromAsync(sent, async (message): Promise<EarlierMessage> => {
    if (message.role === 'assistant')
      return { ...message, toolCalls: message.toolCalls?.map((call) => ({ ...call, id: randomUUIDv7() })) };
    const { attachments: ids = [] } = message;
    return { ...message, attachments: ids.length ? await attachmentsOf(db, sessionId, ids) : undefined };
  });
