import { routes, type SessionSummary } from '@muster/api';
import type { Snapshot } from '@muster/transcript';
import { Eye } from 'lucide-react';
import pLimit from 'p-limit';
import { type ReactNode, useRef, useState } from 'react';
import { client, refresh } from '../api/cache.ts';
import { useAction } from '../api/hooks.ts';
import { useWorkspace } from '../api/lists.ts';
import { ArchivedNotice } from '../settings/workspaces/removal.tsx';
import { toastProblem } from '../ui/toast.tsx';
import { t } from '../words/t.ts';
import { useAnswer } from './answering.ts';
import { OpenChecklist } from './checklist.tsx';
import { Composer, type OutgoingMessage } from './composer.tsx';
import { type Sending, useDraft } from './draft.ts';
import { GoOnButton } from './go-on.tsx';
import { Queue } from './queue.tsx';
import type { Tuning } from './tuning.tsx';
import { TurnStatus } from './turn-status.tsx';

/** A change shows at once, and is saved in order. `saved` fails if the last ones could not be. */
function useSessionTuning(session: SessionSummary): {
  tuning: Tuning;
  change(changes: Partial<Tuning>): void;
  saved(): Promise<void>;
} {
  const [unsaved, setUnsaved] = useState<Partial<Tuning>>({});
  const [inOrder] = useState(() => pLimit(1));
  const saves = useRef<Promise<unknown>[]>([]);
  function change(body: Partial<Tuning>): void {
    setUnsaved((earlier) => ({ ...earlier, ...body }));
    const save = inOrder(() => client.call(routes.updateSession, { params: session, body }).catch(toastProblem));
    saves.current.push(save);
    void save
      .then(() => refresh(routes.getSession))
      .then(() => {
        if (saves.current.at(-1) !== save) return;
        saves.current = [];
        setUnsaved({});
      });
  }
  // A turn must not run in a looser mode than the one that was on the screen.
  async function saved(): Promise<void> {
    if (!(await Promise.all(saves.current)).every(Boolean))
      throw new Error(t('Not sent, because the mode or the model could not be changed.'));
  }
  return { tuning: { ...session, ...unsaved }, change, saved };
}

interface Props {
  session: SessionSummary;
  snapshot: Snapshot | undefined;
  isConnected: boolean;
  onSent(): void;
}

/** All that is below the transcript. */
export function SessionComposer({ session, snapshot, isConnected, onSent }: Props): ReactNode {
  const turn = snapshot?.turn;
  const workspace = useWorkspace(session.workspaceId);
  const draft = useDraft(session.id);
  const answer = useAnswer(session.id, draft, snapshot);
  const { tuning, change, saved } = useSessionTuning(session);
  const { mutate: cancel } = useAction((id: string) => client.call(routes.cancelTurn, { params: { id } }));

  async function send(message: OutgoingMessage, { upload, idempotencyKey }: Sending): Promise<void> {
    const attachments = await upload(session.id);
    await saved();
    await client.call(routes.createTurn, { params: session, body: { ...message, attachments }, idempotencyKey });
  }

  return (
    <>
      <OpenChecklist checklist={snapshot?.checklist ?? []} />
      {snapshot && session.right !== 'read' && !workspace?.archived && (
        <GoOnButton snapshot={snapshot} ready={saved} onSent={onSent} />
      )}
      <TurnStatus turn={turn} window={snapshot?.window} isConnected={isConnected} onCancel={cancel} />
      {snapshot && <Queue snapshot={snapshot} onCancel={cancel} />}
      {workspace?.archived ? (
        <ArchivedNotice />
      ) : session.right === 'read' ? (
        <p className="notice">
          <Eye />
          {t('You can watch this session, but your role does not let you send messages.')}
        </p>
      ) : (
        <Composer
          draft={draft}
          session={session}
          workspace={workspace}
          tuning={tuning}
          onTune={session.right === 'manage' ? change : undefined}
          onSend={send}
          onSent={onSent}
          onAnswer={answer}
          onStop={turn && (() => cancel(turn.id))}
        />
      )}
    </>
  );
}
