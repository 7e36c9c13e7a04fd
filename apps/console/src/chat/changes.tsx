import { type ChangeSummary, type Direction, type FileChange, routes } from '@muster/api';
import type { FooterRow } from '@muster/transcript';
import type { UseMutationResult } from '@tanstack/react-query';
import { Redo2, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client, hasCode } from '../api/cache.ts';
import { useAction, usePages } from '../api/hooks.ts';
import { languageOf } from '../text/code.tsx';
import { Diff, LineCounts } from '../text/diff.tsx';
import { Button } from '../ui/button.tsx';
import { Loaded, More } from '../ui/card.tsx';
import { confirm } from '../ui/confirm.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { toast } from '../ui/toast.tsx';
import { explain } from '../words/explain.ts';
import { t, tn } from '../words/t.ts';
import { useChat } from './chat-context.ts';
import { useQuote } from './quoting.ts';

const LISTED = 6;

const useRestore = (id: string, paths?: string[]): UseMutationResult<void, Error, Direction> =>
  useAction(async (direction: Direction) => {
    const send = (isSure: boolean) =>
      client.call(direction === 'undo' ? routes.undoTurn : routes.redoTurn, {
        params: { id },
        body: { paths, confirm: isSure },
      });
    const outcome = await send(false).catch(async (error) => {
      if (!hasCode(error, 'confirmation_needed')) throw error;
      return (await confirm({
        title: t('Overwrite changes that others may have made?'),
        text: explain(error),
        action: t('Overwrite'),
      }))
        ? send(true)
        : undefined;
    });
    if (outcome?.skipped.length)
      toast(
        outcome.skipped
          .slice(0, 3)
          .map(({ path, reason }) => `${path}: ${reason}`)
          .join('\n'),
        true,
      );
  });

function RestoreButton({ turnId, path, isUndone }: { turnId: string; path?: string; isUndone: boolean }): ReactNode {
  const { mutate, isPending } = useRestore(turnId, path === undefined ? undefined : [path]);
  if (!useChat().canWrite) return null;
  return (
    <Button
      look="quiet"
      icon={isUndone ? Redo2 : Undo2}
      busy={isPending}
      onClick={() => mutate(isUndone ? 'redo' : 'undo')}
    >
      {isUndone ? t('Redo') : t('Undo')}
    </Button>
  );
}

function Size({ file: { listedOnly, fileCount, linesAdded, linesRemoved, ignored } }: { file: FileChange }): ReactNode {
  if (listedOnly) return <span className="small warn">{t('no copy kept')}</span>;
  if (fileCount) return <span className="muted small">{tn(fileCount, '{n} file', '{n} files')}</span>;
  if (linesAdded !== null) return <LineCounts added={linesAdded} removed={linesRemoved ?? 0} />;
  return ignored ? null : <span className="muted small">{t('binary')}</span>;
}

export const FileLine = ({
  file,
  label,
  isUndone,
}: {
  file: FileChange;
  label?: string;
  isUndone: boolean;
}): ReactNode => (
  <>
    <span className={`clipped ${label ? '' : 'mono'} ${isUndone ? 'undone' : ''}`}>{label || file.path}</span>
    {file.status !== 'modified' && <span className="badge">{file.status === 'added' ? t('New') : t('Deleted')}</span>}
    {file.ignored && <span className="badge">{t('Not in git')}</span>}
    {isUndone && <span className="badge">{t('Undone')}</span>}
    {file.shared && (
      <span className="badge warn" title={t('Someone else may have changed it during the turn')}>
        {t('Shared')}
      </span>
    )}
    <span className="grow" />
    <Size file={file} />
  </>
);

export function Review({
  row: { turnId, undone },
  path,
  onClose,
}: {
  row: FooterRow;
  path: string;
  onClose(): void;
}): ReactNode {
  const diffs = usePages(routes.listChanges, { params: { id: turnId }, query: { limit: 20 } });
  const quote = useQuote();
  const [isSplit, setSplit] = useState(() => matchMedia('(width > 48rem)').matches);
  const [scrollTo] = useState(
    () => (element: HTMLElement | null) => void (element && requestAnimationFrame(() => element.scrollIntoView())),
  );
  return (
    <Dialog
      title={t('Changes of this turn')}
      shape="wide"
      onClose={onClose}
      actions={
        <Button look="quiet" onClick={() => setSplit(!isSplit)}>
          {isSplit ? t('One column') : t('Side by side')}
        </Button>
      }
    >
      {quote && <p className="muted small">{t('Click a line’s number to comment on it for the agent.')}</p>}
      <Loaded query={diffs}>
        {(files) =>
          files.map((file) => (
            <section key={file.path} ref={file.path === path ? scrollTo : undefined} className="changes">
              <header>
                <FileLine file={file} isUndone={undone.includes(file.path)} />
                {!file.listedOnly && (
                  <RestoreButton turnId={turnId} path={file.path} isUndone={undone.includes(file.path)} />
                )}
              </header>
              {file.withheld && (
                <p className="notice">
                  {t('This file may hold secrets, which are shown only to those who may work in this session.')}
                </p>
              )}
              {file.diff && (
                <Diff
                  diff={file.diff}
                  language={languageOf(file.path)}
                  isSplit={isSplit && file.status === 'modified'}
                  onComment={
                    quote &&
                    (({ text, newNumber, oldNumber }, comment) =>
                      quote({
                        place: `${file.path}:${newNumber ?? `${oldNumber} (${t('removed')})`}`,
                        text,
                        comment,
                      }))
                  }
                />
              )}
            </section>
          ))
        }
      </Loaded>
      <More query={diffs} />
    </Dialog>
  );
}

export function Changes({ row, changes }: { row: FooterRow; changes: ChangeSummary }): ReactNode {
  const [reviewed, setReviewed] = useState<string>();
  const { files, fileCount, linesAdded, linesRemoved, ignoredAdded, incomplete } = changes;
  const isOnlyIgnored = !fileCount && ignoredAdded !== undefined;
  const isUndone =
    row.undone.length > 0 && files.every(({ path, listedOnly }) => listedOnly || row.undone.includes(path));
  return (
    <div className="changes">
      <header>
        <strong>
          {isOnlyIgnored ? t('Only ignored files changed') : tn(fileCount, '{n} file changed', '{n} files changed')}
        </strong>
        {!isOnlyIgnored && <LineCounts added={linesAdded} removed={linesRemoved} />}
        <span className="grow" />
        <RestoreButton turnId={row.turnId} isUndone={isUndone} />
        {!isOnlyIgnored && (
          <Button className="review" onClick={() => setReviewed('')}>
            {t('Review')}
          </Button>
        )}
      </header>
      {files.slice(0, LISTED).map((file) => (
        <button key={file.path} type="button" className="changed-file" onClick={() => setReviewed(file.path)}>
          <FileLine file={file} isUndone={row.undone.includes(file.path)} />
        </button>
      ))}
      {fileCount > LISTED && (
        <button type="button" className="changed-file muted" onClick={() => setReviewed('')}>
          {t('and {n} more', { n: fileCount - LISTED })}
        </button>
      )}
      {ignoredAdded && (
        <p className="changed-file muted">
          <span className="clipped">{t('Also made, and not in git: {paths}', { paths: ignoredAdded.join(', ') })}</span>
        </p>
      )}
      {incomplete && <p className="changed-file warn">{incomplete}</p>}
      {reviewed !== undefined && <Review row={row} path={reviewed} onClose={() => setReviewed(undefined)} />}
    </div>
  );
}
