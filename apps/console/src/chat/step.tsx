import { subjectOf } from '@muster/client';
import { routes } from '@muster/contracts';
import {
  Ban,
  Braces,
  ChevronRight,
  CircleHelp,
  CircleX,
  FilePen,
  FileText,
  FolderOpen,
  GitBranch,
  Hand,
  type LucideIcon,
  MessageCircleQuestion,
  Package,
  Search,
  Square,
  SquareTerminal,
  Trash2,
  Wrench,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { client } from '../api/cache.ts';
import { useAction } from '../api/hooks.ts';
import { useUserName } from '../api/lists.ts';
import { ApprovalCard } from '../inbox/approval-card.tsx';
import { Button, Spinner } from '../ui/button.tsx';
import { duration } from '../words/format.ts';
import { t, tn } from '../words/t.ts';
import { useChat, useFold } from './chat-context.ts';
import { type CallRow, isAsking } from './rows.ts';
import { Saved } from './saved.tsx';
import { isChange, isCommand, StepDetail } from './step-detail.tsx';

const NESTED_SHOWN = 5;

function looksOf(name: string): [icon: LucideIcon, verb: string] {
  const known = new Map<string, [LucideIcon, string]>([
    ['read_file', [FileText, t('Read')]],
    ['write_file', [FilePen, t('Write')]],
    ['edit_file', [FilePen, t('Edit')]],
    ['delete_file', [Trash2, t('Delete')]],
    ['list_dir', [FolderOpen, t('List')]],
    ['grep', [Search, t('Search')]],
    ['find_files', [Search, t('Find')]],
    ['bash', [SquareTerminal, t('Run')]],
    ['git', [GitBranch, 'git']],
    ['git_commit', [GitBranch, t('Commit')]],
    ['run_code', [Braces, t('Program')]],
    ['present_artifact', [Package, t('Share')]],
    ['ask_user', [MessageCircleQuestion, t('Question')]],
  ]);
  return known.get(name) ?? [isCommand(name) ? SquareTerminal : Wrench, name];
}

function Outcome({ row }: { row: CallRow }): ReactNode {
  const { startedAt, result, process } = row;
  if (isAsking(row))
    return (
      <span className="warn">
        <Hand /> {t('Waiting')}
      </span>
    );
  if (!result)
    return (
      startedAt && (
        <span role="img" aria-label={t('Running')}>
          <Spinner />
        </span>
      )
    );
  if (process?.isRunning)
    return (
      <span>
        <Spinner /> {t('In the background')}
      </span>
    );
  if (process)
    return (
      <span>
        {typeof process.exitCode === 'number' ? t('Exit code {code}', { code: process.exitCode }) : t('Stopped')}
      </span>
    );
  const [code, ms] = [result.structuredContent?.exit_code, Date.parse(result.at) - Date.parse(startedAt ?? result.at)];
  switch (result.status) {
    case 'ok':
      return ms >= 500 && <span>{duration(ms)}</span>;
    case 'error':
      return (
        <span className="bad">
          <CircleX /> {typeof code === 'number' ? t('Exit code {code}', { code }) : t('Failed')}
        </span>
      );
    case 'denied':
      return (
        <span className="warn">
          <Ban /> {row.decided?.decision === 'deny' ? t('Skipped') : t('Denied')}
        </span>
      );
    case 'cancelled':
      return <span>{row.decided?.decision === 'expired' ? t('Nobody answered') : t('Stopped')}</span>;
    case 'unknown':
      return (
        <span className="warn">
          <CircleHelp /> {t('Outcome unknown')}
        </span>
      );
  }
}

function StopButton({ callId }: { callId: string }): ReactNode {
  const { id } = useChat();
  const stop = useAction(() => client.call(routes.stopCommand, { params: { id, callId } }));
  return (
    <Button
      look="quiet"
      icon={Square}
      busy={stop.isPending}
      aria-label={t('Stop this command')}
      onClick={() => stop.mutate()}
    >
      {t('Stop')}
    </Button>
  );
}

function Decided({ row: { asked, decided } }: { row: CallRow }): ReactNode {
  const name = useUserName()(decided?.userId ?? null);
  if (!decided?.userId) return null;
  const what =
    decided.decision === 'deny'
      ? t('Skipped by {name}', { name })
      : asked?.question
        ? t('Answered by {name}', { name })
        : decided.saved?.length
          ? t('Always allowed by {name}', { name })
          : t('Allowed by {name}', { name });
  return (
    <p className="decided wrapped">
      {what}
      {decided.note && (
        <>
          {' '}
          · <q>{decided.note}</q>
        </>
      )}
    </p>
  );
}

/** The last few, and whichever a person has to look at. */
function Nested({ row: { key, nested } }: { row: CallRow }): ReactNode {
  const [showsAll, toggle] = useFold(`${key} nested`, false);
  const shown = nested.filter(
    (row, index) =>
      showsAll ||
      index >= nested.length - NESTED_SHOWN ||
      isAsking(row) ||
      (row.startedAt && !row.result && isCommand(row.call.name)),
  );
  return (
    <div className="nested">
      {nested.length > NESTED_SHOWN && (
        <button type="button" className="fold" aria-expanded={showsAll} onClick={toggle}>
          <ChevronRight className="chevron" />
          {tn(nested.length, '{n} call', '{n} calls')}
        </button>
      )}
      {shown.map((row) => (
        <Step key={row.key} row={row} />
      ))}
    </div>
  );
}

/** One tool call. Changes and commands are open from the start; the rest is a line until it is asked for. */
export const Step = memo(({ row }: { row: CallRow }): ReactNode => {
  const { call, asked, startedAt, result, process, nested } = row;
  const { canWrite } = useChat();
  const [Icon, verb] = looksOf(call.name);
  const isTopLevel = !call.id.includes('.');
  const isRunning = Boolean(startedAt && !result);
  const isWorthSeeing =
    (isCommand(call.name) && Boolean(startedAt)) || (isChange(call.name) && result?.status === 'ok');
  const [isOpen, toggle] = useFold(
    row.key,
    (isWorthSeeing && (isTopLevel || isRunning)) || result?.status === 'unknown',
  );
  return (
    <div className="step">
      <div className="step-line">
        <button type="button" className="fold" aria-expanded={isOpen} onClick={toggle}>
          <Icon />
          <span className="verb">{verb}</span>
          <span className="subject clipped">{subjectOf(call.arguments)}</span>
          <ChevronRight className="chevron" />
          <span className="outcome">
            <Outcome row={row} />
          </span>
        </button>
        {canWrite && ((isRunning && isCommand(call.name)) || process?.isRunning) && <StopButton callId={call.id} />}
      </div>
      <div className="step-body">
        {asked && isAsking(row) && (
          <ApprovalCard
            key={asked.approvalId}
            request={{ ...asked, id: asked.approvalId, tool: asked.name, reason: asked.verdict.reason }}
            canDecide={canWrite}
            isInline
          />
        )}
        <Decided row={row} />
        {isOpen && <StepDetail row={row} />}
        {nested.length > 0 && <Nested row={row} />}
        {result && <Saved name={call.name} result={result} showsImages={isTopLevel} />}
      </div>
    </div>
  );
});
