import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EditConflict } from '../api/edits.ts';
import { t } from '../words/t.ts';
import { Button } from './button.tsx';

function inWords(value: unknown): string {
  if (typeof value === 'boolean') return value ? t('On') : t('Off');
  if (Array.isArray(value)) return value.map(inWords).join('\n');
  if (value && typeof value === 'object')
    return Object.entries(value)
      .map(([name, one]) => `${name}: ${inWords(one)}`)
      .join('\n');
  return String(value ?? '');
}

interface ConflictProps {
  conflict: EditConflict;
  labelOf(field: string): string;
  onOverrule(): void;
}

export const Conflict = ({ conflict, labelOf, onOverrule }: ConflictProps): ReactNode => (
  <div className="notice conflict" role="alert">
    <TriangleAlert className="warn" />
    <div>
      <p>{t('Someone changed this while you were editing, so yours is not saved yet. Theirs is:')}</p>
      {Object.entries(conflict.theirs).map(([name, value]) => (
        <blockquote key={name} className="wrapped" dir="auto">
          <div className="muted small">{labelOf(name)}</div>
          {inWords(value) || t('None')}
        </blockquote>
      ))}
      <Button onClick={onOverrule}>{t('Replace it with mine')}</Button>
    </div>
  </div>
);
