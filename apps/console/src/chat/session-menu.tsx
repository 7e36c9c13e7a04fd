import { FORK_PREFIX, MaxSteps, type Routes, routes, type Session, type SessionSummary } from '@muster/api';
import type { Input } from '@muster/client';
import type { UseMutationResult } from '@tanstack/react-query';
import {
  Archive,
  ArchiveRestore,
  Brain,
  Download,
  FileDiff,
  FileJson,
  Footprints,
  GitFork,
  Lock,
  Pencil,
  Pin,
  PinOff,
  Trash2,
  Users,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { client, hasCode } from '../api/cache.ts';
import { useAction } from '../api/hooks.ts';
import { useMe } from '../api/me.ts';
import { useRevealSession } from '../shell/session-filter.ts';
import { confirm } from '../ui/confirm.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';
import { Menu } from '../ui/menu.tsx';
import { toast } from '../ui/toast.tsx';
import { t } from '../words/t.ts';

export const titleOf = ({ title }: Pick<Session, 'title'>): string =>
  title?.replace(FORK_PREFIX, (prefix, n: string) => t('Fork {n}', { n }) + prefix.replace(/^[^:]*/, '')) ??
  t('Untitled session');

export function useFork(id: string): UseMutationResult<void, Error, string | undefined> {
  const reveal = useRevealSession();
  return useAction(async (turnId: string | undefined) => {
    const fork = await client.call(routes.forkSession, { params: { id }, body: { turnId } });
    reveal(fork);
    navigate(`/sessions/${fork.id}`);
    const files = fork.notRewound
      .slice(0, 5)
      .map(({ path }) => path)
      .join(', ');
    toast(
      files
        ? t('Forked without these files, of which no copy was kept: {files}', { files })
        : t('Forked. This copy is private to you.'),
    );
  });
}

const download = (href: string, name = ''): void =>
  Object.assign(document.createElement('a'), { href, download: name }).click();

/** It is fetched first, since a browser does not show why a download was refused. */
async function downloadPatch(id: string): Promise<void> {
  const patch = await (await client.open(routes.getPatch, { params: { id } })).blob();
  if (!patch.size) return toast(t('No file has changed, so there is no patch.'));
  const href = URL.createObjectURL(patch);
  download(href, `muster-${id.slice(-8)}.patch`);
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function SessionMenu({ session }: { session: SessionSummary }): ReactNode {
  const { id, pinned, archived, visibility, right, parentId, agent } = session;
  const params = { id };
  const manages = right === 'manage';
  const isOwn = useMe().id === session.userId;
  // A child is shared and deleted with its parent, and an outside agent's session stays private.
  const mayShare = isOwn && manages && !parentId && !agent;
  const [isRenaming, setRenaming] = useState(false);
  const [isLimiting, setLimiting] = useState(false);
  const { mutate: act } = useAction((work: () => Promise<unknown>) => work());
  const fork = useFork(id);
  const update = (body: Input<Routes['updateSession']>['body']): Promise<unknown> =>
    client.call(routes.updateSession, { params, body });

  const share = (): Promise<unknown> =>
    update({ visibility: 'workspace' }).catch(async (error) => {
      if (!hasCode(error, 'confirmation_needed')) throw error;
      const text = t('Your personal memory was recalled in this session, and others would read those entries.');
      const isMeant = await confirm({ title: t('Share with the workspace'), text, action: t('Share anyway') });
      return isMeant && update({ visibility: 'workspace', sharePersonalMemory: true });
    });

  async function remove(): Promise<void> {
    const text = t(
      '“{title}” will be gone for good, with the files that only it has. What it cost stays in the ledger.',
      { title: titleOf(session) },
    );
    if (!(await confirm({ title: t('Delete this session?'), text, action: t('Delete') }))) return;
    await client.call(routes.deleteSession, { params });
    if (location.pathname.endsWith(id)) navigate('/new', { replace: true });
  }

  return (
    <>
      <Menu
        trigger={t('Actions for {name}', { name: titleOf(session) })}
        items={[
          {
            label: pinned ? t('Unpin') : t('Pin'),
            icon: pinned ? PinOff : Pin,
            run: () => act(() => client.call(routes.pinSession, { params, body: { pinned: !pinned } })),
          },
          manages && { label: t('Rename'), icon: Pencil, run: () => setRenaming(true) },
          manages && !agent && { label: t('Most steps in a turn'), icon: Footprints, run: () => setLimiting(true) },
          mayShare &&
            visibility === 'private' && {
              label: t('Share with the workspace'),
              icon: Users,
              run: () => act(share),
            },
          mayShare &&
            visibility === 'workspace' && {
              label: t('Make private'),
              icon: Lock,
              run: () => act(() => update({ visibility: 'private' })),
            },
          right !== 'read' && { label: t('Fork'), icon: GitFork, run: () => fork.mutate(undefined) },
          { label: t('Its memory'), icon: Brain, run: () => navigate(`/memory?in=session&session=${id}`) },
          {
            label: t('Export as markdown'),
            icon: Download,
            run: () => download(client.urlOf(routes.exportSession, { params })),
          },
          {
            label: t('Export the whole log'),
            icon: FileJson,
            run: () => download(client.urlOf(routes.exportSession, { params, query: { format: 'jsonl' } })),
          },
          {
            label: t('Download the changes as a patch'),
            icon: FileDiff,
            run: () => act(() => downloadPatch(id)),
          },
          manages && {
            label: archived ? t('Unarchive') : t('Archive'),
            icon: archived ? ArchiveRestore : Archive,
            run: () => act(() => update({ archived: !archived })),
          },
          manages && !parentId && { label: t('Delete'), icon: Trash2, isDanger: true, run: () => act(remove) },
        ]}
      />
      {isLimiting && (
        <Dialog title={t('Most steps in a turn')} onClose={() => setLimiting(false)}>
          <Form
            action={t('Save')}
            onSubmit={(entered) => update({ maxSteps: entered.number('maxSteps') }).then(() => setLimiting(false))}
          >
            <Field
              label={t('Steps')}
              hint={t('A step is one model call with its tool calls. It holds from the next turn.')}
              name="maxSteps"
              type="number"
              min={MaxSteps.minValue ?? undefined}
              max={MaxSteps.maxValue ?? undefined}
              defaultValue={session.maxSteps}
              required
            />
          </Form>
        </Dialog>
      )}
      {isRenaming && (
        <Dialog title={t('Rename')} onClose={() => setRenaming(false)}>
          <Form
            action={t('Rename')}
            of={session}
            onSubmit={(entered, save) =>
              save(routes.updateSession, { params, body: { title: entered.text('title') } }).then(() =>
                setRenaming(false),
              )
            }
          >
            <Field
              label={t('Title')}
              name="title"
              defaultValue={session.title ?? ''}
              maxLength={200}
              required
              onFocus={(event) => event.target.select()}
            />
          </Form>
        </Dialog>
      )}
    </>
  );
}
