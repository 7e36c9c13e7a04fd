import type { ChildEnd } from '@muster/api';
import type { Child } from '@muster/transcript';
import { Bot, ChevronRight, CircleCheck, CircleX, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Markdown } from '../../text/markdown.tsx';
import { IconButton, Spinner } from '../../ui/button.tsx';
import { explain } from '../../words/explain.ts';
import { costText, duration } from '../../words/format.ts';
import { checkName } from '../../words/schedules.ts';
import { t, tn } from '../../words/t.ts';
import { useFold } from '../chat-context.ts';
import { useRunningChild } from './running-children.ts';

function Status({ child: { childTurnId, end } }: { child: Child }): ReactNode {
  const running = useRunningChild(childTurnId);
  if (!end)
    return (
      <>
        {running && running.costUsd !== '0' && <span>{costText(running.costUsd)}</span>}
        {running?.waiting ? (
          <span className="warn">
            <Hand /> {t('Waiting')}
          </span>
        ) : (
          <span>
            <Spinner /> {t('Working')}
          </span>
        )}
      </>
    );
  if (end.status === 'cancelled') return <span>{t('Stopped')}</span>;
  if (end.status === 'failed')
    return (
      <span className="bad">
        <CircleX /> {t('Failed')}
      </span>
    );
  return end.isCutShort ? <span className="warn">{t('Cut short')}</span> : <span>{t('Finished')}</span>;
}

function Figures({ end: { checks, changes, costUsd, durationMs } }: { end: ChildEnd }): ReactNode {
  const passed = checks.filter((check) => check.passed).length;
  return (
    <>
      {checks.length > 0 && (
        <span className={passed < checks.length ? 'bad' : 'good'}>
          {t('Checks passed: {passed} of {n}', { passed, n: checks.length })}
        </span>
      )}
      {changes && <span>{tn(changes.fileCount, '{n} file changed', '{n} files changed')}</span>}
      <span>{costText(costUsd)}</span>
      <span>{duration(durationMs)}</span>
    </>
  );
}

const ChildResult = ({ end: { said, checks } }: { end: ChildEnd }): ReactNode => (
  <div className="child-said">
    <Markdown text={said.at(-1) ?? t('It said nothing.')} />
    {checks.map(({ check, passed }, index) => (
      <p key={String(index)} className="remark">
        {passed ? (
          <CircleCheck className="good" role="img" aria-label={t('Passed')} />
        ) : (
          <CircleX className="bad" role="img" aria-label={t('Failed')} />
        )}
        {checkName(check)}
      </p>
    ))}
  </div>
);

/** One turn of a child session. `label` stands for its title where that has just been said. */
export function ChildLine({ child, label }: { child: Child; label?: string | undefined }): ReactNode {
  const { childId, childTurnId, title, role, end } = child;
  const [isOpen, toggle] = useFold(childTurnId, false);
  return (
    <div className="child">
      <div className="child-line">
        <span className="cluster unbroken child-name">
          <Bot className="muted" />
          <Link className="clipped" href={`/sessions/${childId}?turn=${childTurnId}`} title={title}>
            {label ?? title}
          </Link>
          {role !== title && <span className="badge">{role}</span>}
          {end && (
            <IconButton
              className="fold"
              icon={ChevronRight}
              label={t('The answer of {name}', { name: title })}
              aria-expanded={isOpen}
              onClick={toggle}
            />
          )}
        </span>
        <span className="facts">
          {end && <Figures end={end} />}
          <Status child={child} />
        </span>
      </div>
      {end?.error && <p className="bad small wrapped">{explain(end.error)}</p>}
      {end && isOpen && <ChildResult end={end} />}
    </div>
  );
}
