import {
  askersOf,
  type BudgetScope,
  type Exchange,
  type Priority,
  type Similarity,
  type Tuning,
  type TurnError,
  USUAL_SIMILARITY,
  weakMemoize,
} from '@muster/contracts';
import type { ActiveTurn, Model, ModelFailure, ModelReply } from '@muster/core';
import {
  dropHold,
  type HoldRequest,
  type ModelAt,
  type ProviderRow,
  type SlotHolder,
  saveBalance,
  saveLearnedQuirks,
} from '@muster/db';
import type { Profile } from '@muster/dialects';
import { type HoldAmounts, holdAmountsFor, peakFactor } from '@muster/metering';
import { connectionTo, fullAnswerTokens, profileOf } from '@muster/models';
import {
  type Access,
  BodyWriter,
  callModel,
  type Embeddings,
  embed,
  ModelSocket,
  mediaSupportOf,
  PromptBuilder,
  quirksShownBy,
} from '@muster/providers';
import { withDbRetry } from '../db-retry.ts';
import { metrics } from '../metrics.ts';
import type { WorkerServices } from '../services.ts';
import { accessTo } from './access.ts';
import { maskRequest } from './mask-request.ts';
import { withMedia } from './media.ts';
import { RequestLog } from './request-log.ts';

const NOTABLE_WAIT_MS = 250;

const accesses = new WeakMap<ModelAt, Access | TurnError>();

export interface ModelCaller {
  /** Its turn's, if it has one. */
  id: string;
  userId: string;
  model: string;
  tuning: Tuning;
  priority: Priority;
  run?: { scheduleId: string } | undefined;
  /** Its budget may be younger than what this process knows of budgets. */
  hasAskers?: boolean;
  /** Hears each request with its answer, without secrets. */
  onExchange?: ((exchange: Exchange) => void) | undefined;
}

export const callerOf = ({ id, userId, model, terms }: ActiveTurn): ModelCaller => ({
  id,
  userId,
  model,
  tuning: terms.tuning,
  priority: terms.priority,
  run: terms.run,
  hasAskers: askersOf(terms) !== undefined,
});

export interface ReservedModel extends Model {
  similarity: Similarity;
  embed(texts: readonly string[]): Promise<Embeddings>;
}

/** The models as one session, or one lone call, uses them. It holds a slot and a WebSocket at most. */
export class ModelClient {
  private last: { at: ModelAt; tuning: Tuning; profile: Profile | TurnError } | undefined;
  private slotAt: string | undefined;
  private hasHeld = false;
  private readonly socket = new ModelSocket();
  private readonly writer = new BodyWriter();
  private readonly prompts = new PromptBuilder();
  private readonly orHalt = weakMemoize((cancel: AbortSignal) => AbortSignal.any([cancel, this.halt]));

  constructor(
    private readonly services: WorkerServices,
    private readonly holder: SlotHolder,
    private readonly place: Pick<BudgetScope, 'workspaceId' | 'sessionId'> & { copyId?: string },
    private readonly halt: AbortSignal,
  ) {}

  async reserve(caller: ModelCaller, cancel: AbortSignal): Promise<ReservedModel | TurnError> {
    const at = await withDbRetry(this.halt, () => this.services.policies.model(caller.model));
    if (!at) return { code: 'model_not_found', detail: `There is no longer a model ${caller.model}.` };
    const { provider } = at;
    if (this.last?.at !== at || this.last.tuning !== caller.tuning)
      this.last = { at, tuning: caller.tuning, profile: profileOf(provider, at.found, caller.tuning) };
    const { profile } = this.last;
    if ('code' in profile) return profile;
    const access = this.accessAt(at);
    if ('code' in access) return access;

    const signal = this.orHalt(cancel);
    const since = performance.now();
    await this.waitForRoom(provider, caller, signal);
    const waitedMs = Math.round(performance.now() - since);
    if (waitedMs > NOTABLE_WAIT_MS)
      this.services.logger.info(
        { sessionId: this.place.sessionId, turnId: caller.id, provider: provider.id, waitedMs },
        'waited for room at the provider',
      );
    const endpoint = { ...access, profile, sessionId: this.holder.id };
    const logged = { sessionId: this.place.sessionId, turnId: caller.id, model: caller.model };
    const newLog = (): RequestLog => new RequestLog(this.services, access, logged, caller.onExchange);
    const tariff = {
      prices: profile.prices,
      factor: peakFactor(profile.peakHours, new Date()),
      cachesAnHour: provider.config.cacheTtl === '1h',
    };
    return {
      name: caller.model,
      tariff,
      tuning: profile.tuning,
      contextWindow: profile.contextWindow,
      fullAnswerTokens: (inputTokens) => fullAnswerTokens(profile, inputTokens),
      sight: mediaSupportOf(access.connection.dialect, profile),
      textMode: profile.textMode,
      programs: profile.programs,
      directTools: profile.directTools,
      editsByPatch: profile.quirks.editsByPatch ?? false,
      hold: (callId, ask) => this.hold(caller, provider, { callId, ask }, signal),
      noteBudgeted: (held) =>
        this.services.budgets.needs.note(this.scopeOf(caller), () => holdAmountsFor(tariff, held, held.fast ?? false)),
      similarity: at.found.model.similarity ?? USUAL_SIMILARITY,
      embed: async (input) => {
        const answer = await embed(this.services.http, access, { model: profile.id, input }, signal, newLog());
        return 'failure' in answer ? { failure: await this.recordFailure(provider, answer.failure) } : answer;
      },
      call: async (asked, onDelta): Promise<ModelReply> => {
        const masker = await withDbRetry(this.halt, () =>
          this.services.policies.masker({ ...this.place, userId: caller.userId }),
        );
        const masked = maskRequest(asked, masker);
        const history = await withMedia(masked.history, (ref) =>
          withDbRetry(signal, () => this.services.saved.read(this.holder.id, ref)),
        );
        const request = { ...masked, history };
        const { socket, writer, prompts } = this;
        const tap = newLog();
        const reply = await callModel(this.services.http, {
          endpoint,
          request,
          onDelta,
          signal,
          socket,
          writer,
          prompts,
          tap,
        });
        await tap.end();
        const failure =
          reply.failure && (await this.learnFrom(await this.recordFailure(provider, reply.failure), provider, profile));
        await this.freeSlot();
        return { ...reply, ...masker.maskKnown({ text: reply.text, reasoning: reply.reasoning, failure }) };
      },
    };
  }

  async close(): Promise<void> {
    this.socket.close();
    await this.freeSlot();
    // A hold also stops counting when its claim ends.
    if (this.hasHeld) await dropHold(this.services.db, this.holder).catch(() => {});
  }

  /** For a call that goes to no provider of ours. Budgets take it as one of a model without prices. */
  async allowUnpriced(caller: ModelCaller, callId: string, cancel: AbortSignal): Promise<TurnError | null> {
    const { budgets } = this.services;
    const signal = AbortSignal.any([cancel, this.halt]);
    if (!(await this.mayHaveBudget(caller, signal))) return null;
    const grant = await budgets.hold(this.toHold(caller, { callId, ask: null }), caller.model, signal, async () => {});
    return grant && 'code' in grant ? grant : null;
  }

  private async mayHaveBudget({ hasAskers }: ModelCaller, signal: AbortSignal): Promise<boolean> {
    return hasAskers || withDbRetry(signal, () => this.services.policies.hasBudgets());
  }

  private scopeOf({ userId, run }: ModelCaller): BudgetScope & { userId: string } {
    const { workspaceId, sessionId } = this.place;
    return { workspaceId, sessionId, userId, scheduleId: run?.scheduleId ?? null };
  }

  private toHold(caller: ModelCaller, call: { callId: string; ask: HoldAmounts | null }): HoldRequest {
    this.hasHeld = true;
    return { ...call, ...this.scopeOf(caller), turnId: caller.id, holder: this.holder };
  }

  private async hold(
    caller: ModelCaller,
    provider: ProviderRow,
    call: { callId: string; ask: HoldAmounts | null },
    signal: AbortSignal,
  ): ReturnType<Model['hold']> {
    const { budgets, logger } = this.services;
    // A session's call with prices comes here only once a budget has refused it, which this process may not have heard of.
    const wasRefused = this.holder.epoch > 0 && call.ask !== null;
    if (!wasRefused && !(await this.mayHaveBudget(caller, signal))) return null;
    const grant = await budgets.hold(this.toHold(caller, call), caller.model, signal, (budgetId) => {
      metrics.budgetWaits.inc();
      logger.info(
        { sessionId: this.place.sessionId, turnId: caller.id, budgetId },
        "waiting for other calls' holds on a budget",
      );
      // Its place at the provider goes to a call that can use it.
      return this.freeSlot();
    });
    await (grant && 'code' in grant ? this.freeSlot() : this.waitForRoom(provider, caller, signal));
    return grant;
  }

  /** Sessions share a model as it was loaded, so its secrets are opened and its pause is noted once. */
  private accessAt(at: ModelAt): Access | TurnError {
    const known = accesses.get(at);
    if (known) return known;
    this.services.gate.notePause(at.provider.id, at.provider.pausedMs);
    const opened = accessTo(at.provider, this.services.sealer);
    const access =
      'code' in opened ? opened : { ...opened, connection: connectionTo(opened.connection, at.found.model) };
    accesses.set(at, access);
    return access;
  }

  private async waitForRoom(
    { id: providerId, config }: ProviderRow,
    { userId, priority }: ModelCaller,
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
  private async recordFailure({ id, config }: ProviderRow, failure: ModelFailure): Promise<ModelFailure> {
    const { db, gate, logger } = this.services;
    const warn = (err: unknown): void =>
      logger.warn({ err, provider: id }, "a provider's failure could not be recorded");
    if (failure.code === 'provider_rate_limit') await gate.slowDown(id, failure.retryAfterMs).catch(warn);
    if (failure.code === 'provider_auth') await saveBalance(db, id, null).catch(warn);
    if (!config.scripted || failure.code !== 'provider_unavailable' || !failure.refused) return failure;
    return {
      ...failure,
      retryable: false,
      detail: `Provider ${id} is scripted, and is served only while Muster runs with --demo.`,
    };
  }

  /** A server may refuse something that Muster added by itself. That is remembered, and the call is tried without it. */
  private async learnFrom(failure: ModelFailure, { id }: ProviderRow, profile: Profile): Promise<ModelFailure> {
    const { db, policies, logger } = this.services;
    const quirks = failure.retryable ? undefined : quirksShownBy(failure.detail, profile);
    if (!quirks) return failure;
    await withDbRetry(this.halt, () => saveLearnedQuirks(db, id, profile.id, quirks));
    policies.forget();
    logger.info({ provider: id, model: profile.id, quirks }, 'learned what the provider refuses');
    const detail = `Provider ${id} refused a setting that Muster had chosen, and Muster has corrected it.`;
    return { code: 'provider_rejected', detail, refused: failure.refused, retryable: true, isAvoidable: true };
  }

  private async freeSlot(): Promise<void> {
    if (!this.slotAt) return;
    this.slotAt = undefined;
    await this.services.gate.freeSlot(this.holder);
  }
}
