import { Dialect, type Provider, routes } from '@muster/api';
import { type ReactNode, useEffect, useState } from 'react';
import { useLocation } from 'wouter';
import { client } from '../../api/cache.ts';
import type { Save } from '../../api/edits.ts';
import { useApi } from '../../api/hooks.ts';
import { useIsAdmin } from '../../api/me.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Loaded } from '../../ui/card.tsx';
import { Checkbox, Field, Form, type FormValues, optionsOf, Select } from '../../ui/form.tsx';
import { ago } from '../../words/format.ts';
import { t } from '../../words/t.ts';
import { AccessFields, accessIn } from './new-provider.tsx';
import { ProviderModels } from './provider-models.tsx';
import { ProviderTest } from './provider-test.tsx';
import { RemovalDialog } from './removal.tsx';

function Balance({ providerId }: { providerId: string }): ReactNode {
  const { amounts, checkedAt } =
    useApi(routes.getBalance, { params: { providerId } }, { staleTime: 60_000 }).data ?? {};
  if (!amounts || !checkedAt) return null;
  return (
    <span className="muted">
      {t('Balance')}: {amounts.map(({ amount, currency }) => `${amount} ${currency}`).join(', ')} · {ago(checkedAt)}
    </span>
  );
}

function Connection({ provider, isAdmin }: { provider: Provider; isAdmin: boolean }): ReactNode {
  const params = { providerId: provider.id };
  const [, navigate] = useLocation();
  const [isRemoving, setRemoving] = useState(false);
  function submit(entered: FormValues, save: Save): Promise<unknown> {
    const settings = {
      ...(!provider.cloud && { dialect: Dialect.parse(entered.text('dialect')) }),
      maxConcurrency: entered.number('concurrency') ?? null,
      free: entered.checked('free'),
    };
    return save(
      routes.updateProvider,
      { params, body: { ...settings, ...accessIn(provider, entered) } },
      // A new address needs its credential again.
      { together: ['baseUrl', 'cloud', 'apiKeyEnv', 'ambientCredentials'] },
    );
  }
  const remove = (replacement: string | undefined): Promise<void> =>
    client.call(routes.deleteProvider, { params, query: { replacement } }).then(() => navigate('/settings/providers'));
  return (
    <Card
      title={provider.id}
      about={isAdmin ? t('Headers, proxies and certificates are set with “muster provider set”.') : undefined}
      lock={!isAdmin && t('Set by admins')}
      actions={<Balance providerId={provider.id} />}
    >
      <Form
        locked={!isAdmin}
        of={provider}
        onSubmit={submit}
        extra={
          <Button look="quiet" onClick={() => setRemoving(true)}>
            {t('Remove')}
          </Button>
        }
      >
        <AccessFields provider={provider} isAdmin={isAdmin} />
        <div className="pair">
          {/* In a cloud each model has its own, and one that is named here would be forced on all of them. */}
          {!provider.cloud && (
            <Select
              label={t('Dialect')}
              name="dialect"
              defaultValue={provider.dialect}
              options={optionsOf(Dialect.options)}
            />
          )}
          <Field
            label={t('Requests at once')}
            name="concurrency"
            fills="maxConcurrency"
            inputMode="numeric"
            defaultValue={provider.maxConcurrency ?? ''}
            placeholder={t('No limit')}
          />
        </div>
        <Checkbox
          label={t('Its models are free, unless they have prices')}
          name="free"
          defaultChecked={provider.free}
        />
      </Form>
      {isRemoving && (
        <RemovalDialog
          name={provider.id}
          takes={(model) => model.startsWith(`${provider.id}/`)}
          onRemove={remove}
          onClose={() => setRemoving(false)}
        />
      )}
    </Card>
  );
}

export function ProviderPage({ providerId }: { providerId: string }): ReactNode {
  const query = useApi(routes.getProvider, { params: { providerId } });
  const isAdmin = useIsAdmin();
  // Once only: a test is billed, and a reload is no request for one.
  const [isNew] = useState(history.state === 'new');
  useEffect(() => history.replaceState(null, ''), []);
  return (
    <Loaded query={query}>
      {(provider) => (
        <>
          <Connection provider={provider} isAdmin={isAdmin} />
          {isAdmin && (
            <Card title={t('Test')} about={t('Asks a model for one small tool call. It is billed like any other.')}>
              <ProviderTest provider={provider} startsAtOnce={isNew} />
            </Card>
          )}
          <ProviderModels provider={provider} isAdmin={isAdmin} />
        </>
      )}
    </Loaded>
  );
}
