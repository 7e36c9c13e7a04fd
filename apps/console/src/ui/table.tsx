import type { ReactNode } from 'react';
import { FOCUSABLE_SCROLLER } from '../text/code.tsx';
import { t } from '../words/t.ts';

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  keyOf(row: Row): string;
  columns: readonly (readonly [heading: string, cell: (row: Row) => ReactNode])[];
  /** How many columns hold words. Those after them hold figures. */
  words?: number;
}

export function Table<Row>({ label, rows, keyOf, columns, words = 1 }: TableProps<Row>): ReactNode {
  // Where a table is wider than the screen, its cost stays in view.
  const costAt = columns.findIndex(([heading]) => heading === t('Cost'));
  const kindOf = (column: number): string | undefined =>
    column < words ? undefined : column === costAt ? 'figure pinned' : 'figure';
  return (
    <div className="table" {...FOCUSABLE_SCROLLER}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(([heading], n) => (
              <th key={heading} scope="col" className={kindOf(n)}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(([heading, cell], n) => (
                <td key={heading} className={kindOf(n)}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
