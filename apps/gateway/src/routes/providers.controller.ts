import { type Page, type Provider, Refusal, type Routes, routes, type Settings } from '@muster/contracts';
import {
  atomically,
  createProvider,
  Db,
  findProvider,
  getSettings,
  keyContext,
  listProviders,
  lockProvider,
  offerDefaultModel,
  type ProviderRow,
  Sealer,
  saveProvider,
  saveSettings,
} from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import { notFound } from '../http/access.ts';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { Idempotency } from '../http/idempotency.ts';
import { checkModel } from './models.ts';

const shown = ({ sealedApiKey, ...provider }: ProviderRow): Provider => ({
  ...provider,
  hasApiKey: sealedApiKey !== null,
});

@Controller()
export class ProvidersController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Sealer) private readonly sealer: Sealer,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
  ) {}

  @Handle(routes.createProvider)
  create(call: Call<Routes['createProvider']>): Promise<Provider> {
    const { apiKey, apiKeyEnv = null, maxConcurrency = null, ...fields } = call.body;
    const sealedApiKey = apiKey ? this.sealer.seal(apiKey, keyContext(fields)) : null;
    return this.idempotency.once(call, async (db) => {
      const provider = await createProvider(db, { ...fields, sealedApiKey, apiKeyEnv, maxConcurrency });
      if (!provider) throw new Refusal('conflict', `id: there is already a provider ${fields.id}.`);
      if (!provider.scripted) await offerDefaultModel(db, `${provider.id}/${provider.models[0]?.id}`);
      return shown(provider);
    });
  }

  @Handle(routes.listProviders)
  async list({ query }: Call<Routes['listProviders']>): Promise<Page<Provider>> {
    const page = await listProviders(this.db, query);
    return { ...page, items: page.items.map(shown) };
  }

  @Handle(routes.getProvider)
  async get({ params }: Call<Routes['getProvider']>): Promise<Provider> {
    const provider = await findProvider(this.db, params.providerId);
    if (!provider) throw notFound('provider');
    return shown(provider);
  }

  @Handle(routes.updateProvider)
  update({ params, body }: Call<Routes['updateProvider']>): Promise<Provider> {
    return atomically(this.db, async (tx) => {
      const old = await lockProvider(tx, params.providerId);
      if (!old) throw notFound('provider');
      return shown(await saveProvider(tx, this.changed(old, body)));
    });
  }

  @Handle(routes.getSettings)
  getSettings(_: Call<Routes['getSettings']>): Promise<Settings> {
    return getSettings(this.db);
  }

  @Handle(routes.updateSettings)
  async updateSettings({ body }: Call<Routes['updateSettings']>): Promise<Settings> {
    await checkModel(this.db, 'defaultModel', body.defaultModel);
    return saveSettings(this.db, body);
  }

  /** A credential follows no change of address, or changing the address would be a way to read it. */
  private changed(
    old: ProviderRow,
    { apiKey, apiKeyEnv, ...fields }: Call<Routes['updateProvider']>['body'],
  ): ProviderRow {
    const provider = { ...old, ...fields };
    if (apiKey) return { ...provider, sealedApiKey: this.sealer.seal(apiKey, keyContext(provider)), apiKeyEnv: null };
    if (apiKeyEnv) return { ...provider, sealedApiKey: null, apiKeyEnv };
    if (apiKey === null) provider.sealedApiKey = null;
    if (apiKeyEnv === null) provider.apiKeyEnv = null;
    if (provider.baseUrl !== old.baseUrl && (provider.sealedApiKey || provider.apiKeyEnv)) {
      throw new Refusal('invalid_request', 'apiKey: a new baseUrl needs apiKey or apiKeyEnv again.');
    }
    return provider;
  }
}
