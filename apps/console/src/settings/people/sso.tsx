import { lacksDomains, Role, routes, type Sso, SsoConfig } from '@muster/api';
import type { ReactNode } from 'react';
import { client } from '../../api/cache.ts';
import type { Save } from '../../api/edits.ts';
import { useAction, useApi } from '../../api/hooks.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Loaded } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Copyable, Field, Form, type FormValues, Lines, Select } from '../../ui/form.tsx';
import { roleName } from '../../words/names.ts';
import { t } from '../../words/t.ts';

const submit = (entered: FormValues, save: Save): Promise<Sso> =>
  save(
    routes.putSso,
    {
      body: {
        name: entered.text('name'),
        issuer: entered.text('issuer'),
        clientId: entered.text('clientId'),
        clientSecret: entered.given('clientSecret'),
        scopes: entered.given('scopes'),
        groupsClaim: entered.given('groupsClaim'),
        groups: { admin: entered.lines('admin'), member: entered.lines('member'), viewer: entered.lines('viewer') },
        otherwise: SsoConfig.shape.otherwise.parse(entered.given('otherwise')),
        domains: entered.lines('domains'),
        signInDays: entered.number('signInDays'),
      },
    },
    { fieldsOf: ({ config }: Sso) => config },
  );

function SsoForm({ sso }: { sso: Sso }): ReactNode {
  const { config, hasClientSecret, redirectUri } = sso;
  const switchOff = useAction(async () => {
    const question = {
      title: t('Switch single sign-on off?'),
      text: t('People without a password will need a sign-in link from an admin.'),
      action: t('Switch off'),
    };
    if (await confirm(question)) await client.call(routes.deleteSso, {});
  });
  return (
    <Form
      of={sso}
      onSubmit={submit}
      extra={
        config && (
          <Button look="quiet" onClick={() => switchOff.mutate()}>
            {t('Switch off')}
          </Button>
        )
      }
    >
      {config && lacksDomains(config) && (
        <p className="notice warn">
          {t('Anyone can have an account at this issuer, so newcomers are turned away until you list your domains.')}
        </p>
      )}
      <Copyable
        label={t('Redirect URI')}
        hint={t('Register Muster with your identity provider under this address.')}
        value={redirectUri}
      />
      <div className="pair">
        <Field
          label={t('Name on the sign-in button')}
          name="name"
          defaultValue={config?.name}
          placeholder="Okta"
          required
        />
        <Field
          label={t('Issuer')}
          name="issuer"
          defaultValue={config?.issuer}
          placeholder="https://id.example.com"
          required
        />
        <Field label={t('Client ID')} name="clientId" defaultValue={config?.clientId} required />
        <Field
          label={t('Client secret')}
          name="clientSecret"
          type="password"
          autoComplete="new-password"
          placeholder={hasClientSecret ? t('Stored. Leave it empty to keep it.') : ''}
        />
        <Field label={t('Scopes')} name="scopes" defaultValue={config?.scopes ?? 'openid email profile'} />
        <Field
          label={t('Claim that lists the groups')}
          name="groupsClaim"
          defaultValue={config?.groupsClaim ?? 'groups'}
        />
      </div>
      <Lines
        label={t('Domains that may sign in')}
        hint={t('Empty allows any. With Google, these are the domains of your Google Workspace.')}
        name="domains"
        defaultValue={config?.domains.join('\n')}
        placeholder={t('One on each line')}
      />
      <div className="pair triple">
        {Role.options.map((role) => (
          <Lines
            key={role}
            label={t('Groups with the role {role}', { role: roleName(role) })}
            name={role}
            defaultValue={config?.groups[role].join('\n')}
            placeholder={t('One on each line')}
          />
        ))}
      </div>
      <div className="pair">
        <Select
          label={t('Everyone else')}
          name="otherwise"
          defaultValue={config?.otherwise ?? ''}
          options={[
            ['', t('Is turned away')],
            ['viewer', roleName('viewer')],
            ['member', roleName('member')],
          ]}
        />
        <Field
          label={t('Days between sign-ins')}
          hint={t(
            'After that, a person’s tokens, password and schedules are suspended until they sign in this way again.',
          )}
          name="signInDays"
          inputMode="numeric"
          defaultValue={SsoConfig.shape.signInDays.parse(config?.signInDays)}
        />
      </div>
    </Form>
  );
}

export function SsoPage(): ReactNode {
  const sso = useApi(routes.getSso, {});
  return (
    <Card
      title={t('Single sign-on')}
      about={t('With OpenID Connect. A person’s groups set their role each time that they sign in.')}
      actions={sso.data?.config && <span className="badge good">{t('On')}</span>}
    >
      <Loaded query={sso}>{(data) => <SsoForm key={String(data.config === null)} sso={data} />}</Loaded>
    </Card>
  );
}
