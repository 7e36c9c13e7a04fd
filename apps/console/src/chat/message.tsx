import { earlierText } from '@muster/api';
import type { MessageRow, NoticeRow } from '@muster/transcript';
import {
  CalendarClock,
  CornerDownRight,
  FolderInput,
  GitPullRequest,
  Info,
  ListChecks,
  Redo2,
  RotateCw,
  Undo2,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useUserName } from '../api/lists.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { serverText } from '../words/explain.ts';
import { timeOf } from '../words/format.ts';
import { findingName } from '../words/names.ts';
import { t, tn } from '../words/t.ts';
import { FromAgentLink } from './agents/links.tsx';
import { Attachments } from './attachments.tsx';
import { useFold } from './chat-context.ts';
import { Compacted } from './window.tsx';

const SHOWN = { chars: 1500, lines: 16 };

/** As it was typed: a person's asterisks are no markdown. */
export function Message({
  row: {
    key,
    userId,
    text,
    expanded,
    at,
    intent,
    isSteer,
    run,
    round,
    from,
    role,
    attachments,
    history,
    isRetry,
    unseen,
  },
}: {
  row: MessageRow;
}): ReactNode {
  const nameOf = useUserName();
  const start = text.slice(0, SHOWN.chars).split('\n', SHOWN.lines).join('\n');
  const [isWhole, toggle] = useFold(key, start === text);
  if (isRetry)
    return (
      <p className="remark">
        <RotateCw />
        {t('{name} tried the turn again', { name: nameOf(userId) })}
      </p>
    );
  return (
    <article className="message">
      <header className="cluster small">
        {from ? (
          <FromAgentLink from={from} />
        ) : round ? (
          <strong>
            <GitPullRequest /> {t('Following, as {name}', { name: nameOf(userId) })}
          </strong>
        ) : run ? (
          <Link href={`/schedules/${run.scheduleId}`}>
            <CalendarClock />{' '}
            <strong>
              {run.isTriggered ? t('Trigger “{name}”', { name: run.name }) : t('Schedule “{name}”', { name: run.name })}
            </strong>
          </Link>
        ) : (
          <strong>{nameOf(userId)}</strong>
        )}
        <time className="muted" dateTime={at}>
          {timeOf(at)}
        </time>
        {role && (
          <span className="badge" title={t('Role')}>
            {role}
          </span>
        )}
        {isSteer && (
          <span className="badge">
            <CornerDownRight />
            {t('Steered')}
          </span>
        )}
        {intent.readOnly && (
          <span className="badge" title={t('The message asked for no changes, so this turn can only read.')}>
            {t('Read only')}
          </span>
        )}
        <span className="grow" />
        <span className="on-hover">
          <CopyButton text={text} />
        </span>
      </header>
      {history && (
        <details className="small">
          <summary>{tn(history.length, 'It came with 1 earlier message', 'It came with {n} earlier messages')}</summary>
          <p className="wrapped muted" dir="auto">
            {history.map(earlierText).join('\n\n')}
          </p>
        </details>
      )}
      {text && (
        <p className="wrapped" dir="auto">
          {isWhole ? text : `${start}…`}
        </p>
      )}
      {start !== text && (
        <Button look="quiet" className="fold" aria-expanded={isWhole} onClick={toggle}>
          {isWhole ? t('Show less') : t('Show more')}
        </Button>
      )}
      {expanded && (
        <details className="small">
          <summary>
            {round
              ? t('With the reviews and the logs')
              : run
                ? t('With the delivery’s payload')
                : t('What the command stands for')}
          </summary>
          <p className="wrapped muted" dir="auto">
            {expanded}
          </p>
        </details>
      )}
      {attachments && <Attachments attachments={attachments} unseen={unseen} />}
    </article>
  );
}

export function Notice({ row: { event } }: { row: NoticeRow }): ReactNode {
  const nameOf = useUserName();
  if (event.type === 'notice' || event.type === 'hooks.ran')
    return (
      <p className="remark">
        <Info />
        {event.type === 'notice' ? serverText(event.text) : event.failures?.join(' ')}
      </p>
    );
  if (event.type === 'session.continued')
    return (
      <p className="remark">
        <FolderInput />
        {t('From here on, the conversation is in the workspace {name}. The files stayed behind.', {
          name: event.workspace,
        })}
      </p>
    );
  if (event.type === 'instructions.skipped') {
    const { path, importedBy } = event;
    const reason = serverText(event.reason);
    return (
      <p className="remark">
        <Info />
        {importedBy
          ? t('The model was not given {path}, which {importedBy} imports. {reason}', { path, importedBy, reason })
          : t('The model was not given {path}. {reason}', { path, reason })}
      </p>
    );
  }
  if (event.type === 'context.compacted') return <Compacted event={event} />;
  if (event.type === 'attachments.withdrawn') {
    const files = event.paths.map((path) => path.split('/').at(-1)).join(', ');
    return (
      <p className="remark">
        <Info />
        {event.reason === 'expired'
          ? t('The model was told that these attachments have expired: {files}', { files })
          : t('The provider refused these attachments, so the model has only their paths: {files}', { files })}
      </p>
    );
  }
  if (event.type === 'checks.started')
    return (
      <p className="remark">
        <ListChecks />
        {t('Completion checks')}
      </p>
    );
  if (event.type === 'tool.resolved')
    return (
      <p className="remark">
        <Info />
        {t('{name} looked into the {tool} call whose outcome was unknown: {finding}', {
          name: nameOf(event.userId),
          tool: event.name,
          finding: findingName(event.finding),
        })}
        {event.note && ` (${event.note})`}
      </p>
    );
  const values = {
    name: nameOf(event.userId),
    files: event.paths.slice(0, 5).join(', ') + (event.paths.length > 5 ? '…' : ''),
  };
  return event.direction === 'undo' ? (
    <p className="remark">
      <Undo2 />
      {t('{name} undid the changes to {files}', values)}
    </p>
  ) : (
    <p className="remark">
      <Redo2 />
      {t('{name} redid the changes to {files}', values)}
    </p>
  );
}
