import type { Source } from '@muster/api';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { useWorkspaces } from '../../api/lists.ts';
import { useMe } from '../../api/me.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Item, Listed } from '../../ui/card.tsx';
import { t } from '../../words/t.ts';
import { GithubAppLink } from './github-app.tsx';
import { NewWorkspaceDialog, sourceName } from './new-workspace.tsx';

export const placeOf = (source: Source): string =>
  source.kind === 'git'
    ? [source.url, source.ref].filter(Boolean).join(' · ')
    : source.kind === 'folder'
      ? source.path
      : '';

export function WorkspacesPage(): ReactNode {
  const workspaces = useWorkspaces();
  const me = useMe();
  const [, navigate] = useLocation();
  const [isAdding, setAdding] = useState(false);
  return (
    <Card
      title={t('Workspaces')}
      about={t('A source of files, with its members, settings and rules.')}
      actions={
        me.role !== 'viewer' && (
          <>
            {me.role === 'admin' && <GithubAppLink />}
            <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
              {t('New workspace')}
            </Button>
          </>
        )
      }
    >
      <Listed
        query={workspaces}
        ifNone={t('A session works on the files of a workspace. Make one, or ask a colleague to add you to theirs.')}
      >
        {({ id, name, source, archived }) => (
          <Item key={id} title={<Link href={`/settings/workspaces/${id}`}>{name}</Link>} detail={placeOf(source)}>
            {archived && <span className="badge">{t('Archived')}</span>}
            <span className="muted">{sourceName(source.kind)}</span>
          </Item>
        )}
      </Listed>
      {isAdding && (
        <NewWorkspaceDialog
          onClose={() => setAdding(false)}
          onMade={({ id }) => navigate(`/settings/workspaces/${id}`)}
        />
      )}
    </Card>
  );
}
