import { type NewToken, routes, Scope, TOKEN_DAYS, type Token, type User } from '@muster/api';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import { useAction, useAll } from '../../api/hooks.ts';
import { useMe } from '../../api/me.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Item, Listed, Loaded } from '../../ui/card.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, Copyable, Field, Form, type FormValues, Select } from '../../ui/form.tsx';
import { ago, dateOf } from '../../words/format.ts';
import { t } from '../../words/t.ts';

const scopeMeaning = (scope: Scope): string =>
  ({
    read: t('See what its user can see'),
    write: t('Open sessions, send turns and change things'),
    approve: t('Decide approvals and answer questions'),
    account: t('Make and revoke tokens, and change the password'),
    admin: t('Act as an admin, and not only as a member'),
  })[scope];

const historyOf = ({ lastUsedAt, expiresAt }: Token): string[] => [
  lastUsedAt ? t('Last used: {when}', { when: ago(lastUsedAt) }) : t('Never used'),
  expiresAt ? t('Expires {date}', { date: dateOf(expiresAt) }) : t('Never expires'),
];

function NewTokenDialog({ user, onClose }: { user: User; onClose(): void }): ReactNode {
  const [made, setMade] = useState<NewToken>();
  async function make(entered: FormValues): Promise<void> {
    const days = entered.number('days');
    const scopes = Scope.options.filter((scope) => scope === 'read' || entered.checked(scope));
    const expiresAt = days ? new Date(Date.now() + days * 86_400_000).toISOString() : null;
    setMade(
      await client.call(routes.createToken, { params: user, body: { name: entered.text('name'), scopes, expiresAt } }),
    );
  }
  return (
    <Dialog title={t('New token')} onClose={onClose}>
      {made ? (
        <Copyable label={made.name} hint={t('Copy it now. It is not shown again.')} value={made.token} />
      ) : (
        <Form action={t('Make the token')} onSubmit={make}>
          <div className="pair">
            <Field label={t('Name')} name="name" required />
            <Select
              label={t('Expires')}
              name="days"
              fills="expiresAt"
              defaultValue={String(TOKEN_DAYS)}
              options={[
                ...[7, 30, TOKEN_DAYS, 365].map((n) => [String(n), t('In {n} days', { n })] as const),
                ['', t('Never')],
              ]}
            />
          </div>
          {Scope.options
            .filter((scope) => scope !== 'admin' || user.role === 'admin')
            .map((scope) => (
              <Checkbox
                key={scope}
                name={scope}
                label={scope}
                hint={scopeMeaning(scope)}
                defaultChecked={scope === 'read' || scope === 'write'}
                disabled={scope === 'read'}
              />
            ))}
        </Form>
      )}
    </Dialog>
  );
}

export function Tokens({ user }: { user: User }): ReactNode {
  const tokens = useAll(routes.listTokens, { params: { id: user.id } });
  const [isAdding, setAdding] = useState(false);
  const revoke = useAction(async ({ id: tokenId, name }: Token) => {
    if (
      await confirm({
        title: t('Revoke this token?'),
        text: t('Whatever uses “{name}” stops working at once.', { name }),
        action: t('Revoke'),
      })
    )
      await client.call(routes.deleteToken, { params: { id: user.id, tokenId } });
  });
  return (
    <Card
      title={t('API tokens')}
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {t('New token')}
        </Button>
      }
    >
      <Listed query={tokens} ifNone={t('Make a token for a script or for CI.')}>
        {(token) => (
          <Item key={token.id} title={token.name} detail={[token.scopes.join(', '), ...historyOf(token)].join(' · ')}>
            <Button look="quiet" onClick={() => revoke.mutate(token)}>
              {t('Revoke')}
            </Button>
          </Item>
        )}
      </Listed>
      {isAdding && <NewTokenDialog user={user} onClose={() => setAdding(false)} />}
    </Card>
  );
}

export function Browsers(): ReactNode {
  const { id, token: own } = useMe();
  const browsers = useAll(routes.listTokens, { params: { id }, query: { browsers: true } });
  const signOut = useAction((tokenId: string) => client.call(routes.deleteToken, { params: { id, tokenId } }));
  return (
    <Card title={t('Where you are signed in')}>
      <Loaded query={browsers}>
        {(all) => (
          <ul className="items">
            {all.map((token) => (
              <Item key={token.id} title={token.name} detail={historyOf(token).join(' · ')}>
                {token.id === own.id ? (
                  <span className="badge">{t('This browser')}</span>
                ) : (
                  <Button look="quiet" onClick={() => signOut.mutate(token.id)}>
                    {t('Sign out')}
                  </Button>
                )}
              </Item>
            ))}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}
