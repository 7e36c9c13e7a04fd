import type { Model, ModelFailure, ModelReply } from '@muster/agent';
import type { SavedFolders } from '@muster/bus';
import type { BudgetScope, Priority, Tuning, TurnError } from '@muster/contracts';
import { type Ask, peakFactor } from '@muster/metering';
import { fullAnswerTokens, profileOf } from '@muster/models';
import { callModel, type Http, ResponsesSocket } from '@muster/providers';
import type { Logger } from '@muster/service-kit';
import {
  type Db,
  dropHold,
  findModelAt,
  type ModelAt,
  type Policies,
  type ProviderRow,
  type Sealer,
  type SlotHolder,
  saveBalance,
} from '@muster/store';
import { metrics } from '../metrics.ts';
import { persist } from '../persist.ts';
import { accessTo } from './access.ts';
import type { BudgetGate } from './budget-gate.ts';
import { withImages } from './images.ts';
import type { ProviderGate } from './provider-gate.ts';

// Steps can follow each other within milliseconds, and a key may be renewed in the middle of a long turn.
const FRESH_MS = 1000;
const NOTABLE_WAIT_MS = 250;

export interface ModelServices {
  db: Db;
  sealer: Sealer;
  http: Http;
  gate: ProviderGate;
  budgets: BudgetGate;
  policies: Policies;
  logger: Logger;
  saved: SavedFolders;
}

export interface Wanted {
  id: string;
  userId: string;
  model: string;
  tuning: Tuning;
  priority: Priority;
  run?: { scheduleId: string } | undefined;
}

/** The models as one session, or one lone call, uses them. It holds a slot and a WebSocket at most. */
export class ModelUser {
  private known: { key: string; until: number; at: ModelAt | undefined } | undefined;
  private slotAt: string | undefined;
  private hasHeld = false;
  private readonly socket = new ResponsesSocket();

  constructor(
    private readonly services: ModelServices,
    private readonly holder: SlotHolder,
    private readonly place: Pick<BudgetScope, 'workspaceId' | 'sessionId'>,
    private readonly halt: AbortSignal,
  ) {}

  async reserve(wanted: Wanted, cancel: AbortSignal): Promise<Model | TurnError> {
    const at = await this.find(wanted);
    if (!at) return { code: 'model_not_found', detail: `There is no longer a model ${wanted.model}.` };
    const { provider } = at;
    const profile = profileOf(provider, at.found, wanted.tuning);
    if ('code' in profile) return profile;
    const access = accessTo(provider, this.services.sealer);
    if ('code' in access) return access;

    const signal = AbortSignal.any([cancel, this.halt]);
    const since = performance.now();
    await this.waitForRoom(provider, wanted, signal);
    const waitedMs = Math.round(performance.now() - since);
    if (waitedMs > NOTABLE_WAIT_MS)
      this.services.logger.info(
        { sessionId: this.place.sessionId, turnId: wanted.id, provider: provider.id, waitedMs },
        'waited for room at the provider',
      );
    const endpoint = { ...access, profile, sessionId: this.holder.id };
    return {
      name: wanted.model,
      tariff: {
        prices: profile.prices,
        factor: peakFactor(profile.peakHours, new Date()),
        cachesAnHour: provider.config.cacheTtl === '1h',
      },
      tuning: profile.tuning,
      contextWindow: profile.contextWindow,
      fullAnswerTokens: (inputTokens) => fullAnswerTokens(profile, inputTokens),
      textMode: profile.textMode,
      programs: profile.programs,
      directTools: profile.directTools,
      hold: (callId, ask) => this.hold(wanted, provider, { callId, ask }, signal),
      call: async (asked, onDelta): Promise<ModelReply> => {
        const load = profile.vision ? (ref: string) => this.services.saved.read(this.holder.id, ref) : undefined;
        const request = { ...asked, history: await withImages(asked.history, load) };
        const reply = await callModel(this.services.http, { endpoint, request, onDelta, signal, socket: this.socket });
        const failure = reply.failure && (await this.heed(provider, reply.failure));
        await this.freeSlot();
        return { ...reply, failure };
      },
    };
  }

  async close(): Promise<void> {
    this.socket.close();
    await this.freeSlot();
    if (this.hasHeld) await dropHold(this.services.db, this.holder).catch(() => {});
  }

  private async hold(
    wanted: Wanted,
    provider: ProviderRow,
    call: { callId: string; ask: Ask | null },
    signal: AbortSignal,
  ): ReturnType<Model['hold']> {
    const { budgets, policies, logger } = this.services;
    if (!(await persist(signal, () => policies.hasBudgets()))) return null;
    this.hasHeld = true;
    const request = {
      ...call,
      ...this.place,
      holder: this.holder,
      userId: wanted.userId,
      scheduleId: wanted.run?.scheduleId ?? null,
    };
    const grant = await budgets.hold(request, wanted.model, signal, (budgetId) => {
      metrics.budgetWaits.inc();
      logger.info(
        { sessionId: this.place.sessionId, turnId: wanted.id, budgetId },
        "waiting for other calls' holds on a budget",
      );
      // Its place at the provider goes to a call that can use it.
      return this.freeSlot();
    });
    await (grant && 'code' in grant ? this.freeSlot() : this.waitForRoom(provider, wanted, signal));
    return grant;
  }

  private async find({ id, model }: Wanted): Promise<ModelAt | undefined> {
    const key = `${id} ${model}`;
    if (this.known?.key !== key || this.known.until < performance.now()) {
      const at = await persist(this.halt, () => findModelAt(this.services.db, model));
      if (at) this.services.gate.notePause(at.provider.id, at.provider.pausedMs);
      this.known = { key, until: performance.now() + FRESH_MS, at };
    }
    return this.known.at;
  }

  private async waitForRoom(
    { id: providerId, config }: ProviderRow,
    { userId, priority }: Wanted,
    signal: AbortSignal,
  ): Promise<void> {
    const { gate } = this.services;
    if (this.slotAt !== providerId) await this.freeSlot();
    if (config.maxConcurrency && !this.slotAt) {
      await gate.takeSlot({ holder: this.holder, providerId, userId, count: config.maxConcurrency, priority }, signal);
      this.slotAt = providerId;
    }
    await gate.waitOutPause(providerId, signal);
  }

  /** Draws what follows from a failure for everyone else. The turn's own fate does not hang on that being stored. */
  private async heed({ id, config }: ProviderRow, failure: ModelFailure): Promise<ModelFailure> {
    const { db, gate } = this.services;
    if (failure.code === 'provider_rate_limit') await gate.slowDown(id, failure.retryAfterMs).catch(() => {});
    if (failure.code === 'provider_auth') await saveBalance(db, id, null).catch(() => {});
    if (!config.scripted || failure.code !== 'provider_unavailable' || !failure.refused) return failure;
    return {
      ...failure,
      retryable: false,
      detail: `Provider ${id} is scripted, and is served only while Muster runs with --demo.`,
    };
  }

  private async freeSlot(): Promise<void> {
    if (!this.slotAt) return;
    this.slotAt = undefined;
    await this.services.gate.freeSlot(this.holder);
  }
}
