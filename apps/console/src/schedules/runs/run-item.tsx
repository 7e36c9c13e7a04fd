import type { Retry, Run, Schedule } from '@muster/api';
import { Download, RotateCw, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { savedUrl } from '../../chat/saved-files.tsx';
import { RuleLink } from '../../settings/rules/rule-link.tsx';
import { Cost } from '../../usage/cells.tsx';
import { serverText } from '../../words/explain.ts';
import { longDuration, momentOf, size } from '../../words/format.ts';
import { runReason, triggerName } from '../../words/schedules.ts';
import { t, tn } from '../../words/t.ts';
import { AllowNextTime } from './allow.tsx';
import { MakeUpButton } from './offered.tsx';
import { StatusBadge } from './status-badge.tsx';
import { RunVerdicts } from './verdicts.tsx';

function retryText({ status, at, reason }: Retry): string {
  const values = { when: momentOf(at), reason: serverText(reason) };
  return {
    pending: t('It will be tried again on {when}.', values),
    started: t('Tried again on {when}. The first try: {reason}', values),
    skipped: t('Not tried again. {reason}', values),
  }[status];
}

const isDelivery = ({ trigger }: Pick<Run, 'trigger'>): boolean => trigger === 'event' || trigger === 'test';

function factsOf({ trigger, eventId, about, latenessMs, startedAt, endedAt, retry, backlog, delivery }: Run): string {
  const facts = [
    triggerName(trigger),
    !about && eventId,
    startedAt &&
      isDelivery({ trigger }) &&
      latenessMs >= 1000 &&
      t('Queued for {time}', { time: longDuration(latenessMs) }),
    startedAt &&
      !isDelivery({ trigger }) &&
      trigger !== 'manual' &&
      t('{time} late', { time: longDuration(latenessMs) }),
    !startedAt && latenessMs >= 1000 && t('Noticed {time} later', { time: longDuration(latenessMs) }),
    // With a retry, most of that time would be the wait for it.
    startedAt &&
      endedAt &&
      retry?.status !== 'started' &&
      t('Took {time}', { time: longDuration(Date.parse(endedAt) - Date.parse(startedAt)) }),
    backlog && { offered: t('To decide'), queued: t('To be made up'), dismissed: t('Dismissed') }[backlog],
    delivery?.status === 'delivered' && t('Delivered'),
    delivery?.status === 'pending' && !delivery.problem && t('Sending'),
  ];
  return facts.filter(Boolean).join(' · ');
}

function DeliveryProblem({ delivery }: Pick<Run, 'delivery'>): ReactNode {
  if (!delivery || delivery.status === 'delivered' || !delivery.problem) return null;
  const { status, tries, problem } = delivery;
  return (
    <p className="remark">
      <Send className="bad" />
      {status === 'failed'
        ? tn(tries, 'Not delivered after {n} try.', 'Not delivered after {n} tries.')
        : t('Not delivered yet, and still being tried.')}{' '}
      {problem}
    </p>
  );
}

const About = ({ about }: Pick<Run, 'about'>): ReactNode =>
  about && (
    <p className="wrapped">
      {about.url ? (
        <a href={about.url} target="_blank" rel="noreferrer">
          {about.text}
        </a>
      ) : (
        about.text
      )}
    </p>
  );

const Artifacts = ({ run: { sessionId, artifacts } }: { run: Run }): ReactNode =>
  sessionId &&
  artifacts.length > 0 && (
    <p className="cluster spaced small">
      {artifacts.map(({ name, title, bytes, ref }) => (
        <a key={ref} download title={name} href={savedUrl(sessionId, ref)}>
          <Download /> {title} · {size(bytes)}
        </a>
      ))}
    </p>
  );

export function RunItem({ run, schedule: { right, workspaceId } }: { run: Run; schedule: Schedule }): ReactNode {
  const { dueAt, status, waiting, startedAt, sessionId, costUsd, unpricedCalls, retry, verdicts, backlog } = run;
  const when = momentOf(dueAt);
  const reason = runReason(run);
  return (
    <li className="run" aria-label={when}>
      <div className="run-line">
        <div className="grow">
          <div className="cluster">
            <time dateTime={dueAt}>{when}</time>
            {waiting ? (
              <span className="badge warn">{t('Waiting for a decision')}</span>
            ) : (
              <StatusBadge status={status} />
            )}
          </div>
          <About about={run.about} />
          <p className="muted small wrapped">{factsOf(run)}</p>
        </div>
        {startedAt && (costUsd !== null || unpricedCalls > 0) && <Cost of={run} />}
        {sessionId && (
          <Link className="button quiet" href={`/sessions/${sessionId}`}>
            {waiting ? t('Decide') : t('Session')}
          </Link>
        )}
        {!startedAt && (!backlog || backlog === 'dismissed') && !isDelivery(run) && right !== 'read' && (
          <MakeUpButton run={run} look="quiet" />
        )}
      </div>
      {reason && (
        <p className={startedAt ? 'wrapped' : 'muted small'}>
          {reason} {run.cause === 'refused' && <RuleLink rule={verdicts?.refused[0]?.rule} workspaceId={workspaceId} />}
        </p>
      )}
      {retry && (
        <p className="remark">
          <RotateCw />
          {retryText(retry)}
        </p>
      )}
      <DeliveryProblem delivery={run.delivery} />
      <DeliveryProblem delivery={run.reply} />
      <Artifacts run={run} />
      {verdicts && <RunVerdicts verdicts={verdicts} workspaceId={workspaceId} />}
      {Boolean(verdicts?.refused.length) && <AllowNextTime run={run} isOwner={right === 'manage'} />}
    </li>
  );
}
