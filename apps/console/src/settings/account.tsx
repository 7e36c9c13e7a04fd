import { routes } from '@muster/api';
import { type ReactNode, useState } from 'react';
import { client } from '../api/cache.ts';
import { useMe } from '../api/me.ts';
import { useAppearance } from '../appearance.ts';
import { NewPasswordField } from '../sign-in/new-password.tsx';
import { Card } from '../ui/card.tsx';
import { Copyable, Field, Form, type FormValues, Select } from '../ui/form.tsx';
import { toast } from '../ui/toast.tsx';
import { roleName } from '../words/names.ts';
import { t } from '../words/t.ts';
import { LinkedAccounts } from './people/linked-accounts.tsx';
import { Browsers, Tokens } from './people/tokens.tsx';

function Password(): ReactNode {
  const me = useMe();
  const [changes, setChanges] = useState(0);
  async function save(entered: FormValues): Promise<void> {
    if (!me.email) await client.call(routes.updateUser, { params: me, body: { email: entered.text('email') } });
    await client.call(routes.setPassword, {
      body: { password: entered.exact('password'), currentPassword: entered.exact('current') || undefined },
    });
    toast(t('Your password is set, and your other browsers are signed out.'));
    setChanges(changes + 1);
  }
  if (!me.hasPassword && !me.mayResetPassword)
    return (
      <Card title={t('Password')} about={t('You sign in through your identity provider, and have no password here.')} />
    );
  if (!me.email && me.role !== 'admin')
    return (
      <Card title={t('Password')} about={t('A password goes with an email address. Ask an admin to give you one.')} />
    );
  return (
    <Card
      title={t('Password')}
      about={
        me.hasPassword
          ? undefined
          : t('You came in by a link that works once. With a password you can sign in anywhere.')
      }
    >
      <Form key={changes} action={t('Set the password')} onSubmit={save}>
        <div className="pair">
          <Field
            label={t('Email address')}
            name="email"
            inputMode="email"
            autoComplete="username"
            defaultValue={me.email ?? ''}
            readOnly={me.email !== null}
            required
          />
          {!me.mayResetPassword && (
            <Field
              label={t('Present password')}
              name="current"
              fills="currentPassword"
              type="password"
              autoComplete="current-password"
              required
            />
          )}
          <NewPasswordField label={t('New password')} />
        </div>
      </Form>
    </Card>
  );
}

function AppearanceSettings(): ReactNode {
  const [looks, change] = useAppearance();
  const bound = (name: keyof typeof looks) => ({
    value: looks[name],
    onChange: ({ target }: { target: { value: string } }) => change({ [name]: target.value }),
  });
  return (
    <Card title={t('Appearance')} about={t('For this browser.')}>
      <div className="pair triple">
        <Select
          label={t('Language')}
          {...bound('language')}
          options={[
            ['en', 'English'],
            ['zh-CN', '简体中文'],
          ]}
        />
        <Select
          label={t('Theme')}
          {...bound('theme')}
          options={[
            ['system', t('As the system')],
            ['light', t('Light')],
            ['dark', t('Dark')],
          ]}
        />
        <Select
          label={t('Font size')}
          {...bound('fontSize')}
          options={[
            ['small', t('Small')],
            ['medium', t('Medium')],
            ['large', t('Large')],
            ['larger', t('Larger')],
          ]}
        />
      </div>
    </Card>
  );
}

export function AccountPage(): ReactNode {
  const me = useMe();
  return (
    <>
      <Card title={t('Profile')} about={t('Your role: {role}', { role: roleName(me.role) })}>
        <Form of={me} onSubmit={(entered, save) => save(routes.updateMe, { body: { name: entered.text('name') } })}>
          <div className="pair">
            <Field label={t('Your name')} name="name" defaultValue={me.name} autoComplete="name" required />
          </div>
        </Form>
      </Card>
      <Password />
      <AppearanceSettings />
      <Card title={t('Command line')}>
        <Copyable label={t('Connect the CLI')} value={`muster login ${location.origin}`} />
      </Card>
      <LinkedAccounts user={me} />
      <Tokens user={me} />
      <Browsers />
    </>
  );
}
