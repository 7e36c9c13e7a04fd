import { GITHUB_APP_PAGE, type ResponseOf, routes } from '@muster/api';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { client, refresh } from '../../api/cache.ts';
import { useWorkspaces } from '../../api/lists.ts';
import { Card, Skeleton } from '../../ui/card.tsx';
import { Checkbox, Field, Form, type FormValues } from '../../ui/form.tsx';
import { Problem } from '../../ui/problem.tsx';
import { t } from '../../words/t.ts';

type MadeApp = ResponseOf<typeof routes.finishGithubApp> & { url: string };

/** Only the tab that went to GitHub knows the state, so no link can plant someone else's app. */
const keyOf = (state: string): string => `github-app ${state}`;

async function goToGithub(entered: FormValues): Promise<void> {
  const body = {
    url: entered.text('url'),
    name: entered.text('name'),
    isPersonal: entered.checked('isPersonal'),
    hasWebhook: entered.checked('hasWebhook'),
  };
  const { action, manifest } = await client.call(routes.makeGithubAppManifest, { body });
  const state = crypto.getRandomValues(new Uint32Array(4)).join('-');
  sessionStorage.setItem(keyOf(state), body.url);
  const form = Object.assign(document.createElement('form'), { method: 'post', action: `${action}?state=${state}` });
  form.append(Object.assign(document.createElement('input'), { type: 'hidden', name: 'manifest', value: manifest }));
  document.body.append(form);
  form.submit();
}

async function finish(code: string, state: string): Promise<MadeApp> {
  const url = sessionStorage.getItem(keyOf(state));
  if (!url) throw new Error(t('This tab did not begin to make that app. Begin again.'));
  return { ...(await client.call(routes.finishGithubApp, { body: { url, code } })), url };
}

function Install({ url, gitCredential, installUrl }: MadeApp): ReactNode {
  const [, navigate] = useLocation();
  const existing = useWorkspaces().data?.find(({ source }) => source.kind === 'git' && source.url === url);
  async function use(): Promise<void> {
    const body = { gitCredential, forge: 'github' } as const;
    const name = url.replace(/^.*[/:]|\.git$/g, '');
    const { id } = await (existing
      ? client.call(routes.updateWorkspace, { params: existing, body })
      : client.call(routes.createWorkspace, {
          body: { ...body, name, source: { kind: 'git', url } },
        }));
    await refresh(routes.listWorkspaces);
    navigate(`/schedules/new?kind=github&workspace=${id}`, { replace: true });
  }
  return (
    <Form action={existing ? t('Use it in {name}', { name: existing.name }) : t('Make the workspace')} onSubmit={use}>
      <p>{t('The app is made. Install it on the repository, and then come back to this tab without reloading it.')}</p>
      <p>
        <a className="button plain" href={installUrl} target="_blank" rel="noreferrer">
          {t('Install the app')}
        </a>
      </p>
    </Form>
  );
}

/** GitHub's code works once, so this is never asked again. */
function Returned({ code, state }: { code: string; state: string }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ['github app', code],
    queryFn: () => finish(code, state),
    retry: false,
    staleTime: 'static',
  });
  if (data) return <Install {...data} />;
  return error ? <Problem error={error} /> : <Skeleton />;
}

export function GithubAppPage(): ReactNode {
  const { code, state = '' } = Object.fromEntries(new URLSearchParams(location.search));
  return (
    <Card
      title={t('New GitHub App')}
      about={t('Muster then clones, pushes and comments as the app, and needs nobody’s token.')}
    >
      {code ? (
        <Returned code={code} state={state} />
      ) : (
        <Form action={t('Continue on GitHub')} onSubmit={goToGithub}>
          <Field label={t('Repository URL')} name="url" placeholder="https://github.com/team/api.git" required />
          <Field
            label={t('Name')}
            hint={t('People mention this name. No other app may have it.')}
            name="name"
            required
          />
          <Checkbox label={t('The repository is my own, and no organization’s')} name="isPersonal" />
          <Checkbox
            label={t('GitHub can reach this server')}
            hint={t('Events then arrive at once. Otherwise Muster polls for them.')}
            name="hasWebhook"
          />
        </Form>
      )}
    </Card>
  );
}

/** A plain link, since that page is served with a policy of its own. */
export const GithubAppLink = (): ReactNode => (
  <a className="button plain" href={GITHUB_APP_PAGE}>
    {t('New GitHub App')}
  </a>
);
