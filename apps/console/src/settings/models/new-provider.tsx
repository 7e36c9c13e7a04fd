import {
  type CatalogProvider,
  type Cloud,
  DEFAULT_DIALECT,
  Dialect,
  type Provider,
  type ProviderChanges,
  routes,
} from '@muster/api';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/cache.ts';
import { useAll, useApi } from '../../api/hooks.ts';
import { useProviders } from '../../api/lists.ts';
import { Button } from '../../ui/button.tsx';
import { Loaded } from '../../ui/card.tsx';
import { Field, Form, type FormValues, optionsOf, Select } from '../../ui/form.tsx';
import { hasWords, Picker } from '../../ui/picker.tsx';
import { toast } from '../../ui/toast.tsx';
import { t } from '../../words/t.ts';
import { CLOUD_NAMES, CloudFields, cloudChangesIn } from './cloud-fields.tsx';

const USUAL = ['anthropic', 'openai', 'google', 'deepseek', 'openrouter', 'ollama'];
const OWN: CatalogProvider = { id: '', name: '', baseUrl: null, dialect: DEFAULT_DIALECT };
const IN_A_CLOUD: CatalogProvider = { ...OWN, id: 'amazon-bedrock' };
/** By the beginning of their ids in the catalog. */
const CLOUDS: [string, Cloud['name']][] = [
  ['amazon-bedrock', 'bedrock'],
  ['google-vertex', 'vertex'],
  ['azure', 'azure'],
];

/** The variable that a vendor's own tools read its key from. */
const variableFor = (id: string, variables: readonly string[]): string | undefined =>
  variables.find(
    (name) =>
      id &&
      [id, id.replace(/ai$/, ''), id.replace('google', 'gemini')].some(
        (word) => name.toLowerCase() === `${word}_api_key`,
      ),
  );

const credentialIn = (entered: FormValues): { apiKey?: string; apiKeyEnv?: string } =>
  entered.given('variable')
    ? { apiKeyEnv: entered.text('variable') }
    : { apiKey: entered.given('key')?.replace(/^(Bearer +|["'])|["']$/g, '') };

function KeyFields({ variable = '', placeholder }: { variable?: string | undefined; placeholder?: string }): ReactNode {
  const found = useApi(routes.getProviderOffers, {}).data?.keyVariables ?? [];
  const [source, setSource] = useState(variable);
  const variables = [...new Set([...found, variable])].filter(Boolean);
  return (
    <>
      {variables.length > 0 && (
        <Select
          label={t('Where the key comes from')}
          name="variable"
          fills="apiKeyEnv"
          value={source}
          onChange={({ target }) => setSource(target.value)}
          options={[
            ['', t('I will paste it')],
            ...optionsOf(variables, (name) => t('{name}, from the server’s environment', { name })),
          ]}
        />
      )}
      {!source && (
        <Field
          label={t('API key')}
          hint={t('It is stored encrypted, and never shown again.')}
          name="key"
          fills="apiKey"
          type="password"
          autoComplete="new-password"
          placeholder={placeholder}
        />
      )}
    </>
  );
}

/** Where a provider that exists is, and its credential. */
export function AccessFields({ provider, isAdmin = true }: { provider: Provider; isAdmin?: boolean }): ReactNode {
  if (provider.cloud && isAdmin) return <CloudFields name={provider.cloud.name} provider={provider} />;
  const isStored = provider.hasApiKey || provider.hasBearerToken;
  return (
    <>
      <Field label={t('Base URL')} name="baseUrl" defaultValue={provider.baseUrl} required />
      {isAdmin && (
        <KeyFields
          variable={provider.apiKeyEnv ?? ''}
          placeholder={isStored ? t('Stored. Leave it empty to keep it.') : ''}
        />
      )}
    </>
  );
}

/** What `AccessFields` holds. */
export const accessIn = ({ cloud, apiKeyEnv }: Provider, entered: FormValues): ProviderChanges =>
  cloud
    ? cloudChangesIn(cloud.name, entered)
    : { baseUrl: entered.text('baseUrl'), ...(apiKeyEnv && { apiKeyEnv: null }), ...credentialIn(entered) };

async function ensureCatalog(): Promise<void> {
  if ((await client.call(routes.getCatalog, {})).syncedAt) return;
  await client
    .call(routes.syncCatalog, {})
    .catch(() => toast(t('The catalog could not be fetched, so prices are unknown for now.'), true));
}

const modelsIn = (entered: FormValues): { id: string }[] =>
  entered
    .text('models')
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((id) => ({ id }));

/** The catalog has models and prices. Without it, the provider's own server says which models there are. */
async function connect(vendor: CatalogProvider, entered: FormValues): Promise<Provider> {
  const isKnown = vendor !== OWN && vendor.id !== 'ollama';
  if (isKnown) await ensureCatalog();
  const id = entered.text('id');
  const baseUrl = entered.given('baseUrl') ?? vendor.baseUrl ?? undefined;
  const models = modelsIn(entered);
  const body = {
    id,
    baseUrl,
    dialect: Dialect.safeParse(entered.text('dialect')).data,
    askServer: true,
    catalog: isKnown && id !== vendor.id ? vendor.id : undefined,
  };
  return client.call(routes.createProvider, {
    body: { ...body, ...credentialIn(entered), models: models.length ? models : undefined },
  });
}

function freeId(wanted: string, providers: readonly Provider[]): string {
  const candidates = [wanted, ...providers.map((_, index) => `${wanted}-${index + 2}`)];
  return candidates.find((id) => !providers.some((provider) => provider.id === id)) ?? wanted;
}

function VendorForm({
  vendor,
  variable,
  onMade,
}: {
  vendor: CatalogProvider;
  variable: string | undefined;
  onMade(provider: Provider): void;
}): ReactNode {
  const id = freeId(vendor.id || 'local', useProviders().data ?? []);
  const needsAddress = !vendor.baseUrl || vendor.id === 'ollama';
  return (
    <Form action={t('Connect and test')} onSubmit={(entered) => connect(vendor, entered).then(onMade)}>
      {needsAddress && (
        <Field
          label={t('Base URL')}
          name="baseUrl"
          defaultValue={vendor.baseUrl ?? ''}
          placeholder="http://127.0.0.1:8000/v1"
          required
        />
      )}
      {vendor.id !== 'ollama' && <KeyFields variable={variable} />}
      {vendor === OWN ? (
        <div className="pair triple">
          <Field label={t('Name')} name="id" defaultValue={id} required />
          <Select label={t('Dialect')} name="dialect" options={optionsOf(Dialect.options)} />
          <Field label={t('Models')} name="models" placeholder={t('All that it lists')} />
        </div>
      ) : (
        <input type="hidden" name="id" value={id} />
      )}
    </Form>
  );
}

function CloudForm({ first, onMade }: { first: Cloud['name']; onMade(provider: Provider): void }): ReactNode {
  const [name, setName] = useState(first);
  const id = freeId(name, useProviders().data ?? []);
  async function connectCloud(entered: FormValues): Promise<void> {
    const body = { id, ...cloudChangesIn(name, entered), models: modelsIn(entered) };
    await ensureCatalog();
    onMade(await client.call(routes.createProvider, { body }));
  }
  return (
    <Form action={t('Connect and test')} onSubmit={connectCloud}>
      <Select
        label={t('Cloud')}
        value={name}
        onChange={({ target }) => setName(target.value as Cloud['name'])}
        options={Object.entries(CLOUD_NAMES)}
      />
      <CloudFields key={name} name={name} />
      <Field
        label={t('Models')}
        hint={t('The ids of the models or deployments that you have there.')}
        name="models"
        required
      />
    </Form>
  );
}

export function NewProvider({ onMade }: { onMade(provider: Provider): void }): ReactNode {
  const offers = useApi(routes.getProviderOffers, {});
  const [vendor, setVendor] = useState<CatalogProvider>();
  const [search, setSearch] = useState<string>();
  const catalog = useAll(routes.listCatalogProviders, {}, { enabled: search !== undefined }).data ?? [];
  return (
    <Loaded query={offers}>
      {({ vendors, keyVariables }) => {
        const shown = vendors
          .filter(({ id }) => USUAL.includes(id) || variableFor(id, keyVariables))
          .sort((a, b) => (USUAL.indexOf(a.id) >>> 0) - (USUAL.indexOf(b.id) >>> 0));
        const all = [...vendors, ...catalog.filter(({ id }) => !vendors.some((known) => known.id === id))];
        const cloud = CLOUDS.find(([start]) => vendor?.id.startsWith(start))?.[1];
        const isOther = vendor && vendor !== OWN && !cloud && !shown.some(({ id }) => id === vendor.id);
        const choices = all
          .filter(({ id, name }) => hasWords(`${id} ${name}`, search ?? ''))
          .map((one) => ({ id: one.id, label: one.name, run: () => setVendor(one) }));
        return (
          <div className="stack">
            <div className="tiles">
              {shown.map((one) => (
                <Button key={one.id} aria-pressed={one.id === vendor?.id} onClick={() => setVendor(one)}>
                  {one.name}
                  {variableFor(one.id, keyVariables) && <small className="good">{t('Key found')}</small>}
                </Button>
              ))}
              <Button aria-pressed={Boolean(cloud)} onClick={() => setVendor(IN_A_CLOUD)}>
                {t('Bedrock, Vertex or Azure')}
              </Button>
              <Button aria-pressed={Boolean(isOther)} onClick={() => setSearch('')}>
                {isOther ? vendor.name : t('Another vendor…')}
              </Button>
              <Button aria-pressed={vendor === OWN} onClick={() => setVendor(OWN)}>
                {t('My own server')}
              </Button>
            </div>
            {cloud && <CloudForm key={cloud} first={cloud} onMade={onMade} />}
            {vendor && !cloud && (
              <VendorForm
                key={vendor.id}
                vendor={vendor}
                variable={variableFor(vendor.id, keyVariables)}
                onMade={onMade}
              />
            )}
            {search !== undefined && (
              <Picker
                title={t('Choose a vendor')}
                search={search}
                onSearch={setSearch}
                groups={[{ heading: t('Providers'), choices }]}
                onClose={() => setSearch(undefined)}
              />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}
