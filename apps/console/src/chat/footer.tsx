import type { DraftOf } from '@muster/api';
import type { FooterRow, Spend } from '@muster/transcript';
import { BookOpen, GitFork } from 'lucide-react';
import { type ReactNode, use } from 'react';
import { OpenFile } from '../text/markdown.tsx';
import { IconButton } from '../ui/button.tsx';
import { Problem } from '../ui/problem.tsx';
import { compact, dollars, duration } from '../words/format.ts';
import { t, tn } from '../words/t.ts';
import { Changes } from './changes.tsx';
import { useChat } from './chat-context.ts';
import { FailureLink } from './failure-link.tsx';
import { useFork } from './session-menu.tsx';
import { TimelineButton } from './timeline.tsx';
import { savingsOf } from './window.tsx';

function describeStopReason({ status, stopReason }: DraftOf<'turn.finished'>): string | undefined {
  if (status === 'cancelled') return t('Stopped');
  const reasons = {
    max_steps: t('The turn used all of its steps.'),
    repeated_calls: t('The model kept repeating the same calls, so the turn was stopped.'),
    max_pauses: t('The model kept pausing without using a tool, so the turn was ended.'),
    length: t('The answer was cut off at the model’s output limit.'),
    content_filter: t('The provider filtered the answer.'),
    other: t('The model stopped for a reason that Muster does not know.'),
  };
  return stopReason && reasons[stopReason];
}

/** What has no price is never shown as free. */
export function costOf({ usd, pricedCalls, unpricedCalls, estimated }: Spend): string {
  if (!pricedCalls) return t('unpriced');
  return `${estimated ? '≈' : ''}${dollars(usd)}${unpricedCalls ? ` + ${t('unpriced')}` : ''}`;
}

export function Footer({ row }: { row: FooterRow }): ReactNode {
  const { end, ran } = row;
  const { id, canWrite } = useChat();
  const openFile = use(OpenFile);
  const why = describeStopReason(end);
  const fork = useFork(id);
  return (
    <footer className="turn-footer">
      {end.error && (
        <Problem error={end.error}>
          <FailureLink error={end.error} model={ran?.model} />
        </Problem>
      )}
      {end.changes && <Changes row={row} changes={end.changes} />}
      <div className="facts">
        {why && <span className="warn">{why}</span>}
        {ran?.model && (
          <>
            <span>{ran.model}</span>
            <span
              title={t('{input} in, {cached} of them cached; {output} out', {
                input: ran.spend.input,
                cached: ran.spend.cached,
                output: ran.spend.output,
              })}
            >
              {t('{input} in · {output} out', { input: compact(ran.spend.input), output: compact(ran.spend.output) })}
            </span>
          </>
        )}
        {ran && ran.spend.agentRuns > 0 && <span>{tn(ran.spend.agentRuns, '{n} agent run', '{n} agent runs')}</span>}
        {ran && (ran.model || ran.spend.agentRuns > 0) && (
          <span title={ran.spend.agentRuns ? t('With what its agents cost') : undefined}>{costOf(ran.spend)}</span>
        )}
        {ran && <span>{duration(ran.ms)}</span>}
        {end.context && end.context.tokensSaved > 0 && (
          <span title={savingsOf(end.context)}>{t('{n} tokens saved', { n: compact(end.context.tokensSaved) })}</span>
        )}
        {end.instructions?.map((path) => (
          <button
            key={path}
            type="button"
            className="fold"
            title={t('The turn followed these instructions')}
            onClick={() => openFile?.(path)}
          >
            <BookOpen />
            {path}
          </button>
        ))}
        {ran && <TimelineButton turnId={row.turnId} />}
        {canWrite && ran && (
          <IconButton
            icon={GitFork}
            label={t('Fork from here')}
            busy={fork.isPending}
            onClick={() => fork.mutate(row.turnId)}
          />
        )}
      </div>
    </footer>
  );
}
