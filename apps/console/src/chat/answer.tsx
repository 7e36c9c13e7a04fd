import type { AnswerRow } from '@muster/transcript';
import { ChevronRight, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Markdown } from '../text/markdown.tsx';
import { splitThinking } from '../text/thinking.ts';
import { CopyButton } from '../ui/button.tsx';
import { explain } from '../words/explain.ts';
import { clockOf } from '../words/format.ts';
import { t } from '../words/t.ts';
import { useFold } from './chat-context.ts';

/** A model ended its turn with it, of its own accord. */
export const isFinalAnswer = ({ end, isOfFlow }: AnswerRow): boolean =>
  Boolean(end?.isLast && end.finish === 'stop' && !isOfFlow);

export function Answer({ row }: { row: AnswerRow }): ReactNode {
  const { key, end } = row;
  const { text, reasoning: inText } = splitThinking(row.text);
  const reasoning = [row.reasoning, inText].filter(Boolean).join('\n\n');
  const [showsReasoning, toggle] = useFold(key, false);
  if (end?.retryAt)
    return (
      <p className="remark">
        <RotateCw />
        {end.error && explain(end.error)} {t('Next try at {time}.', { time: clockOf(end.retryAt) })}
      </p>
    );
  const isThinking = !end && !text;
  return (
    <div className="answer">
      {reasoning.trim() && (
        <div className="reasoning">
          <button type="button" className="fold" aria-expanded={showsReasoning} onClick={toggle}>
            <ChevronRight className="chevron" />
            {isThinking ? t('Thinking') : t('Reasoning')}
            {isThinking && !showsReasoning && (
              <span className="clipped grow">{reasoning.trimEnd().slice(-200).split('\n').at(-1)}</span>
            )}
          </button>
          {showsReasoning && <Markdown text={reasoning} />}
        </div>
      )}
      {text && <Markdown text={text} />}
      {!text.trim() && isFinalAnswer(row) && <p className="remark">{t('The model gave an empty answer.')}</p>}
      {text && end?.isLast && (
        <span className="on-hover answer-copy">
          <CopyButton text={text} label={t('Copy the answer')} />
        </span>
      )}
    </div>
  );
}
