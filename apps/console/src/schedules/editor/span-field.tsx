import type { ReactNode } from 'react';
import { BareSelect, Labelled } from '../../ui/form.tsx';
import { t } from '../../words/t.ts';
import { type Span, UNITS } from './span.ts';

interface SpanFieldProps {
  label: string;
  problem?: string;
  span: Span;
  onChange(span: Span): void;
}

export function SpanField({ label, problem, span, onChange }: SpanFieldProps): ReactNode {
  const names = { 1: t('seconds'), 60: t('minutes'), 3600: t('hours'), 86400: t('days') };
  return (
    <Labelled label={label} problem={problem}>
      {(ids) => (
        <div className="cluster unbroken">
          <input
            {...ids}
            className="grow"
            type="number"
            step="any"
            min={0}
            required
            value={span.count}
            onChange={({ target }) => onChange({ ...span, count: target.value })}
          />
          <BareSelect
            className="grow"
            aria-label={t('Unit of “{label}”', { label })}
            value={span.unit}
            options={UNITS.toReversed().map((unit) => [String(unit), names[unit]])}
            onChange={({ target }) => onChange({ ...span, unit: Number(target.value) })}
          />
        </div>
      )}
    </Labelled>
  );
}
