import { routes } from '@muster/api';
import { type MessageRow, type Snapshot, startingMessage } from '@muster/transcript';
import { Clock, Pause, Pencil, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { client } from '../api/cache.ts';
import { useAction } from '../api/hooks.ts';
import { useUserName } from '../api/lists.ts';
import { useMe } from '../api/me.ts';
import { IconButton, ignoreSecondClick } from '../ui/button.tsx';
import { toast } from '../ui/toast.tsx';
import { timeOf } from '../words/format.ts';
import { t } from '../words/t.ts';
import { choiceOf } from './agents/flow-menu.tsx';
import { useChat } from './chat-context.ts';
import { focusComposer } from './composer.tsx';
import { useDraft } from './draft.ts';

function Queued({ message, isHeld, onCancel }: { message: MessageRow; isHeld: boolean; onCancel(): void }): ReactNode {
  const { turnId, userId, from, run, round, text, flow, attachments = [] } = message;
  const { id, canWrite } = useChat();
  const nameOf = useUserName();
  const draft = useDraft(id);
  const isOwnWords = userId === useMe().id && !from && !run && !round && flow?.kind !== 'pull_request';
  const takeBack = useAction(async () => {
    const { status } = await client.call(routes.cancelTurn, { params: { id: turnId } });
    if (status !== 'cancelled') toast(t('It had begun already, so look at what it has done.'), true);
    draft.append(text);
    draft.files.addUploaded(id, attachments);
    if (flow) draft.flow.set(choiceOf(flow));
    focusComposer();
  });
  return (
    <li className="cluster unbroken">
      {isHeld ? <Pause className="warn" /> : <Clock className="muted" />}
      <span className="grow clipped">{text.slice(0, 300) || attachments.map(({ name }) => name).join(', ')}</span>
      <span className="muted small aside">{from ? t('An agent') : nameOf(userId)}</span>
      {canWrite && isOwnWords && (
        <IconButton
          icon={Pencil}
          label={t('Take it back to edit')}
          busy={takeBack.isPending}
          onClick={() => takeBack.mutate()}
        />
      )}
      {canWrite && <IconButton icon={X} label={t('Take it out of the queue')} onClick={onCancel} />}
    </li>
  );
}

export function Queue({ snapshot, onCancel }: { snapshot: Snapshot; onCancel(turnId: string): void }): ReactNode {
  const starting = startingMessage(snapshot);
  const messages = snapshot.queued.filter((message) => message !== starting);
  const heldUntil = snapshot.turn || starting ? undefined : messages[0]?.heldUntil;
  if (!messages.length) return null;
  return (
    <>
      {heldUntil && (
        <p className="muted small" role="status">
          {t(
            'Queued messages wait, because a turn failed. They go on once a retry or a new message has succeeded, and are cancelled at {when}.',
            { when: timeOf(heldUntil) },
          )}
        </p>
      )}
      <ul className="queue" aria-label={t('Queued messages')} onClickCapture={ignoreSecondClick}>
        {messages.map((message) => (
          <Queued
            key={message.key}
            message={message}
            isHeld={Boolean(heldUntil)}
            onCancel={() => onCancel(message.turnId)}
          />
        ))}
      </ul>
    </>
  );
}
