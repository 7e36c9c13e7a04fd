import { visible } from '@muster/client';
import { Fragment, type ReactNode, useMemo, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { t, tn } from '../words/t.ts';
import { FOCUSABLE_SCROLLER, Highlighted } from './code.tsx';
import { type DiffLine, linesOf, sideBySide } from './diff-lines.ts';
import { LineComment } from './line-comment.tsx';

const ROWS = 400;
const MARKS = { same: '', added: '+', removed: '−', heading: '' };

interface DiffProps {
  diff: string;
  language?: string;
  isSplit?: boolean;
  /** An edit knows its texts, but not where in the file they are. */
  unnumbered?: boolean;
  /** With it, a line's number opens a box for a comment. */
  onComment?: ((line: DiffLine, comment: string) => void) | undefined;
}

export const LineCounts = ({ added, removed }: { added: number; removed: number }): ReactNode => (
  <span className="line-counts">
    <span className="good">+{added}</span> <span className="bad">−{removed}</span>
  </span>
);

export function Diff({ diff, language, isSplit, unnumbered, onComment }: DiffProps): ReactNode {
  const [commented, setCommented] = useState<DiffLine>();
  const [limit, setLimit] = useState(ROWS);
  const lines = useMemo(() => linesOf(diff), [diff]);
  const rows = useMemo(() => (isSplit ? sideBySide(lines) : lines.map((line) => [line])), [lines, isSplit]);

  const cells = (line: DiffLine | undefined, number: number | undefined): ReactNode => (
    <>
      {line && onComment ? (
        <button
          type="button"
          className={`number ${line.kind}`}
          // Hundreds of stops would hide the rest of the page from the keyboard.
          tabIndex={-1}
          title={t('Comment on this line')}
          onClick={() => setCommented(line)}
        >
          {number}
        </button>
      ) : (
        <span className={`number ${line?.kind ?? 'none'}`}>{!unnumbered && number}</span>
      )}
      <span className={`line ${line?.kind ?? 'none'}`} data-mark={line && MARKS[line.kind]}>
        {line && <Highlighted text={visible(line.text)} language={language} />}
      </span>
    </>
  );
  const draw = ([left, right]: (DiffLine | undefined)[], index: number): ReactNode =>
    left?.kind === 'heading' ? (
      <div key={index} className="heading">
        {visible(left.text)}
      </div>
    ) : (
      <Fragment key={index}>
        <div className="diff-row">
          {cells(left, isSplit ? left?.oldNumber : (left?.newNumber ?? left?.oldNumber))}
          {isSplit && cells(right, right?.newNumber)}
        </div>
        {commented && (commented === left || commented === right) && (
          <LineComment
            key={lines.indexOf(commented)}
            onComment={(comment) => onComment?.(commented, comment)}
            onClose={() => setCommented(undefined)}
          />
        )}
      </Fragment>
    );
  return (
    <div className={`diff ${isSplit ? 'split' : ''} ${unnumbered ? 'unnumbered' : ''}`} {...FOCUSABLE_SCROLLER}>
      {rows.slice(0, limit).map(draw)}
      {rows.length > limit && (
        <Button look="quiet" className="more" onClick={() => setLimit(limit * 4)}>
          {tn(rows.length - limit, '{n} more line', '{n} more lines')}
        </Button>
      )}
    </div>
  );
}
