import { ArrowUp, Square } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Button, IconButton, ignoreSecondClick } from '../ui/button.tsx';
import { MOD } from '../ui/keys.ts';
import { t } from '../words/t.ts';

/** Not every browser counts the taps of a double tap. */
const DOUBLE_TAP_MS = 500;

export type Way = 'queue' | 'steer' | 'answer';

interface ActionsProps {
  isEmpty: boolean;
  isSending: boolean;
  /** A question waits, which the text can answer. */
  isAsked: boolean;
  /** Given while a turn runs. */
  onStop: (() => void) | undefined;
  onSend(way: Way): void;
}

/** Stop takes the place of Send as soon as the turn begins. */
export function ComposerActions({ isEmpty, isSending, isAsked, onStop, onSend }: ActionsProps): ReactNode {
  const sentAt = useRef(Number.NEGATIVE_INFINITY);
  const sending = (way: Way) => (): void => {
    sentAt.current = performance.now();
    onSend(way);
  };
  const hasChoice = (onStop || isAsked) && !isEmpty;
  const queue = { title: t('It is sent when this turn has ended'), onClick: sending('queue') };
  return (
    <div className={hasChoice ? 'composer-actions several' : 'composer-actions'} onClickCapture={ignoreSecondClick}>
      {hasChoice &&
        (isAsked ? (
          <>
            <Button {...queue}>{t('Queue')}</Button>
            <Button look="primary" busy={isSending} onClick={sending('answer')}>
              {t('Answer')}
            </Button>
          </>
        ) : (
          <>
            <Button title={`${t('The model sees it at its next step')} (${MOD} Enter)`} onClick={sending('steer')}>
              {t('Steer')}
            </Button>
            <Button {...queue} look="primary" title={`${queue.title} (Enter)`} busy={isSending}>
              {t('Queue')}
            </Button>
          </>
        ))}
      {onStop && (
        <IconButton
          look="plain"
          icon={Square}
          label={t('Stop the turn')}
          onClick={() => performance.now() - sentAt.current > DOUBLE_TAP_MS && onStop()}
        />
      )}
      {!onStop && !hasChoice && (
        <IconButton
          look="primary"
          icon={ArrowUp}
          label={t('Send')}
          disabled={isEmpty}
          busy={isSending}
          onClick={sending('queue')}
        />
      )}
    </div>
  );
}
