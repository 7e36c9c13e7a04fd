import type { FooterRow, MessageRow, Row } from '@muster/transcript';
import { type ReactNode, useState } from 'react';
import { FileLine, Review } from '../chat/changes.tsx';
import { ago, timeOf } from '../words/format.ts';
import { tn } from '../words/t.ts';

/** The session's turns that changed a file, newest first. Each opens its diff. */
export function FileHistory({ path, rows }: { path: string; rows: readonly Row[] }): ReactNode {
  const [reviewed, setReviewed] = useState<string>();
  const changes = rows
    .filter((row): row is FooterRow => row.kind === 'footer')
    .flatMap((row) => row.end.changes?.files.filter((file) => file.path === path).map((file) => ({ row, file })) ?? [])
    .reverse();
  if (!changes.length) return null;
  const messages = new Map(
    rows.filter((row): row is MessageRow => row.kind === 'message' && !row.isSteer).map((row) => [row.turnId, row]),
  );
  const shown = changes.find(({ row }) => row.turnId === reviewed)?.row;
  return (
    <>
      <details className="file-history">
        <summary>
          {tn(changes.length, 'Changed by {n} turn of this session', 'Changed by {n} turns of this session')}
        </summary>
        {changes.map(({ row: { turnId, undone }, file }) => {
          const message = messages.get(turnId);
          return (
            <button key={turnId} type="button" className="changed-file" onClick={() => setReviewed(turnId)}>
              {message && (
                <time className="muted small" dateTime={message.at} title={timeOf(message.at)}>
                  {ago(message.at)}
                </time>
              )}
              <FileLine file={file} label={message?.text.slice(0, 200)} isUndone={undone.includes(path)} />
            </button>
          );
        })}
      </details>
      {shown && <Review row={shown} path={path} onClose={() => setReviewed(undefined)} />}
    </>
  );
}
