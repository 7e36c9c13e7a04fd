import { routes } from '@muster/api';
import { Archive, ArchiveRestore, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { client } from '../../api/cache.ts';
import { useAction } from '../../api/hooks.ts';
import { Button } from '../../ui/button.tsx';
import { Card } from '../../ui/card.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { FieldError } from '../../ui/field-problems.ts';
import { Field, Form, type FormValues } from '../../ui/form.tsx';
import { t } from '../../words/t.ts';
import type { Props } from './section.tsx';

function DeleteDialog({ workspace: { id, name, source }, onClose }: Props & { onClose(): void }): ReactNode {
  const [, navigate] = useLocation();
  async function remove(entered: FormValues): Promise<void> {
    if (entered.text('confirmation') !== name) throw new FieldError('confirmation', t('That is not its name.'));
    await client.call(routes.deleteWorkspace, { params: { id } });
    navigate('/settings/workspaces', { replace: true });
  }
  const files = {
    empty: t('Its files are deleted too.'),
    git: t('Work that was not pushed is lost. The repository stays as it is.'),
    folder: t('The folder on the server stays as it is.'),
  };
  return (
    <Dialog title={t('Delete {name} for good?', { name })} onClose={onClose}>
      <p>
        {t(
          'Everyone’s sessions in it go, private ones too, with its schedules, rules, secrets, memory and knowledge. What runs there is stopped. What it cost stays in the ledger.',
        )}
      </p>
      <p>{files[source.kind]}</p>
      <Form action={t('Delete the workspace')} look="danger" onSubmit={remove}>
        <Field label={t('Type its name to confirm')} name="confirmation" required />
      </Form>
    </Dialog>
  );
}

export function Removal({ workspace }: Props): ReactNode {
  const { id, archived, right } = workspace;
  const [isDeleting, setDeleting] = useState(false);
  const archive = useAction(() =>
    client.call(routes.updateWorkspace, { params: { id }, body: { archived: !archived } }),
  );
  if (right !== 'manage') return null;
  return (
    <Card
      title={t('Archive or delete')}
      about={t(
        'An archived workspace can be read, and takes no new work. Its schedules are paused until you resume each.',
      )}
    >
      <div className="cluster">
        <Button icon={archived ? ArchiveRestore : Archive} busy={archive.isPending} onClick={() => archive.mutate()}>
          {archived ? t('Restore') : t('Archive')}
        </Button>
        <Button icon={Trash2} onClick={() => setDeleting(true)}>
          {t('Delete')}
        </Button>
      </div>
      {isDeleting && <DeleteDialog workspace={workspace} onClose={() => setDeleting(false)} />}
    </Card>
  );
}

export const ArchivedNotice = (): ReactNode => (
  <p className="notice">
    <Archive />
    {t('This workspace is archived.')}
  </p>
);
