import { routes, type SessionSummary } from '@muster/api';
import { CalendarClock, CornerLeftUp, FolderTree, Lock, MessageSquare, SearchX, Users } from 'lucide-react';
import { type ReactNode, useCallback, useMemo, useState } from 'react';
import { Link, useSearchParams } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { hasStatus } from '../api/cache.ts';
import { useApi } from '../api/hooks.ts';
import { LIVE, useWorkspace } from '../api/lists.ts';
import { FilesPanel } from '../files/files-panel.tsx';
import { useDismissFailure } from '../inbox/failures.ts';
import { PreviewButton, PreviewPanel } from '../previews/preview-panel.tsx';
import { TopBar } from '../shell/page.tsx';
import { ShellButton, ShellPanel } from '../terminal/entries.tsx';
import { OpenFile } from '../text/markdown.tsx';
import { Button } from '../ui/button.tsx';
import { Empty, Loaded } from '../ui/card.tsx';
import { isOverlaid } from '../ui/dialog.tsx';
import { useKeys } from '../ui/keys.ts';
import { Boundary, Problem } from '../ui/problem.tsx';
import { t } from '../words/t.ts';
import { useWithChildren } from './agents/running-children.ts';
import { ChatContext } from './chat-context.ts';
import { PullRequestBar } from './follow.tsx';
import { PullRequestButton } from './pull-request.tsx';
import { SessionComposer } from './session-composer.tsx';
import { SessionMenu, titleOf } from './session-menu.tsx';
import { Transcript, useWantedTurns } from './transcript.tsx';
import { useConversation } from './use-conversation.ts';

function Chat({ session }: { session: SessionSummary }): ReactNode {
  const { id, workspaceId, scheduleId, parentId, visibility, archived } = session;
  const canWrite = session.right !== 'read';
  const workspace = useWorkspace(workspaceId);
  const own = useConversation(session, useWantedTurns(id));
  const conversation = { ...own, data: useWithChildren(id, own.data) };
  useDismissFailure(id, own.isVisible && own.data !== undefined);
  const chat = useMemo(
    () => ({ id, workspaceId, scheduleId, canWrite, folds: new Map() }),
    [id, workspaceId, scheduleId, canWrite],
  );
  const [sent, setSent] = useState(0);

  // In the address, so that a reload or a link shows the same file. Empty is the tree, and null no panel.
  const file = useSearchParams()[0].get('file');
  const showFile = useCallback(
    (path: string | null) =>
      navigate(`/sessions/${id}${path === null ? '' : `?${new URLSearchParams({ file: path })}`}`, { replace: true }),
    [id],
  );
  const toggleFiles = (): void => showFile(file === null ? '' : null);
  useKeys((event) => event.key === '.' && (event.ctrlKey || event.metaKey) && !isOverlaid() && toggleFiles());

  const about = (
    <>
      <span className="muted clipped">{workspace?.name}</span>
      <span className="badge">
        {visibility === 'private' ? (
          <>
            <Lock />
            {t('Private')}
          </>
        ) : (
          <>
            <Users />
            {t('Shared')}
          </>
        )}
      </span>
      {scheduleId && (
        <Link className="badge" href={`/schedules/${scheduleId}`}>
          <CalendarClock />
          {t('Schedule')}
        </Link>
      )}
      {archived && <span className="badge">{t('Archived')}</span>}
    </>
  );
  return (
    <ChatContext value={chat}>
      <OpenFile value={showFile}>
        <TopBar title={titleOf(session)} about={about}>
          {parentId && (
            <Link className="button quiet" href={`/sessions/${parentId}`} aria-label={t('Parent session')}>
              <CornerLeftUp />
              <span className="off-phone">{t('Parent session')}</span>
            </Link>
          )}
          {canWrite && !parentId && workspace?.source.kind === 'git' && (
            <PullRequestButton session={session} onSent={() => setSent(sent + 1)} />
          )}
          <PreviewButton />
          <Button look="quiet" icon={FolderTree} aria-pressed={file !== null} onClick={toggleFiles}>
            {t('Files')}
          </Button>
          <ShellButton />
          <SessionMenu session={session} />
        </TopBar>
        <div className="panes">
          <div className="chat">
            <div className="chat-rows">
              <Loaded query={conversation}>
                {(snapshot) =>
                  snapshot.rows.length || snapshot.queued.length ? (
                    <Transcript snapshot={snapshot} earlier={own.earlier} sent={sent} />
                  ) : (
                    <Empty icon={MessageSquare}>{t('Nothing has been said yet.')}</Empty>
                  )
                }
              </Loaded>
            </div>
            <div className="column dock">
              {conversation.data && <Problem error={conversation.error} onRetry={conversation.refetch} />}
              <PullRequestBar session={session} />
              <SessionComposer
                session={session}
                snapshot={conversation.data}
                isConnected={conversation.isConnected}
                onSent={() => setSent(sent + 1)}
              />
            </div>
            <ShellPanel />
          </div>
          <PreviewPanel />
          {file !== null && (
            <Boundary>
              <FilesPanel path={file} rows={conversation.data?.rows ?? []} onShow={showFile} />
            </Boundary>
          )}
        </div>
      </OpenFile>
    </ChatContext>
  );
}

export function SessionPage({ id }: { id: string }): ReactNode {
  const session = useApi(routes.getSession, { params: { id } }, LIVE);
  if (session.data && !hasStatus(session.error, 404)) return <Chat session={session.data} />;
  return (
    <>
      <TopBar title={session.error ? t('Not found') : 'Muster'} />
      {hasStatus(session.error, 404) ? (
        <Empty
          icon={SearchX}
          action={
            <Link className="button plain" href="/new">
              {t('New session')}
            </Link>
          }
        >
          {t('This session was deleted, or is not shared with you.')}
        </Empty>
      ) : (
        <div className="column">
          <Loaded query={session}>{() => null}</Loaded>
        </div>
      )}
    </>
  );
}
