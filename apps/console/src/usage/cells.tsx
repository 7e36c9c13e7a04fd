import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { costText, duration } from '../words/format.ts';
import { unpricedText } from './measures.ts';

export const timeTaken = (ms: number | null): string => (ms === null ? '–' : duration(ms));

export const Cost = ({ of }: { of: { costUsd: string | null; unpricedCalls: number } }): ReactNode => (
  <span title={of.costUsd ? `$${of.costUsd}` : undefined}>
    {of.costUsd !== null && <span className="warn small">{unpricedText(of)} </span>}
    {costText(of.costUsd)}
  </span>
);

export const Meter = ({ share, status }: { share: number; status?: string }): ReactNode => (
  <span className="meter" data-status={status}>
    <i style={{ width: `${Math.min(share, 1) * 100}%` }} />
  </span>
);

export const CsvLink = ({ href }: { href: string }): ReactNode => (
  <a className="button quiet" href={href} download>
    <Download />
    CSV
  </a>
);
