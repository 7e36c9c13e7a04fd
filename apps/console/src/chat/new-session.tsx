import { Effort, Fast, Mode, routes, type WorkspaceSummary } from '@muster/api';
import { Bot, ChevronDown, Eye, FolderGit2, Lock, Plug, Plus, Users } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Link, Redirect, useLocation } from 'wouter';
import { z } from 'zod';
import { client, hasStatus, refresh } from '../api/cache.ts';
import { prefetch } from '../api/hooks.ts';
import { useAgents, useModels, useProviders, useWorkspaces } from '../api/lists.ts';
import { useMe } from '../api/me.ts';
import { usePersisted } from '../persisted.ts';
import { NewWorkspaceDialog } from '../settings/workspaces/new-workspace.tsx';
import { TopBar } from '../shell/page.tsx';
import { useRevealSession } from '../shell/session-filter.ts';
import { Button } from '../ui/button.tsx';
import { Empty, Loaded } from '../ui/card.tsx';
import { Menu } from '../ui/menu.tsx';
import { modeMeaning } from '../words/names.ts';
import { t } from '../words/t.ts';
import { Composer, type OutgoingMessage } from './composer.tsx';
import { Draft, type Sending, useDraft } from './draft.ts';
import type { Tuning } from './tuning.tsx';

export const LastWorkspace = z.string().catch('');
/** What was last chosen in a workspace. What is not here is the workspace's own. */
const Chosen = z
  .object({ model: z.string().nullable(), effort: Effort.nullable(), fast: Fast, mode: Mode })
  .partial()
  .catch({});

const AgentModel = z.string().nullable().catch(null);

/** These belong to the draft, and the next session begins without them. */
const NO_CHOICES = { isShared: false, role: null, agent: null };
const DraftChoices = z
  .object({ isShared: z.boolean(), role: z.string().nullable(), agent: z.string().nullable() })
  .catch(NO_CHOICES);

/** Whether the session is gone now. It stays if its message did arrive, or if the server cannot be asked. */
async function deleteIfEmpty(id: string): Promise<boolean> {
  try {
    const { lastSeq } = await client.call(routes.getSession, { params: { id } });
    if (!lastSeq) await client.call(routes.deleteSession, { params: { id } });
    return !lastSeq;
  } catch (error) {
    return hasStatus(error, 404);
  }
}

function Starter({ workspace, children }: { workspace: WorkspaceSummary; children: ReactNode }): ReactNode {
  const [, navigate] = useLocation();
  const [chosen, setChosen] = usePersisted(`tuning ${workspace.id}`, Chosen);
  const me = useMe();
  const draft = useDraft('new');
  const [choices, setChoices] = usePersisted('draft choices new', DraftChoices);
  const { isShared, role, agent } = choices;
  const reveal = useRevealSession();
  const [agentModel, setAgentModel] = usePersisted(`model of agent ${agent}`, AgentModel);
  const agents = useAgents().data ?? [];
  const startedId = useRef('');
  const isOffered = useModels(workspace.allowedModels).some(({ fullName }) => fullName === chosen.model);
  const tuning = {
    effort: null,
    fast: 'inherit' as const,
    mode: workspace.defaultMode,
    ...chosen,
    model: agent ? agentModel : isOffered ? (chosen.model ?? null) : null,
    role,
    agent,
  };

  function tune({ role: picked, ...changes }: Partial<Tuning>): void {
    if (picked !== undefined) setChoices({ ...choices, role: picked });
    else if (agent && changes.model !== undefined) setAgentModel(changes.model);
    else setChosen({ ...chosen, ...changes });
  }

  async function start(message: OutgoingMessage, { upload, idempotencyKey }: Sending): Promise<void> {
    const visibility = isShared ? ('workspace' as const) : ('private' as const);
    const own = { ...tuning, model: tuning.model ?? undefined, role: role ?? undefined, agent: undefined, visibility };
    const body = { ...(agent ? { agent, model: own.model, mode: tuning.mode } : own), workspaceId: workspace.id };
    const { id } = await client.call(routes.createSession, { body, idempotencyKey });
    try {
      const attachments = await upload(id);
      await client.call(routes.createTurn, { params: { id }, body: { ...message, attachments }, idempotencyKey });
    } catch (error) {
      if (await deleteIfEmpty(id)) draft.forgetTries();
      throw error;
    } finally {
      void refresh(routes.listSessions);
    }
    // So the session's composer takes this one's place at once, and no key falls between them.
    await prefetch(routes.getSession, { params: { id } });
    startedId.current = id;
  }

  function enter(): void {
    draft.moveTo(new Draft(me.id, startedId.current));
    setChoices(NO_CHOICES);
    reveal({ workspaceId: workspace.id });
    navigate(`/sessions/${startedId.current}`);
  }

  return (
    <div className="column starter">
      <h2>{t('What shall we work on?')}</h2>
      <div className="cluster">
        {children}
        <Button
          look="quiet"
          icon={isShared && !agent ? Users : Lock}
          disabled={agent !== null}
          title={t('Who can see the session')}
          onClick={() => setChoices({ ...choices, isShared: !isShared })}
        >
          {isShared && !agent ? t('Shared') : t('Private')}
        </Button>
        {(agents.length > 0 || agent) && (
          <Menu
            align="start"
            trigger={
              <Button look="quiet" icon={Bot} title={t('Who does the work')}>
                {agent ?? 'Muster'}
                <ChevronDown />
              </Button>
            }
            items={[null, ...agents.map(({ name }) => name)].map((name) => ({
              label: name ?? 'Muster',
              detail: name ? t('An outside agent, with its own model and sign-in') : undefined,
              isChosen: name === agent,
              run: () => setChoices({ ...choices, agent: name }),
            }))}
          />
        )}
      </div>
      <Composer draft={draft} workspace={workspace} tuning={tuning} onTune={tune} onSend={start} onSent={enter} />
      <p className="muted small hint">{modeMeaning(tuning.mode)}</p>
    </div>
  );
}

export function NewSessionPage(): ReactNode {
  const me = useMe();
  const workspaces = useWorkspaces();
  const providers = useProviders();
  const [lastId, setLastId] = usePersisted('workspace', LastWorkspace);
  const [isAdding, setAdding] = useState(false);

  function content(all: WorkspaceSummary[]): ReactNode {
    const usable = all.filter(({ right, archived }) => right !== 'read' && !archived);
    const watched = all.filter(({ right, archived }) => right === 'read' && !archived).map(({ name }) => name);
    const workspace = usable.find(({ id }) => id === lastId) ?? usable[0];
    const hasNoProvider = providers.data?.length === 0;
    if (me.role === 'viewer')
      return (
        <Empty icon={Eye}>
          {t('As a viewer, you can watch the sessions that others share. Pick one from the list.')}
        </Empty>
      );
    if (me.role === 'admin' && !all.length) return <Redirect to="/welcome" replace />;
    if (hasNoProvider && me.role === 'admin')
      return (
        <Empty
          icon={Plug}
          action={
            <Link className="button primary" href="/settings/providers">
              {t('Connect a provider')}
            </Link>
          }
        >
          {t('Sessions need a model.')}
        </Empty>
      );
    if (hasNoProvider)
      return <Empty icon={Plug}>{t('Sessions need a model. Ask an admin to connect a provider.')}</Empty>;
    if (!workspace)
      return (
        <Empty
          icon={FolderGit2}
          action={
            <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
              {t('New workspace')}
            </Button>
          }
        >
          {watched.length
            ? t('You are a viewer in {names}. Ask an owner there to make you a member, or make a workspace.', {
                names: watched.join(', '),
              })
            : t('A session works on the files of a workspace. Make one, or ask a colleague to add you to theirs.')}
        </Empty>
      );
    return (
      <Starter workspace={workspace}>
        <Menu
          align="start"
          trigger={
            <Button look="quiet" icon={FolderGit2} title={t('Workspace')}>
              <span className="clipped">{workspace.name}</span>
              <ChevronDown />
            </Button>
          }
          items={[
            ...usable.map(({ id, name }) => ({ label: name, isChosen: id === workspace.id, run: () => setLastId(id) })),
            { label: t('New workspace'), icon: Plus, run: () => setAdding(true) },
          ]}
        />
      </Starter>
    );
  }

  return (
    <>
      <TopBar title={t('New session')} />
      <Loaded query={workspaces}>{content}</Loaded>
      {isAdding && <NewWorkspaceDialog onClose={() => setAdding(false)} onMade={({ id }) => setLastId(id)} />}
    </>
  );
}
