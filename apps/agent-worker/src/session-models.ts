import type { ActiveTurn, Model, Models } from '@muster/agent';
import { splitModelName, type TurnError } from '@muster/contracts';
import type { ProviderClient } from '@muster/providers';
import { type Claim, type Db, findProvider, keyContext, type ProviderRow, type Sealer } from '@muster/store';
import { persist } from './persist.ts';
import type { SlotQueue } from './slot-queue.ts';

export interface ModelServices {
  db: Db;
  sealer: Sealer;
  providers: ProviderClient;
  slots: SlotQueue;
}

/** A provider's key: the stored one, or the variable that it names, and never any other. */
function keyOf(provider: ProviderRow, sealer: Sealer): { apiKey: string | undefined } | TurnError {
  const problem = (why: string): TurnError => ({
    code: 'provider_auth',
    detail: `The key of provider ${provider.id} ${why}`,
  });
  if (provider.apiKeyEnv) {
    const apiKey = Object.hasOwn(process.env, provider.apiKeyEnv) && process.env[provider.apiKeyEnv]?.trim();
    return apiKey
      ? { apiKey }
      : problem(`is to come from ${provider.apiKeyEnv}, which is not set where Muster was started.`);
  }
  try {
    return { apiKey: provider.sealedApiKey ? sealer.open(provider.sealedApiKey, keyContext(provider)) : undefined };
  } catch {
    return problem('was stored under another MUSTER_SECRET_KEY. Restore that, or enter the key again.');
  }
}

/** The models as one claimed session uses them. */
export class SessionModels implements Models {
  private known: { turnId: string; provider: ProviderRow | undefined } | undefined;
  private slotAt: string | undefined;

  constructor(
    private readonly services: ModelServices,
    private readonly claim: Claim,
    private readonly halt: AbortSignal,
  ) {}

  async reserve(turn: ActiveTurn, cancel: AbortSignal): Promise<Model | TurnError> {
    const { db, sealer, providers, slots } = this.services;
    const { providerId, modelId } = splitModelName(turn.model);
    if (this.known?.turnId !== turn.id) {
      this.known = { turnId: turn.id, provider: await persist(this.halt, () => findProvider(db, providerId)) };
    }
    const { provider } = this.known;
    const model = provider?.models.find(({ id }) => id === modelId);
    if (!provider || !model) return { code: 'model_not_found', detail: `There is no longer a model ${turn.model}.` };
    const key = keyOf(provider, sealer);
    if ('code' in key) return key;

    const signal = AbortSignal.any([cancel, this.halt]);
    if (this.slotAt !== providerId) await this.freeSlot();
    if (provider.maxConcurrency && !this.slotAt) {
      await slots.take(this.claim, providerId, provider.maxConcurrency, signal);
      this.slotAt = providerId;
    }
    const { maxOutputTokens, prices = null } = model;
    const endpoint = {
      providerId,
      dialect: provider.dialect,
      baseUrl: provider.baseUrl,
      modelId,
      maxOutputTokens,
      ...key,
    };
    return {
      prices,
      maxOutputTokens,
      call: (request, onDelta) => providers.call(endpoint, request, onDelta, signal).finally(() => this.freeSlot()),
    };
  }

  async freeSlot(): Promise<void> {
    if (!this.slotAt) return;
    this.slotAt = undefined;
    await this.services.slots.free(this.claim).catch(() => {});
  }
}
