import type { Envelopes } from '@muster/bus';
import { CREDENTIAL_FIELDS, type Provider, type providerRoutes, Refusal } from '@muster/contracts';
import {
  allCatalogProviders,
  changeModels,
  createProvider,
  type Db,
  deleteProvider,
  findModelAt,
  openSecrets,
  type Sealer,
  type StoredProvider,
  saveBalance,
  saveProvider,
  sealSecrets,
} from '@muster/db';
import { type Call, type Idempotency, type PolicyChanges, unlessStale } from '@muster/gateway-kit';
import { followsCatalog, newConfig } from '@muster/models';
import { forgetRemovedModels, offerDefault } from './defaults.ts';
import { applyChanges, type Editable } from './provider-edits.ts';
import { existingProvider, lockProvider, providerView } from './provider-view.ts';
import { askServerForMedia, askServerForModels, withMedia } from './server-models.ts';

export class ProvidersService {
  constructor(
    private readonly db: Db,
    private readonly sealer: Sealer,
    private readonly envelopes: Envelopes,
    private readonly changes: PolicyChanges,
    private readonly idempotency: Idempotency,
  ) {}

  async create(call: Call<typeof providerRoutes.createProvider>): Promise<Provider> {
    const { id, models, askServer, ...changes } = call.body;
    const entries = await allCatalogProviders(this.db);
    const blank = {
      id,
      config: newConfig(id, changes, entries),
      secrets: {},
      entered: models ?? [],
      removed: [],
      catalogId: null,
    };
    const provider = this.sealed(applyChanges(blank, changes, entries));
    if (!models) {
      provider.config.followCatalog = changes.followCatalog ?? followsCatalog(provider, !changes.baseUrl, entries);
      if (!provider.config.followCatalog) provider.entered = await askServerForModels(this.envelopes, provider);
    } else if (askServer) {
      const said = await askServerForMedia(this.db, this.envelopes, provider, models);
      provider.entered = models.map((model) => withMedia(model, said));
    }
    const creating = this.idempotency.once(call, (db) =>
      changeModels(db, async (tx, settings) => {
        const created = await createProvider(tx, provider);
        if (!created) throw new Refusal('conflict', `id: there is already a provider ${id}.`);
        const view = await providerView(tx, this.sealer, created);
        await offerDefault(tx, settings, view);
        return view;
      }),
    );
    return this.changes.after(creating);
  }

  update(call: Call<typeof providerRoutes.updateProvider>): Promise<Provider> {
    const current = (tx: Db) => lockProvider(tx, this.sealer, call.params.providerId);
    return this.changes.after(unlessStale(this.db, call, current, (db) => this.save(db, call)));
  }

  private save(db: Db, { params, body }: Call<typeof providerRoutes.updateProvider>): Promise<Provider> {
    return changeModels(db, async (tx, { defaultModel }) => {
      const old = await existingProvider(tx, params.providerId);
      const hadDefault = defaultModel && (await findModelAt(tx, defaultModel));
      const secrets = openSecrets(this.sealer, old);
      const newCredential = CREDENTIAL_FIELDS.some((field) => field in body);
      if (!secrets && !newCredential) {
        throw new Refusal(
          'conflict',
          'apiKey: its secrets were stored under another MUSTER_SECRET_KEY. Restore that, or give them again.',
        );
      }
      const changed = applyChanges({ ...old, secrets: secrets ?? {} }, body, await allCatalogProviders(tx));
      const saved = await saveProvider(tx, this.sealed(changed));
      if (hadDefault && !(await findModelAt(tx, defaultModel))) {
        throw new Refusal(
          'replacement_needed',
          `This would take away ${defaultModel}, the team's default model. Choose another first.`,
        );
      }
      if (newCredential) await saveBalance(tx, old.id, null);
      return providerView(tx, this.sealer, saved);
    });
  }

  async delete({ params, query }: Call<typeof providerRoutes.deleteProvider>): Promise<undefined> {
    await changeModels(this.db, async (tx, settings) => {
      const { id } = await existingProvider(tx, params.providerId);
      await deleteProvider(tx, id);
      await forgetRemovedModels(tx, settings, (name) => name.startsWith(`${id}/`), query.replacement);
    });
    await this.changes.announce();
  }

  private sealed({ secrets, ...provider }: Editable): StoredProvider {
    return { ...provider, sealedSecrets: sealSecrets(this.sealer, provider, secrets) };
  }
}
