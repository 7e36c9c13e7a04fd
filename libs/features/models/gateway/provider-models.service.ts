import type { Envelopes } from '@muster/bus';
import {
  MAX_MODELS,
  type Model,
  type Page,
  type Provider,
  type ProviderModel,
  type providerRoutes,
  Refusal,
} from '@muster/contracts';
import { changeModels, type Db, listingsOf, type Sealer, saveProvider, toPage } from '@muster/db';
import type { Call, Idempotency, PolicyChanges } from '@muster/gateway-kit';
import { notFound, unlessStale } from '@muster/gateway-kit';
import { findModel, modelsOf, type ProviderRecord } from '@muster/models';
import { forgetRemovedModels, offerDefault } from './defaults.ts';
import { existingProvider, lockProvider, providerView } from './provider-view.ts';
import { askServerForMedia, askServerForModels, withMedia } from './server-models.ts';

type Lists = Pick<ProviderRecord, 'entered' | 'removed'>;

export class ProviderModelsService {
  constructor(
    private readonly db: Db,
    private readonly sealer: Sealer,
    private readonly envelopes: Envelopes,
    private readonly changes: PolicyChanges,
    private readonly idempotency: Idempotency,
  ) {}

  async list({
    params,
    query: { limit, cursor = '' },
  }: Call<typeof providerRoutes.listModels>): Promise<Page<ProviderModel>> {
    const provider = await existingProvider(this.db, params.providerId);
    const later = modelsOf(provider, await listingsOf(this.db, provider)).filter(({ id }) => id > cursor);
    return toPage(
      later.sort((a, b) => (a.id < b.id ? -1 : 1)),
      limit,
      ({ id }) => id,
    );
  }

  async get({ params }: { params: { providerId: string; modelId: string } }): Promise<ProviderModel> {
    const provider = await existingProvider(this.db, params.providerId);
    const model = modelsOf(provider, await listingsOf(this.db, provider)).find(({ id }) => id === params.modelId);
    if (!model) throw notFound('model');
    return model;
  }

  async add(call: Call<typeof providerRoutes.addModel>): Promise<ProviderModel> {
    const { forget = [], ...given } = call.body;
    const provider = await existingProvider(this.db, call.params.providerId);
    const isNew = !provider.entered.some(({ id }) => id === given.id);
    const said = isNew ? await askServerForMedia(this.db, this.envelopes, provider, [given]) : [];
    return this.changes.after(this.idempotency.once(call, (db) => this.enter(db, call, given, forget, said)));
  }

  async update(call: Call<typeof providerRoutes.updateModel>): Promise<ProviderModel> {
    const { id } = await this.get(call);
    const fields = Object.entries(call.body);
    const given = { id, ...Object.fromEntries(fields.filter(([, value]) => value !== null)) };
    const forget = fields.filter(([, value]) => value === null).map(([field]) => field);
    return this.changes.after(this.enter(this.db, call, given, forget, []));
  }

  async discover({ params }: Call<typeof providerRoutes.discoverModels>): Promise<Provider> {
    const listed = await askServerForModels(this.envelopes, await existingProvider(this.db, params.providerId));
    const changing = this.change(this.db, params.providerId, ({ entered, removed }) => ({
      entered: [
        ...entered.map((model) => withMedia(model, listed)),
        ...listed.filter((model) => !entered.some(({ id }) => id === model.id)),
      ],
      removed,
    }));
    return this.changes.after(changing);
  }

  remove({ params: { providerId, modelId }, query }: Call<typeof providerRoutes.removeModel>): Promise<Provider> {
    const changing = changeModels(this.db, async (tx, settings) => {
      const old = await existingProvider(tx, providerId);
      const listings = await listingsOf(tx, old);
      if (!modelsOf(old, listings).some(({ id }) => id === modelId)) throw notFound('model');
      const saved = await saveProvider(tx, { ...old, removed: [...old.removed, modelId] });
      const isGone = (name: string): boolean =>
        name.startsWith(`${providerId}/`) && !findModel(saved, listings, name.slice(providerId.length + 1));
      await forgetRemovedModels(tx, settings, isGone, query.replacement);
      return providerView(tx, this.sealer, saved);
    });
    return this.changes.after(changing);
  }

  private async enter(
    db: Db,
    call: Call<typeof providerRoutes.addModel> | Call<typeof providerRoutes.updateModel>,
    given: Model,
    forget: readonly string[],
    said: Parameters<typeof withMedia>[1],
  ): Promise<ProviderModel> {
    const { providerId } = call.params;
    const isIt = ({ id }: Model): boolean => id === given.id;
    const withIt = ({ entered, removed }: Lists): Lists => {
      const old = entered.find(isIt);
      const model: Model = { ...old, ...Object.fromEntries(forget.map((field) => [field, undefined])), ...given };
      return {
        entered: old ? entered.map((other) => (other === old ? model : other)) : [...entered, withMedia(model, said)],
        removed: removed.filter((id) => id !== given.id),
      };
    };
    const current = async (tx: Db) => (await lockProvider(tx, this.sealer, providerId)).models.find(isIt);
    const { models } = await unlessStale(db, call, current, (tx) => this.change(tx, providerId, withIt));
    const model = models.find(isIt);
    if (!model) throw notFound('model');
    return model;
  }

  private change(db: Db, providerId: string, change: (lists: Lists) => Lists): Promise<Provider> {
    return changeModels(db, async (tx, settings) => {
      const old = await existingProvider(tx, providerId);
      const lists = change(old);
      if (lists.entered.length > MAX_MODELS)
        throw new Refusal('too_large', `A provider can have ${MAX_MODELS} models entered at most.`);
      const view = await providerView(tx, this.sealer, await saveProvider(tx, { ...old, ...lists }));
      await offerDefault(tx, settings, view);
      return view;
    });
  }
}
