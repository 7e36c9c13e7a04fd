import { type GitCredential, routes, type Source, type Workspace } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { client, refresh } from '../../api/cache.ts';
import { useIsAdmin } from '../../api/me.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, Field, Form, type FormValues, Lines } from '../../ui/form.tsx';
import { t } from '../../words/t.ts';

export const sourceName = (kind: Source['kind']): string =>
  ({ git: t('Git repository'), empty: t('Empty'), folder: t('Folder on the server') })[kind];

export const sourceMeaning = (kind: Source['kind']): string =>
  ({
    git: t('Each session gets its own clone and branch.'),
    empty: t('Its sessions share one folder, which starts empty.'),
    folder: t('Its sessions work in that folder itself.'),
  })[kind];

export function CredentialField({ url, isStored }: { url: string; isStored?: boolean }): ReactNode {
  const placeholder = isStored ? t('Stored. Leave it empty to keep it.') : t('Only for a private repository');
  const [isApp, setIsApp] = useState(false);
  return /^(ssh:|[\w.-]+@)/.test(url.trim()) ? (
    <>
      <Lines label={t('Private SSH key')} name="sshKey" fills="gitCredential" placeholder={placeholder} />
      <Field
        label={t('Access token, for pull requests and LFS')}
        name="apiToken"
        type="password"
        autoComplete="new-password"
      />
    </>
  ) : (
    <>
      {isApp ? (
        <>
          <Field label={t('App ID')} name="appId" autoComplete="off" />
          <Lines
            label={t('The app’s private key')}
            name="privateKey"
            fills="gitCredential"
            placeholder="-----BEGIN RSA PRIVATE KEY-----"
          />
        </>
      ) : (
        <Field
          label={t('Access token')}
          name="token"
          fills="gitCredential"
          type="password"
          autoComplete="new-password"
          placeholder={placeholder}
        />
      )}
      <Checkbox
        label={t('Use a GitHub App instead of a token')}
        checked={isApp}
        onChange={(event) => setIsApp(event.target.checked)}
      />
    </>
  );
}

export function gitCredentialIn(entered: FormValues): GitCredential | undefined {
  const token = entered.given('token');
  const sshKey = entered.given('sshKey');
  const apiToken = entered.given('apiToken');
  const appId = entered.given('appId');
  const privateKey = entered.given('privateKey');
  if (appId || privateKey) return { appId: appId ?? '', privateKey: privateKey ?? '' };
  // A token without its key is sent too, so that the server says what is missing.
  return token ? { token } : sshKey || apiToken ? { sshKey: sshKey ?? '', apiToken } : undefined;
}

function sourceIn(kind: Source['kind'], entered: FormValues): Source {
  if (kind === 'git') return { kind, url: entered.text('url').replace(/^git clone +/, ''), ref: entered.given('ref') };
  return kind === 'folder' ? { kind, path: entered.text('path') } : { kind };
}

export function NewWorkspace({ onMade }: { onMade(workspace: Workspace): void }): ReactNode {
  const [kind, setKind] = useState<Source['kind']>('git');
  const [place, setPlace] = useState('');
  const isAdmin = useIsAdmin();
  const usualName =
    (kind !== 'empty' &&
      place
        .split(/[/:]/)
        .findLast(Boolean)
        ?.replace(/\.git\s*$/, '')) ||
    t('Scratch');
  const where = {
    value: place,
    onChange: ({ target }: { target: { value: string } }) => setPlace(target.value),
    required: true,
  };

  async function make(entered: FormValues): Promise<void> {
    const body = {
      name: entered.given('name') ?? usualName,
      source: sourceIn(kind, entered),
      gitCredential: gitCredentialIn(entered),
      defaultMode: entered.checked('auto') ? ('auto' as const) : undefined,
    };
    const workspace = await client.call(routes.createWorkspace, { body });
    await refresh(routes.listWorkspaces);
    onMade(workspace);
  }
  return (
    <Form action={t('Make the workspace')} onSubmit={make}>
      <div className="tiles">
        {(['git', 'empty', 'folder'] as const).map((one) => (
          <Button
            key={one}
            aria-pressed={one === kind}
            disabled={one === 'folder' && !isAdmin}
            onClick={() => setKind(one)}
          >
            {sourceName(one)}
            {one === 'folder' && !isAdmin && <small>{t('Admins only')}</small>}
          </Button>
        ))}
      </div>
      <p className="muted small">{sourceMeaning(kind)}</p>
      {kind === 'git' && (
        <Field label={t('Repository URL')} name="url" placeholder="https://git.example.com/team/api.git" {...where} />
      )}
      {kind === 'folder' && <Field label={t('Absolute path')} name="path" placeholder="/srv/projects/api" {...where} />}
      <div className="pair">
        <Field label={t('Name')} name="name" placeholder={usualName} />
        {kind === 'git' && <Field label={t('Branch')} name="ref" placeholder={t('Default')} />}
      </div>
      {kind === 'git' && <CredentialField url={place} />}
      {kind === 'git' && (
        <Checkbox
          name="auto"
          label={t('Run commands without asking (mode Auto)')}
          hint={t(
            'Each session works in its own clone inside the sandbox, and a turn can be undone. Pull requests, secret files and what undo cannot bring back still ask.',
          )}
        />
      )}
    </Form>
  );
}

export const NewWorkspaceDialog = ({
  onMade,
  onClose,
}: {
  onMade(workspace: Workspace): void;
  onClose(): void;
}): ReactNode => (
  <Dialog title={t('New workspace')} onClose={onClose}>
    <NewWorkspace
      onMade={(workspace) => {
        onClose();
        onMade(workspace);
      }}
    />
  </Dialog>
);
