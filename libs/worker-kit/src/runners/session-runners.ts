import { randomUUID } from 'node:crypto';
import type { Answered, RunnerClient } from '@muster/bus';
import type { ToolResult, TurnRef } from '@muster/contracts';
import {
  type Briefing,
  type CallInCopy,
  type ChangeSummary,
  type Inspection,
  networkIdOf,
  type Outcome,
  type PathUse,
  type PlacedCopy,
  type Placement,
  type RanCall,
  Refusal,
  type Rpc,
  type RunRequest,
  runnerRpc,
  type Target,
  type Withheld,
  type WorkingCopy,
  weakMemoize,
} from '@muster/contracts';
import {
  type Inspected,
  LeaseLostError,
  type PlacedCall,
  type Problem,
  type Runners,
  type StartedCall,
  type TurnCall,
} from '@muster/core';
import { type Claim, isOwnAndPrivate, withOpenCredential } from '@muster/db';
import { type Masker, secretInUrlProblem } from '@muster/secrets';
import type { z } from 'zod';
import { withDbRetry } from '../db-retry.ts';
import type { WorkerServices } from '../services.ts';
import { withoutSecretArtifact, withSecretsRestored } from './placeholders.ts';

// Long enough for a dead runner to be replaced. A turn must end even if none comes.
const CLOSE_MS = 60_000;
const SAVE_MS = 30_000;

function unlessRefused(error: unknown): Problem {
  if (error instanceof Refusal) return { problem: error.message };
  throw error;
}

/** A feature's part in a session's requests to its runner. */
export interface RunnerHooks {
  /** What a runner is given for this call only. A `Refusal` becomes the call's error. */
  addToCall?(call: StartedCall, userId: string): Promise<CallExtras> | undefined;
  afterRun?(call: StartedCall, result: ToolResult): Promise<ToolResult>;
  /** The turns of other sessions whose changes count as this turn's. */
  descendantsOf?(turnId: string): Promise<TurnRef[]>;
}

type CallExtras = Partial<
  Pick<RunRequest, 'arguments' | 'secrets' | 'author' | 'fingerprints' | 'isPersonsCall' | 'family' | 'hasCaller'>
>;

/** The runners as one claimed session uses them. */
export class SessionRunners implements Runners {
  private placement: Placement | undefined;
  private isBlank: boolean;
  private privacy: { turnId: string; privateTo: Promise<string | undefined> } | undefined;
  /** The runner of each call whose result has come and is not yet stored. */
  private readonly unconfirmed = new Map<string, string>();
  /** Pairs of the copy's runner and an earlier one, all of whose changes that runner has. */
  private readonly cleared = new Set<string>();
  private delayedTurn: string | undefined;

  private readonly client: RunnerClient;
  private readonly orHalt = weakMemoize((cancel: AbortSignal) => AbortSignal.any([cancel, this.halt]));

  constructor(
    private readonly services: WorkerServices,
    private readonly claim: Claim,
    private readonly halt: AbortSignal,
    private readonly originOf: (call: StartedCall) => Pick<RunRequest, 'userId' | 'trace'>,
    private readonly senderId: () => string,
    private readonly hooks: () => readonly RunnerHooks[],
  ) {
    this.client = services.runners;
    this.isBlank = claim.isBlank;
    const { placement, allowed } = claim.prefetched ?? {};
    this.placement = placement;
    this.privacy = allowed && {
      turnId: allowed.turnId,
      privateTo: Promise.resolve(allowed.isOwnAndPrivate ? allowed.userId : undefined),
    };
  }

  locate(cancel: AbortSignal): Promise<string | Problem> {
    return this.place(this.orHalt(cancel)).then(({ runner }) => runner, unlessRefused);
  }

  async inspect(uses: PathUse[], isCommand: boolean, cancel: AbortSignal, losing?: string[]): Promise<Inspected> {
    const { sessionId } = this.claim;
    const answer = await this.ask(runnerRpc.inspect, (copy) => ({ copy, sessionId, uses, isCommand, losing }), cancel);
    return this.inspected(answer);
  }

  async findTargets(call: TurnCall, cancel: AbortSignal): Promise<Inspected> {
    const fields = { ...this.fieldsOf(call), privateTo: await this.privateTo(call) };
    const answer = await this.ask(runnerRpc.findTargets, (copy) => ({ copy, ...fields }), cancel);
    return this.inspected(answer);
  }

  async preview(call: PlacedCall, cancel: AbortSignal): Promise<string> {
    const restored = await withSecretsRestored(call, this);
    const fields = {
      ...this.fieldsOf(call),
      privateTo: await this.privateTo(call),
      ...restored,
      targets: [...call.targets],
    };
    const answer = await this.ask(runnerRpc.preview, (copy) => ({ copy, ...fields }), cancel);
    return 'problem' in answer
      ? ''
      : (await this.masker()).maskDiff(call.targets[0]?.resolved ?? '', answer.reply.diff);
  }

  /** The workspace's instructions and skills. Plain chat needs no runner at all. */
  async brief(withheldOf: (() => Promise<Withheld>) | undefined, cancel: AbortSignal): Promise<Briefing | Problem> {
    const { isBlank } = this;
    this.isBlank = false;
    if (isBlank) return { instructions: [], skills: [] };
    const { sessionId } = this.claim;
    const withheld = await withheldOf?.();
    const answer = await this.ask(runnerRpc.brief, (copy) => ({ copy, sessionId, withheld }), cancel);
    return 'problem' in answer
      ? { problem: `The working copy could not be opened. ${answer.problem}` }
      : (await this.masker()).maskAll(answer.reply);
  }

  async closeTurn(turnId: string): Promise<ChangeSummary | Problem> {
    const { sessionId } = this.claim;
    const descendants = (await Promise.all(this.hooks().map((hooks) => hooks.descendantsOf?.(turnId) ?? []))).flat();
    const tryId = randomUUID();
    for (;;) {
      const answer = await this.askWithin(CLOSE_MS, runnerRpc.closeTurn, (copy) => ({
        copy,
        sessionId,
        turnId,
        descendants,
        tryId,
      }));
      if ('problem' in answer) {
        const incomplete = `The changes could not be listed and stored when the turn ended. ${answer.problem}`;
        return { files: [], fileCount: 0, linesAdded: 0, linesRemoved: 0, incomplete };
      }
      if (!('storing' in answer.reply)) return answer.reply;
      const { problem } = answer.reply.storing;
      if (!problem || this.delayedTurn === turnId) continue;
      this.delayedTurn = turnId;
      return { problem };
    }
  }

  async findLostCalls(turnId: string, all: readonly RanCall[], cancel?: AbortSignal): Promise<string[]> {
    // A host folder's files are on no runner's disk.
    if (this.claim.copy.source.kind === 'folder') return [];
    const now = (this.placement ?? (await this.find()))?.runner;
    const others = [...new Set(all.map(({ runner }) => runner))].filter(
      (one) => one !== now && !this.cleared.has(`${now} ${one}`),
    );
    if (!others.length) return [];
    // A call that the worker ran names no real runner.
    const dead = await withDbRetry(this.halt, () => this.client.placements.deadAmong(others));
    const calls = all.flatMap(({ callId, runner }) => (dead.includes(runner) ? { callId, runner } : []));
    const request = (copy: PlacedCopy) => ({ copy, turnId, calls });
    const answer = calls.length
      ? await (cancel
          ? this.ask(runnerRpc.findLostCalls, request, cancel)
          : this.askWithin(CLOSE_MS, runnerRpc.findLostCalls, request))
      : undefined;
    // What no runner can vouch for may be lost.
    if (answer && 'problem' in answer) return calls.map(({ callId }) => callId);
    if (!answer?.reply.length) for (const one of others) this.cleared.add(`${answer?.runner ?? now} ${one}`);
    return answer?.reply ?? [];
  }

  async run(
    call: StartedCall,
    cancel: AbortSignal,
    more?: Pick<RunRequest, 'mcp' | 'skillFolder'>,
  ): Promise<Outcome | 'lost'> {
    const { epoch, copy } = this.claim;
    const { runner, id: callId } = call;
    this.isBlank = false;
    const restored = await withSecretsRestored(call, this);
    // A copy leaves a runner only when that is recorded as dead.
    const placement = this.placement?.runner === runner ? this.placement : await this.find();
    if (placement?.runner !== runner) return 'lost';
    const origin = this.originOf(call);
    const added = await withDbRetry(this.halt, () => this.extrasFor(call, origin.userId ?? '')).catch(unlessRefused);
    if ('problem' in added) return { result: { status: 'error', text: added.problem } };
    const request: Omit<RunRequest, 'cancel'> = {
      ...this.fieldsOf(call),
      privateTo: await this.privateTo(call),
      epoch,
      runner,
      copy: { ...copy, generation: placement.generation, credential: this.copy().credential },
      ...restored,
      placeholderKey: this.services.sealer.placeholderKey,
      targets: [...call.targets],
      seen: call.seen,
      maxTokens: call.maxTokens,
      isUnlogged: call.isUnlogged,
      ...origin,
      ...added,
      ...more,
    };

    // The request under way is held by the runner, so a cancel goes beside it and ends it.
    const sendCancel = (): void => this.client.notify(runner, runnerRpc.run, { ...request, cancel: true });
    cancel.addEventListener('abort', sendCancel);
    try {
      for (;;) {
        const current = (): RunRequest => ({ ...request, cancel: cancel.aborted });
        const reply = await withDbRetry(this.halt, () => this.client.ask(runner, runnerRpc.run, current, this.halt));
        if (reply === 'dead') {
          this.placement = undefined;
          return 'lost';
        }
        if (reply.kind === 'fenced') throw new LeaseLostError();
        if (reply.kind === 'running') continue;
        if (!call.isUnlogged) this.unconfirmed.set(callId, runner);
        const masker = await this.masker();
        let result = await withDbRetry(this.halt, () =>
          withoutSecretArtifact(request, reply.result, this.services.saved, masker),
        );
        for (const { afterRun } of this.hooks()) if (afterRun) result = await afterRun(call, result);
        return masker.maskAll({ ...reply, result });
      }
    } catch (error) {
      if (error instanceof Refusal)
        return { result: { status: 'unknown', text: `The outcome is unknown. ${error.message}` } };
      throw error;
    } finally {
      cancel.removeEventListener('abort', sendCancel);
    }
  }

  /** Saves a long output, and gives its start with the way to the rest. */
  async saveOutput(callId: string, text: string, shownChars: number): Promise<{ text: string; ref?: string }> {
    const request = { sessionId: this.claim.sessionId, callId, text, shownChars };
    const answer = await this.askWithin(SAVE_MS, runnerRpc.saveOutput, () => request);
    return 'problem' in answer
      ? { text: `${text.slice(0, shownChars).toWellFormed()}\n[The rest could not be saved. ${answer.problem}]` }
      : answer.reply;
  }

  /** Lets the runner forget a result that is now stored. */
  confirm(callId: string): void {
    const runner = this.unconfirmed.get(callId);
    if (!runner) return;
    this.unconfirmed.delete(callId);
    this.client.confirm({ sessionId: this.claim.sessionId, epoch: this.claim.epoch, runner, callId });
  }

  fieldsOf({ id: callId, turnId, name, arguments: args, withheld }: TurnCall): Omit<CallInCopy, 'copy'> {
    const { sessionId, ancestors, copy } = this.claim;
    const networkOf = networkIdOf(sessionId, ancestors, copy.id);
    return { sessionId, turnId, callId, name, arguments: args, withheld, networkOf };
  }

  masker(): Promise<Masker> {
    const { id: copyId, workspaceId } = this.claim.copy;
    return withDbRetry(this.halt, () =>
      this.services.policies.masker({ workspaceId, userId: this.senderId(), copyId }),
    );
  }

  async placeholderProblem(
    call: Pick<PlacedCall, 'name' | 'arguments' | 'targets'>,
    url?: string,
  ): Promise<string | undefined> {
    if (url !== undefined) return secretInUrlProblem(url, await this.masker());
    const restored = await withSecretsRestored(call, this);
    return 'problem' in restored ? restored.problem : undefined;
  }

  async readText(target: Target): Promise<string | undefined> {
    const answer = await this.ask(runnerRpc.readText, (copy) => ({ copy, target }), this.halt);
    return 'problem' in answer ? undefined : answer.reply.text;
  }

  async ask<Request extends z.ZodType, Reply extends z.ZodType>(
    rpc: Rpc<Request, Reply>,
    request: (copy: PlacedCopy) => z.output<Request>,
    cancel: AbortSignal,
    signalOfTry?: () => AbortSignal,
  ): Promise<Answered<NonNullable<z.output<Reply>>> | Problem> {
    const signal = this.orHalt(cancel);
    try {
      const answer = await withDbRetry(signal, () =>
        this.client.askAbout(this.copy(), rpc, request, signalOfTry?.() ?? signal, this.placement),
      );
      this.placement = { runner: answer.runner, generation: answer.copy.generation };
      return answer;
    } catch (error) {
      return { problem: (await this.masker()).mask(unlessRefused(error).problem) };
    }
  }

  private askWithin<Request extends z.ZodType, Reply extends z.ZodType>(
    limitMs: number,
    rpc: Rpc<Request, Reply>,
    request: (copy: PlacedCopy) => z.output<Request>,
  ): Promise<Answered<NonNullable<z.output<Reply>>> | Problem> {
    let late: AbortSignal | undefined;
    // The limit is for the runner. It begins anew after each wait for Postgres or the bucket.
    const signalOfTry = (): AbortSignal => {
      late = AbortSignal.timeout(limitMs);
      return this.orHalt(late);
    };
    return this.ask(rpc, request, this.halt, signalOfTry).catch((error) => {
      if (!late?.aborted) throw error;
      return { problem: 'No tool-runner answered.' };
    });
  }

  /** Any request may be the one that has to clone or to fetch, so each has the source's credential. */
  private copy(): WorkingCopy {
    return withOpenCredential(this.claim, this.services.sealer);
  }

  private async extrasFor(call: StartedCall, userId: string): Promise<CallExtras> {
    const extras: CallExtras = {};
    for (const { addToCall } of this.hooks()) if (addToCall) Object.assign(extras, await addToCall(call, userId));
    return extras;
  }

  private inspected(answer: Answered<Inspection | Target[]> | Problem): Inspected {
    if ('problem' in answer) return answer;
    const { runner, reply } = answer;
    return Array.isArray(reply) ? { runner, targets: reply } : { runner, ...reply };
  }

  /** Asked once in a turn, so a session that is shared meanwhile keeps its home folder to the turn's end. */
  private privateTo({ turnId }: TurnCall): Promise<string | undefined> {
    const userId = this.senderId();
    const ask = async (): Promise<string | undefined> =>
      (await isOwnAndPrivate(this.services.db, this.claim.sessionId, userId)) ? userId : undefined;
    if (this.privacy?.turnId !== turnId) this.privacy = { turnId, privateTo: withDbRetry(this.halt, ask) };
    return this.privacy.privateTo;
  }

  private async find(): Promise<Placement | undefined> {
    this.placement = await withDbRetry(this.halt, () => this.client.placements.find(this.claim.copy.id));
    return this.placement;
  }

  private async place(signal: AbortSignal): Promise<Placement> {
    this.placement ??= await withDbRetry(signal, () => this.client.place(this.claim.copy, signal));
    return this.placement;
  }
}
