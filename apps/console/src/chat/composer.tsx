import { LIMITS, type NewTurn, type Session, type Workspace } from '@muster/api';
import { useMutation } from '@tanstack/react-query';
import {
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { handleSignOut } from '../api/cache.ts';
import { useStore } from '../store.ts';
import { isComposing } from '../ui/keys.ts';
import { Problem } from '../ui/problem.tsx';
import { toast } from '../ui/toast.tsx';
import { t } from '../words/t.ts';
import { type FlowChoice, FlowMenu } from './agents/flow-menu.tsx';
import { AttachButton, DraftFileList, pasteFiles, pasteLongText, useDrop } from './attach-files.tsx';
import { useCommandMenu } from './command-menu.tsx';
import { ComposerActions, type Way } from './composer-actions.tsx';
import type { Draft, Sending } from './draft.ts';
import { SIDE_QUESTION, useSideQuestion } from './side-question.tsx';
import { type EffectiveTuning, type Tuning, TuningBar, useEffectiveTuning } from './tuning.tsx';
import { SmallWindow } from './window.tsx';

const FAST = /^\s*\/fast(?:\s+(.*?))?\s*$/is;
/** There, Enter is the only way to a new line, and a focus brings up a keyboard that covers half the page. */
const isTouch = matchMedia('(pointer: coarse)').matches;

export type OutgoingMessage = FlowChoice & Pick<NewTurn, 'text' | 'whenBusy' | 'afterFailure'>;

interface ComposerProps {
  draft: Draft;
  /** Undefined before the first message. */
  session?: Pick<Session, 'id' | 'parentId'>;
  workspace: Workspace | undefined;
  tuning: Tuning;
  onTune: ((changes: Partial<Tuning>) => void) | undefined;
  onSend(message: OutgoingMessage, sending: Sending): Promise<void>;
  /** Once the draft has let go of what was sent. */
  onSent(): void;
  /** Given while the agent waits for the answer to a question. */
  onAnswer?: ((sending: Sending) => Promise<void>) | undefined;
  /** Given while a turn runs. */
  onStop?: (() => void) | undefined;
}

/** The caret goes after what is there. */
export function focusComposer(): void {
  const box = document.querySelector<HTMLTextAreaElement>('[data-composer]');
  if (isTouch || !box) return;
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
}

/** Does what `/fast` says, and returns what to tell the person. */
function fastCommand(
  word: string,
  { isFast, model, name = '' }: EffectiveTuning,
  onTune: ComposerProps['onTune'],
): string {
  if (word !== 'on' && word !== 'off' && word !== 'status')
    throw new Error(t('Use /fast on, /fast off or /fast status.'));
  if (word !== 'status') {
    if (!onTune) throw new Error(t('Only the session’s author changes this'));
    onTune({ fast: word });
  }
  if (word === 'off' || (word === 'status' && !isFast)) return t('Fast mode is off.');
  return model?.fastMode
    ? t('Fast mode is on. It costs more.')
    : t('Fast mode is on, but {model} has none.', { model: name });
}

export function Composer(props: ComposerProps): ReactNode {
  const { draft, session, workspace, tuning, onTune, onSend, onSent, onAnswer, onStop } = props;
  const text = useStore(draft.text);
  const flow = useStore(draft.flow);
  const files = useStore(draft.files.list);
  const effective = useEffectiveTuning(workspace, tuning);
  const box = useRef<HTMLTextAreaElement>(null);
  const [told, setTold] = useState('');
  const offersFlows = !tuning.agent && !session?.parentId;
  const isDropping = useDrop(attach);
  const side = useSideQuestion(session?.id, draft);
  const commands = useCommandMenu(text, { workspaceId: workspace?.id, sessionId: session?.id }, draft.text.set);

  async function deliver(way: Way): Promise<void> {
    const sent = draft.text.get();
    if (sent.length > LIMITS.turnTextChars)
      throw new Error(t('A message can have {n} characters. Put the rest in a file.', { n: LIMITS.turnTextChars }));
    const fast = sent.length < 100 && FAST.exec(sent);
    if (fast || SIDE_QUESTION.test(sent)) {
      if (fast) setTold(fastCommand(fast[1]?.toLowerCase() || 'status', effective, onTune));
      else side.ask(sent);
      return draft.dropText(sent);
    }
    const whenBusy = way === 'steer' ? 'steer' : 'queue';
    await draft.sendWith((sending) =>
      way === 'answer' && onAnswer
        ? onAnswer(sending)
        : onSend({ text: sending.text, whenBusy, afterFailure: 'wait', ...(offersFlows && sending.flow) }, sending),
    );
    onSent();
  }
  const { mutate, reset, isPending, error, variables } = useMutation({ mutationFn: deliver, onError: handleSignOut });
  const isEmpty = !text.trim() && !files.length;
  function attach(added: File[]): void {
    const problem = draft.files.add(added);
    if (problem) toast(problem, true);
    if (!isTouch) box.current?.focus();
  }
  function send(way: Way): void {
    if (!isEmpty && !isPending) mutate(way);
    if (!isTouch) box.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event.nativeEvent) || commands.onKeyDown(event) || event.key !== 'Enter') return;
    const hasMod = event.metaKey || event.ctrlKey;
    if (!isEmpty && (event.shiftKey || (isTouch && !hasMod))) return;
    send(onAnswer ? 'answer' : hasMod ? 'steer' : 'queue');
    event.preventDefault();
  }

  function onPaste(event: ClipboardEvent): void {
    pasteFiles(event, attach);
    // A command takes its text as arguments.
    if (draft.files.hasRoom && !text.startsWith('/')) pasteLongText(event, files, attach);
  }

  useEffect(focusComposer, []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the height follows the text.
  useLayoutEffect(() => {
    if (!box.current || CSS.supports('field-sizing', 'content')) return;
    box.current.style.height = 'auto';
    box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text]);

  const hint = commands.hint || told;
  const windows = [effective.model?.contextWindow, workspace?.contextTokens].map(
    (tokens) => tokens ?? Number.POSITIVE_INFINITY,
  );
  const usualPlaceholder = onStop ? t('Queue a message, or steer this turn') : t('Ask, or say what you want done');
  return (
    <>
      {!tuning.agent && <SmallWindow tokens={Math.min(...windows)} />}
      {side.card}
      <Problem error={error} onRetry={files.length ? () => send(variables ?? 'queue') : undefined} />
      <div className={isDropping ? 'composer dropping' : 'composer'}>
        <DraftFileList
          files={files}
          model={tuning.agent ? undefined : effective.model}
          onEncoding={(file, encoding) => draft.files.setEncoding(file, encoding)}
          onRemove={
            isPending
              ? undefined
              : (file) => {
                  draft.files.remove(file);
                  reset();
                }
          }
        />
        {commands.menu}
        <textarea
          {...commands.aria}
          ref={box}
          rows={1}
          dir="auto"
          data-composer={isEmpty ? 'empty' : 'filled'}
          aria-label={t('Message')}
          placeholder={onAnswer ? t('Answer the agent’s question') : usualPlaceholder}
          value={text}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
          onChange={({ target }) => {
            draft.write(target.value);
            setTold('');
            if (error) reset();
          }}
        />
        <p className="muted small composer-hint" role="status">
          {isDropping ? t('Drop files to attach them') : hint}
        </p>
        <div className="composer-bar">
          <AttachButton onFiles={attach} />
          <TuningBar tuning={tuning} effective={effective} onTune={onTune} />
          {offersFlows && workspace && (
            <FlowMenu flow={flow} workspace={workspace} sessionId={session?.id} onChange={draft.flow.set} />
          )}
          <span className="grow" />
          <ComposerActions
            isEmpty={isEmpty}
            isSending={isPending}
            isAsked={Boolean(onAnswer)}
            onStop={onStop}
            onSend={send}
          />
        </div>
      </div>
    </>
  );
}
