import { type Link, Role, routes, type User, type UserLimit } from '@muster/api';
import { KeyRound, Link2, Pencil, Plus, UserMinus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import type { Save } from '../../api/edits.ts';
import { useAction, useApi } from '../../api/hooks.ts';
import { useUsers } from '../../api/lists.ts';
import { useIsAdmin, useMe } from '../../api/me.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Empty, Item, Loaded } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { BareSelect, Checkbox, Field, Form, type FormValues, optionsOf } from '../../ui/form.tsx';
import { Menu } from '../../ui/menu.tsx';
import { roleName } from '../../words/names.ts';
import { t } from '../../words/t.ts';
import { Invitations, LinkToSend, RoleField } from './invitations.tsx';
import { Tokens } from './tokens.tsx';

function UserActions({ user }: { user: User }): ReactNode {
  const { name } = user;
  const params = { id: user.id };
  const me = useMe();
  const [shown, setShown] = useState<'edit' | 'tokens' | Link>();
  const { mutate: act } = useAction((work: () => Promise<unknown>) => work());
  const close = (): void => setShown(undefined);

  async function setRole(role: Role): Promise<void> {
    const question = {
      title: t('Stop being an admin?'),
      text: t('Only another admin can make you one again.'),
      action: t('Change my role'),
    };
    if (user.id !== me.id || (await confirm(question)))
      await client.call(routes.updateUser, { params, body: { role } });
  }
  async function remove(): Promise<void> {
    const text = t(
      'They are signed out at once, their tokens stop working and their turns end. Their name stays on what they did.',
    );
    if (await confirm({ title: t('Remove {name}?', { name }), text, action: t('Remove') }))
      await client.call(routes.removeUser, { params });
  }
  const edit = (entered: FormValues, save: Save): Promise<void> =>
    save(routes.updateUser, {
      params,
      body: { name: entered.text('name'), email: entered.given('email') ?? null },
    }).then(close);

  if (user.removedAt)
    return (
      <Button look="quiet" onClick={() => act(() => client.call(routes.restoreUser, { params }))}>
        {t('Restore')}
      </Button>
    );
  return (
    <>
      <BareSelect
        aria-label={t('Role of {name}', { name })}
        value={user.role}
        options={optionsOf(Role.options, roleName)}
        onChange={({ target: { value } }) => act(() => setRole(Role.parse(value)))}
      />
      <Menu
        trigger={t('Actions for {name}', { name })}
        items={[
          { label: t('Edit'), icon: Pencil, run: () => setShown('edit') },
          { label: t('API tokens'), icon: KeyRound, run: () => setShown('tokens') },
          user.kind === 'person' && {
            label: t('Make a sign-in link'),
            icon: Link2,
            run: () => act(() => client.call(routes.createSignInLink, { params }).then(setShown)),
          },
          { label: t('Remove'), icon: UserMinus, isDanger: true, run: () => act(remove) },
        ]}
      />
      {shown && (
        <Dialog title={name} onClose={close}>
          {shown === 'tokens' && <Tokens user={user} />}
          {shown === 'edit' && (
            <Form action={t('Save')} of={user} onSubmit={edit}>
              <Field label={t('Name')} name="name" defaultValue={name} required />
              {user.kind === 'person' && (
                <Field label={t('Email address')} name="email" defaultValue={user.email ?? ''} />
              )}
            </Form>
          )}
          {typeof shown === 'object' && <LinkToSend link={shown} />}
        </Dialog>
      )}
    </>
  );
}

function Users({ kind, ifNone }: { kind: User['kind']; ifNone?: string }): ReactNode {
  const users = useUsers();
  const isAdmin = useIsAdmin();
  function list(all: User[]): ReactNode {
    const shown = all
      .filter((user) => user.kind === kind && (isAdmin || !user.removedAt))
      .sort((a, b) => Number(a.removedAt !== null) - Number(b.removedAt !== null) || a.name.localeCompare(b.name));
    if (!shown.length) return <Empty>{ifNone}</Empty>;
    return (
      <ul className="items">
        {shown.map((user) => (
          <Item
            key={user.id}
            title={
              <>
                {user.name}
                {user.removedAt && <span className="badge">{t('Removed')}</span>}
              </>
            }
            detail={user.email}
          >
            {isAdmin ? <UserActions user={user} /> : <span className="muted">{roleName(user.role)}</span>}
          </Item>
        ))}
      </ul>
    );
  }
  return <Loaded query={users}>{list}</Loaded>;
}

function Limits({ lock }: { lock: string | false }): ReactNode {
  const settings = useApi(routes.getSettings, {});
  const limits: [UserLimit, string][] = [
    ['turnsPerMinute', t('Turns a minute')],
    ['queuedTurns', t('Queued turns')],
    ['concurrentTurns', t('Turns at once')],
    ['openStreams', t('Open event streams')],
  ];
  const submit = (entered: FormValues, save: Save): Promise<unknown> =>
    save(routes.updateSettings, {
      body: {
        ...Object.fromEntries(limits.map(([name]) => [name, entered.number(name) ?? null])),
        limitAdmins: entered.checked('admins'),
      },
    });
  return (
    <Card title={t('Limits for each user')} lock={lock}>
      <Loaded query={settings}>
        {(team) => (
          <Form locked={Boolean(lock)} of={team} onSubmit={submit}>
            <div className="pair">
              {limits.map(([name, label]) => (
                <Field
                  key={name}
                  label={label}
                  hint={t('Leave it empty for no limit.')}
                  name={name}
                  inputMode="numeric"
                  defaultValue={team[name] ?? ''}
                />
              ))}
            </div>
            <Checkbox label={t('They bind admins too')} name="admins" defaultChecked={team.limitAdmins} />
          </Form>
        )}
      </Loaded>
    </Card>
  );
}

export function PeoplePage(): ReactNode {
  const lock = !useIsAdmin() && t('Set by admins');
  const [isAdding, setAdding] = useState(false);
  const addService = (entered: FormValues): Promise<void> =>
    client
      .call(routes.createUser, {
        body: { name: entered.text('name'), role: Role.parse(entered.text('role')), kind: 'service' },
      })
      .then(() => setAdding(false));
  return (
    <>
      <Card
        title={t('People')}
        about={t('Admins manage everything, members work in their workspaces, and viewers only read.')}
        lock={lock}
      >
        <Users kind="person" />
      </Card>
      {!lock && <Invitations />}
      <Card
        title={t('Service accounts')}
        lock={lock}
        actions={
          <Button icon={Plus} onClick={() => setAdding(true)}>
            {t('New service account')}
          </Button>
        }
      >
        <Users
          kind="service"
          ifNone={t('For CI and bots: add one, make it a member of a workspace, and give it a token.')}
        />
      </Card>
      <Limits lock={lock} />
      {isAdding && (
        <Dialog title={t('New service account')} onClose={() => setAdding(false)}>
          <Form action={t('Add')} onSubmit={addService}>
            <div className="pair">
              <Field label={t('Name')} name="name" required />
              <RoleField />
            </div>
          </Form>
        </Dialog>
      )}
    </>
  );
}
