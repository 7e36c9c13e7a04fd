import { routes } from '@muster/api';
import { useMutation } from '@tanstack/react-query';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { client } from '../api/cache.ts';
import { FOCUSABLE_SCROLLER } from '../text/code.tsx';
import { Markdown } from '../text/markdown.tsx';
import { CopyButton, IconButton, Spinner } from '../ui/button.tsx';
import { Problem } from '../ui/problem.tsx';
import { t } from '../words/t.ts';
import type { Draft } from './draft.ts';

export const SIDE_QUESTION = /^\s*\/btw(?:\s+|$)/i;

const questionIn = (typed: string): string => typed.replace(SIDE_QUESTION, '');

/** `/btw` asks about the session beside its turns. The answer is on this page alone, until it is closed. */
export function useSideQuestion(
  sessionId: string | undefined,
  draft: Draft,
): { ask(typed: string): void; card: ReactNode } {
  const { mutate, reset, variables, data, error, isPending } = useMutation({
    mutationFn: (typed: string) =>
      client.call(routes.askSideQuestion, { params: { id: sessionId ?? '' }, body: { text: questionIn(typed) } }),
    onError: (_, typed) => draft.append(typed),
  });
  function ask(typed: string): void {
    if (!sessionId) throw new Error(t('A side question is about a session. Send a message first.'));
    if (!questionIn(typed)) throw new Error(t('Write the question after /btw.'));
    mutate(typed);
  }
  const card = variables && (
    <section className="side-question" aria-label={t('Side question')}>
      <header className="cluster unbroken">
        <strong className="grow clipped">{questionIn(variables)}</strong>
        {data && <CopyButton text={data.text} />}
        <IconButton icon={X} label={t('Close')} onClick={reset} />
      </header>
      <div role="status" {...FOCUSABLE_SCROLLER}>
        {isPending && <Spinner />}
        {data && <Markdown text={data.text} />}
      </div>
      <Problem error={error} />
      <small className="muted">{t('A side question. The agent and the history do not get it.')}</small>
    </section>
  );
  return { ask, card };
}
