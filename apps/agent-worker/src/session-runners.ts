import { Dispossessed, type Inspected, type Problem, type Runners, type StartedCall } from '@muster/agent';
import type { Answered, RunnerClient } from '@muster/bus';
import {
  type ChangeSummary,
  type Instructions,
  type Outcome,
  type PlacedCopy,
  type Placement,
  Refusal,
  type Rpc,
  type RunRequest,
  runnerRpc,
  type ToolCall,
  type WorkingCopy,
} from '@muster/contracts';
import { type Claim, type Sealer, unsealed } from '@muster/store';
import type { z } from 'zod';
import { persist } from './persist.ts';

// Long enough for a dead runner to be replaced. A turn must end even if none comes.
const CLOSE_MS = 60_000;

/** The runners as one claimed session uses them. */
export class SessionRunners implements Runners {
  private placement: Placement | undefined;
  private isBlank: boolean;
  /** The runner of each call whose result has come and is not yet stored. */
  private readonly unconfirmed = new Map<string, string>();

  constructor(
    private readonly client: RunnerClient,
    private readonly claim: Claim,
    private readonly sealer: Sealer,
    private readonly halt: AbortSignal,
  ) {
    this.isBlank = claim.isBlank;
  }

  async locate(cancel: AbortSignal): Promise<string> {
    return (await this.place(AbortSignal.any([cancel, this.halt]))).runner;
  }

  async inspect(paths: string[], cancel: AbortSignal): Promise<Inspected> {
    const answer = await this.ask(runnerRpc.inspect, (copy) => ({ copy, paths }), cancel);
    return 'problem' in answer ? answer : { runner: answer.runner, targets: answer.reply };
  }

  async findTargets(
    { id: callId, name, arguments: args }: ToolCall,
    turnId: string,
    cancel: AbortSignal,
  ): Promise<Inspected> {
    const { sessionId } = this.claim;
    const answer = await this.ask(
      runnerRpc.findTargets,
      (copy) => ({ copy, sessionId, turnId, callId, name, arguments: args }),
      cancel,
    );
    return 'problem' in answer ? answer : { runner: answer.runner, targets: answer.reply };
  }

  /** This is the first request of a turn, so it is the one that may have to clone. Plain chat needs no runner at all. */
  async rootInstructions(cancel: AbortSignal): Promise<Instructions[] | Problem> {
    const { isBlank } = this;
    this.isBlank = false;
    if (isBlank) return [];
    const withCredential = (): WorkingCopy => unsealed(this.claim, this.sealer);
    const answer = await this.ask(runnerRpc.rootInstructions, (copy) => ({ copy }), cancel, withCredential);
    return 'problem' in answer ? { problem: `The working copy could not be opened. ${answer.problem}` } : answer.reply;
  }

  async closeTurn(turnId: string): Promise<ChangeSummary> {
    const { sessionId } = this.claim;
    const late = AbortSignal.timeout(CLOSE_MS);
    const answer = await this.ask(runnerRpc.closeTurn, (copy) => ({ copy, sessionId, turnId }), late).catch((error) => {
      if (!late.aborted) throw error;
      return { problem: 'No tool-runner answered.' };
    });
    if (!('problem' in answer)) return answer.reply;
    return {
      files: [],
      fileCount: 0,
      linesAdded: 0,
      linesRemoved: 0,
      incomplete: `The changes could not be listed when the turn ended. ${answer.problem}`,
    };
  }

  async run(call: StartedCall, cancel: AbortSignal): Promise<Outcome | 'lost'> {
    const { sessionId, epoch, copy } = this.claim;
    const { runner, turnId, id: callId, name } = call;
    // A copy leaves a runner only when that is recorded as dead.
    const placement = this.placement?.runner === runner ? this.placement : await this.find();
    if (placement?.runner !== runner) return 'lost';
    const request: Omit<RunRequest, 'cancel'> = {
      ...{ sessionId, epoch, runner, turnId, callId, name },
      copy: { ...copy, generation: placement.generation },
      arguments: call.arguments,
      targets: [...call.targets],
    };

    // The request under way is held by the runner, so a cancel goes beside it and ends it.
    const sendCancel = (): void => this.client.tell(runner, runnerRpc.run, { ...request, cancel: true });
    cancel.addEventListener('abort', sendCancel);
    try {
      for (;;) {
        const current = (): RunRequest => ({ ...request, cancel: cancel.aborted });
        const reply = await persist(this.halt, () => this.client.ask(runner, runnerRpc.run, current, this.halt));
        if (reply === 'dead') {
          this.placement = undefined;
          return 'lost';
        }
        if (reply.kind === 'fenced') throw new Dispossessed();
        if (reply.kind === 'running') continue;
        this.unconfirmed.set(callId, runner);
        return reply;
      }
    } catch (error) {
      if (error instanceof Refusal)
        return { result: { status: 'unknown', text: `The outcome is unknown. ${error.message}` } };
      throw error;
    } finally {
      cancel.removeEventListener('abort', sendCancel);
    }
  }

  /** Lets the runner forget a result that is now stored. */
  confirm(callId: string): void {
    const runner = this.unconfirmed.get(callId);
    if (!runner) return;
    this.unconfirmed.delete(callId);
    this.client.tell(runner, runnerRpc.confirm, {
      sessionId: this.claim.sessionId,
      epoch: this.claim.epoch,
      runner,
      callId,
    });
  }

  private async ask<Request extends z.ZodType, Reply extends z.ZodType>(
    rpc: Rpc<Request, Reply>,
    request: (copy: PlacedCopy) => z.output<Request>,
    cancel: AbortSignal,
    copy = (): WorkingCopy => this.claim.copy,
  ): Promise<Answered<NonNullable<z.output<Reply>>> | Problem> {
    const signal = AbortSignal.any([cancel, this.halt]);
    try {
      const answer = await persist(signal, () => this.client.askAbout(copy(), rpc, request, signal));
      this.placement = { runner: answer.runner, generation: answer.copy.generation };
      return answer;
    } catch (error) {
      if (error instanceof Refusal) return { problem: error.message };
      throw error;
    }
  }

  private async find(): Promise<Placement | undefined> {
    this.placement = await persist(this.halt, () => this.client.placements.find(this.claim.copy.id));
    return this.placement;
  }

  private async place(signal: AbortSignal): Promise<Placement> {
    this.placement ??= await persist(signal, () => this.client.place(this.claim.copy.id, signal));
    return this.placement;
  }
}
