import { type Approval, type Routes, type RuleMatch, routes } from '@muster/api';
import type { Input } from '@muster/client';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { z } from 'zod';
import { client } from '../api/cache.ts';
import { useAction } from '../api/hooks.ts';
import { usePersisted } from '../persisted.ts';
import { Button, ignoreSecondClick } from '../ui/button.tsx';
import { isOverlaid } from '../ui/dialog.tsx';
import { useKeys } from '../ui/keys.ts';
import { Problem } from '../ui/problem.tsx';
import { timeOf } from '../words/format.ts';
import { t } from '../words/t.ts';
import { useCheckApproval } from './decided-before.ts';
import { type Request, useRights } from './request.ts';
import { AlwaysRules } from './request-details.tsx';
import { wordingOf } from './wording.tsx';

/** A key that comes sooner than this was meant for whatever was there before. */
const READING_MS = 400;

const Note = z.string().catch('');

type Decision = Input<Routes['decideApproval']>['body'];

interface CardProps {
  request: Request;
  canDecide: boolean;
  /** In a session it also hears the keys of the page and of an empty composer. Elsewhere it needs the focus. */
  isInline?: boolean;
  onDecided?(approval: Approval): void;
}

export function ApprovalCard({ request, canDecide, isInline, onDecided }: CardProps): ReactNode {
  const { id, question, always = [] } = request;
  const [note, setNote] = usePersisted(`note on ${id}`, Note);
  const [rules, setRules] = useState<RuleMatch[]>();
  const [isRead, setRead] = useState(false);
  const card = useRef<HTMLFieldSetElement>(null);
  const buttons = useRef<HTMLDivElement>(null);
  const typedAt = useRef(Number.NEGATIVE_INFINITY);
  const { mayAllow, mayAllowForGood, run } = useRights(request);
  const { title, about, body, yes, no, noteLabel } = wordingOf(request, note.trim() !== '');
  const checkApproval = useCheckApproval();
  const offersAlways = mayAllowForGood && always.length > 0;
  const { mutate, isPending, isSuccess, error } = useAction(
    (body: Decision) =>
      client.call(routes.decideApproval, { params: { id }, body }).then((decided) => {
        checkApproval(decided, body);
        setNote('');
        onDecided?.(decided);
      }),
    { showsError: true },
  );
  const decide = (decision: Decision): void =>
    void (isPending || isSuccess || mutate({ note: note.trim() || undefined, ...decision }));
  const allowAlways = (): void => decide({ decision: 'allow', remember: rules ? { rules } : true });

  useEffect(() => {
    const timer = setTimeout(() => setRead(true), READING_MS);
    return () => clearTimeout(timer);
  }, []);

  useKeys((event) => {
    const { key, target } = event;
    const isSending = target instanceof Element && target.matches('[data-composer=filled]');
    if (isSending) typedAt.current = event.timeStamp;
    if (key === 'Enter' && event.timeStamp - typedAt.current < READING_MS) return;
    // An Esc that has closed a menu is spent.
    if (key === 'Escape' && event.defaultPrevented) return;
    if (!canDecide || !isRead || event.repeat || event.ctrlKey || event.metaKey || event.altKey || isOverlaid()) return;
    if ((key !== 'Enter' && key !== 'Escape') || !(target instanceof HTMLElement)) return;
    const isWithin = card.current?.contains(target);
    if (!isWithin && !(isInline && target.matches('body, main, .transcript, [data-composer=empty]'))) return;
    // An answer that has been typed is not thrown away by one key.
    if (key === 'Escape' && question && note.trim()) return;
    if (key === 'Enter' && target.matches('button, a')) return;

    // Nobody decides on what they cannot see.
    const { x = 0, y = 0, height = 0 } = buttons.current?.getBoundingClientRect() ?? {};
    if (!card.current?.contains(document.elementFromPoint(x + 4, y + height / 2)))
      return buttons.current?.scrollIntoView({ block: 'center' });
    if (key === 'Escape') decide({ decision: 'deny' });
    else if (question)
      return note.trim() ? decide({ decision: 'allow' }) : card.current?.querySelector('input')?.focus();
    // A note is as often a reason against as for, so Enter there does not allow.
    else if (target.matches('.note')) return;
    else if (event.shiftKey || target.closest('.always')) offersAlways && allowAlways();
    else if (mayAllow) decide({ decision: 'allow' });
  });

  return (
    <fieldset
      ref={card}
      className="approval"
      tabIndex={-1}
      aria-label={question ? t('Question') : title}
      onClickCapture={ignoreSecondClick}
      data-keys={isRead && canDecide}
    >
      <div role={isInline ? 'alert' : undefined}>
        <strong className="wrapped">{question?.text ?? title}</strong>
        {!question && <p className="muted small wrapped">{about}</p>}
        {run && (
          <p className="muted small">
            {t('A schedule’s run waits for this until {when}.', { when: timeOf(run.expiresAt) })}
          </p>
        )}
      </div>
      {!question && body}
      {canDecide && (
        <>
          {Boolean(question?.choices.length) && (
            <div className="cluster choices">
              {[...new Set(question?.choices)].map((choice) => (
                <Button key={choice} onClick={() => decide({ decision: 'allow', note: choice })}>
                  {choice}
                </Button>
              ))}
            </div>
          )}
          {offersAlways && <AlwaysRules rules={rules ?? always} isOfRun={Boolean(run)} onChange={setRules} />}
          {!mayAllow && (
            <p className="warn small">{t('In this workspace, someone else has to allow what your turns do.')}</p>
          )}
          <Problem error={error} />
          <div ref={buttons} className="cluster">
            {!question && mayAllow && (
              <Button look="primary" busy={isPending} onClick={() => decide({ decision: 'allow' })}>
                {yes}
                <kbd aria-hidden>↵</kbd>
              </Button>
            )}
            {offersAlways && (
              <Button onClick={allowAlways}>
                {t('Always')}
                <kbd aria-hidden>⇧↵</kbd>
              </Button>
            )}
            <Button onClick={() => decide({ decision: 'deny' })}>
              {no}
              <kbd aria-hidden>Esc</kbd>
            </Button>
            <input
              className="note"
              maxLength={20_000}
              aria-label={question ? t('Your answer') : noteLabel}
              placeholder={question ? t('Your answer') : noteLabel}
              value={note}
              onChange={({ target }) => setNote(target.value)}
            />
            {question && (
              <Button
                look="primary"
                disabled={!note.trim()}
                busy={isPending}
                onClick={() => decide({ decision: 'allow' })}
              >
                {t('Answer')}
              </Button>
            )}
          </div>
        </>
      )}
    </fieldset>
  );
}
