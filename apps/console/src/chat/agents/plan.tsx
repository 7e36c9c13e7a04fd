import { RUN_AGENT } from '@muster/api';
import { type CallRow, isAsking } from '@muster/transcript';
import { ListChecks, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { checkName } from '../../words/schedules.ts';
import { t, tn } from '../../words/t.ts';
import { Step } from '../step.tsx';
import { FlowCall } from './flow-call.tsx';
import { planProgress, type StepProgress, type StepState } from './plan-progress.ts';
import { StepHeading } from './proposed-plan.tsx';
import { useRunningChild } from './running-children.ts';

function StateBadge({
  step: { state, history, checked },
  hasEnded,
}: {
  step: StepProgress;
  hasEnded: boolean;
}): ReactNode {
  const agent = useRunningChild(history.at(-1)?.row.child?.childTurnId);
  const isWaiting = (state === 'running' && agent?.waiting) || checked.some((row) => row && isAsking(row));
  if (isWaiting && !hasEnded) return <span className="badge state warn">{t('Waiting')}</span>;
  const [tone, name] = {
    waiting: ['', hasEnded ? t('Not run') : t('Not begun')],
    running: ['', hasEnded ? t('Stopped') : t('Running')],
    checking: ['', hasEnded ? t('Stopped') : t('Being checked')],
    done: ['good', t('Done')],
    failed: ['bad', t('Failed')],
    broken: ['warn', t('No longer holds')],
    stale: ['warn', t('To be redone')],
  }[state];
  return <span className={`badge state ${tone}`}>{name}</span>;
}

function runName(after: StepState): string {
  if (after === 'waiting') return t('First run');
  return after === 'failed' ? t('Retry') : t('Redone after a rollback');
}

/** Its checks belong to its last run, so a question about the next one comes after them. */
function Work({ step: { history, checks, checked } }: { step: StepProgress }): ReactNode {
  const checksAt = history.findLastIndex(({ row }) => row.call.name === RUN_AGENT) + 1;
  const calls = history.map(({ row, after }) => <FlowCall key={row.key} row={row} label={runName(after)} />);
  return (
    <>
      {calls.slice(0, checksAt)}
      {checks.map((check, index) => {
        const row = checked[index];
        return row ? (
          <Step key={row.key} row={{ ...row, check }} />
        ) : (
          <p key={String(index)} className="remark unchecked">
            <ListChecks />
            {checkName(check)}
          </p>
        );
      })}
      {calls.slice(checksAt)}
    </>
  );
}

export function Plan({ row: { nested, result } }: { row: CallRow }): ReactNode {
  const { before, steps, others, rollbacks } = planProgress(nested);
  return (
    <>
      {before.map((row) => (
        <FlowCall key={row.key} row={row} label={t('Planning')} />
      ))}
      {steps.length > 0 && (
        <ol className="plan" aria-label={t('Steps')}>
          {steps.map((step) => (
            <li key={step.id}>
              <StepHeading step={step} steps={steps}>
                <StateBadge step={step} hasEnded={Boolean(result)} />
              </StepHeading>
              <Work step={step} />
            </li>
          ))}
        </ol>
      )}
      {others.map((row) => (
        <FlowCall key={row.key} row={row} />
      ))}
      {rollbacks > 0 && (
        <p className="remark">
          <Undo2 />
          {tn(rollbacks, 'An earlier result stopped holding once.', 'An earlier result stopped holding {n} times.')}
        </p>
      )}
    </>
  );
}
