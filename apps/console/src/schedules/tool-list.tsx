import { visible } from '@muster/client';
import type { ReactNode } from 'react';
import { t } from '../words/t.ts';

export const ToolList = ({ tools }: { tools: readonly string[] }): ReactNode =>
  tools.length ? (
    <ul className="cluster tool-list">
      {[...new Set(tools)].map((tool) => (
        <li key={tool} className="badge mono">
          {visible(tool)}
        </li>
      ))}
    </ul>
  ) : (
    t('None')
  );
