import type { Verdicts } from '@muster/api';
import { visible } from '@muster/client';
import { Ban, CircleCheck, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { RuleLink } from '../../settings/rules/rule-link.tsx';
import { serverText } from '../../words/explain.ts';
import { checkName } from '../../words/schedules.ts';
import { t, tn } from '../../words/t.ts';

/** One line, which opens to the refused calls and the checks if there are any. */
export function RunVerdicts({
  verdicts: { allowed, refused, unknown, checks },
  workspaceId,
}: {
  verdicts: Verdicts;
  workspaceId: string;
}): ReactNode {
  const passed = checks.filter((result) => result.passed).length;
  const summary = [
    allowed > 0 && tn(allowed, '{n} call allowed', '{n} calls allowed'),
    refused.length > 0 && tn(refused.length, '{n} call refused', '{n} calls refused'),
    unknown > 0 && tn(unknown, '{n} call with an unknown outcome', '{n} calls with an unknown outcome'),
    checks.length > 0 && t('{passed} of {n} checks passed', { passed, n: checks.length }),
  ]
    .filter(Boolean)
    .join(' · ');
  if (!refused.length && !checks.length) return summary && <p className="muted small">{summary}</p>;
  return (
    <details className="verdicts small">
      <summary>{summary}</summary>
      <ul>
        {refused.map(({ callId, tool, target, reason, rule }) => (
          <li key={callId}>
            <Ban className="warn" role="img" aria-label={t('Refused')} />
            <div>
              <code className="wrapped">{visible(`${tool} ${target}`)}</code>
              <p className="muted wrapped">
                {serverText(reason)} <RuleLink rule={rule} workspaceId={workspaceId} />
              </p>
            </div>
          </li>
        ))}
        {checks.map(({ check, passed, detail }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the same check can be given twice.
          <li key={index}>
            {passed ? (
              <CircleCheck className="good" role="img" aria-label={t('Passed')} />
            ) : (
              <CircleX className="bad" role="img" aria-label={t('Failed')} />
            )}
            <div>
              <span className="wrapped">{checkName(check)}</span>
              {!passed && <p className="muted wrapped">{detail}</p>}
            </div>
          </li>
        ))}
      </ul>
    </details>
  );
}
