import { type ReactNode, useEffect, useId, useState } from 'react';
import { Field, optionsOf, Select } from '../../ui/form.tsx';
import { Problem } from '../../ui/problem.tsx';
import { issuesIn, issueText } from '../../words/explain.ts';
import { weekdayName } from '../../words/format.ts';
import { localizedDescription } from '../../words/schedules.ts';
import { t } from '../../words/t.ts';
import { NextTimes, usePreview } from '../next-times.tsx';
import { SpanField } from './span-field.tsx';
import { changed, FREQUENCIES, type Frequency, missingField, timingOf, type When } from './when.ts';

const TYPING_MS = 250;
const WEEK = [1, 2, 3, 4, 5, 6, 0];

const numbers = (first: number, count: number): string[] => Array.from({ length: count }, (_, n) => String(first + n));

const frequencyName = (frequency: Frequency): string =>
  ({
    interval: t('At an interval'),
    hourly: t('Every hour'),
    daily: t('Every day'),
    weekdays: t('Monday to Friday'),
    weekly: t('Every week'),
    monthly: t('Every month'),
    cron: t('By a cron expression'),
  })[frequency];

export function missingFieldText(when: When): string | undefined {
  const field = missingField(when);
  return field && { every: t('Give a number.'), time: t('Give a time.'), days: t('Choose at least one day.') }[field];
}

function Days({ days, onChange }: { days: readonly number[]; onChange(days: number[]): void }): ReactNode {
  return (
    <fieldset className="field">
      <legend>{t('Days')}</legend>
      <div className="cluster chips">
        {WEEK.map((day) => (
          <label key={day}>
            <input
              type="checkbox"
              checked={days.includes(day)}
              onChange={({ target }) => onChange(target.checked ? [...days, day] : days.filter((one) => one !== day))}
            />
            {weekdayName(day)}
          </label>
        ))}
      </div>
      {!days.length && (
        <small className="bad" role="alert">
          {t('Choose at least one day.')}
        </small>
      )}
    </fieldset>
  );
}

export function WhenFields({ when, onChange }: { when: When; onChange(when: When): void }): ReactNode {
  const { frequency } = when;
  const change = (changes: Partial<When>): void => onChange(changed(when, changes));
  const zones = useId();
  const [settled, setSettled] = useState(when);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(when), TYPING_MS);
    return () => clearTimeout(timer);
  }, [when]);
  const { data, error, isPlaceholderData, refetch } = usePreview(missingField(settled) ? undefined : timingOf(settled));

  const [issue] = issuesIn(error);
  const field = issue?.field;
  const problemOf = (name: string): string | undefined => (issue?.field === name ? issueText(issue) : undefined);
  const lackOf = (name: string): string | undefined =>
    missingField(settled) === name ? missingFieldText(settled) : undefined;
  const isAtField = field !== undefined && (field !== 'cron' || frequency === 'cron');
  const hasTime = !['interval', 'hourly', 'cron'].includes(frequency);

  return (
    <>
      <div className="pair triple">
        <Select
          label={t('Frequency')}
          value={frequency}
          options={optionsOf(FREQUENCIES, frequencyName)}
          onChange={({ target }) => change({ frequency: FREQUENCIES[target.selectedIndex] ?? 'daily' })}
        />
        {frequency === 'interval' && (
          <SpanField
            label={t('Every')}
            problem={lackOf('every') ?? problemOf('everySeconds')}
            span={when.every}
            onChange={(every) => change({ every })}
          />
        )}
        {frequency === 'hourly' && (
          <Select
            label={t('At minute')}
            value={when.minute}
            options={optionsOf(numbers(0, 60), (minute) => minute.padStart(2, '0'))}
            onChange={({ target }) => change({ minute: target.value })}
          />
        )}
        {frequency === 'cron' && (
          <Field
            label={t('Cron expression')}
            hint={t('Minute, hour, day, month, weekday')}
            problem={problemOf('cron')}
            className="mono"
            required
            value={when.cron}
            onChange={({ target }) => change({ cron: target.value })}
          />
        )}
        {hasTime && (
          <Field
            label={t('Time')}
            problem={lackOf('time')}
            type="time"
            required
            value={when.time}
            onChange={({ target }) => change({ time: target.value })}
          />
        )}
        {frequency !== 'interval' && (
          <Field
            label={t('Time zone')}
            problem={problemOf('timeZone')}
            list={zones}
            required
            value={when.timeZone}
            onChange={({ target }) => change({ timeZone: target.value })}
          />
        )}
        {frequency === 'monthly' && (
          <Select
            label={t('Day of the month')}
            hint={Number(when.day) > 28 ? t('A month without this day is left out.') : undefined}
            value={when.day}
            options={[...optionsOf(numbers(1, 31)), ['L', t('The last')]]}
            onChange={({ target }) => change({ day: target.value })}
          />
        )}
      </div>
      <datalist id={zones}>
        {[...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
      {frequency === 'weekly' && <Days days={when.days} onChange={(days) => change({ days })} />}
      {!isAtField && <Problem error={error} onRetry={refetch} />}
      <div className="preview" aria-busy={isPlaceholderData && !missingField(settled)}>
        <p role="status">
          {data && !error && !missingField(settled) ? (
            <strong>{localizedDescription(data.description)}</strong>
          ) : (
            t('Next times')
          )}
        </p>
        {data && !error && !missingField(settled) && <NextTimes times={data.times} timeZone={data.timeZone} />}
      </div>
    </>
  );
}
