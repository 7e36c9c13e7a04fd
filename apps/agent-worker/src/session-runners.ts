import { Dispossessed, type Runners, type StartedCall } from '@muster/agent';
import type { RunnerClient } from '@muster/bus';
import { type Placement, Refusal, type RunRequest, runnerRpc, type Target, type ToolResult } from '@muster/contracts';
import type { Claim } from '@muster/store';
import { persist } from './persist.ts';

/** The runners as one claimed session uses them. */
export class SessionRunners implements Runners {
  private placement: Placement | undefined;
  /** The runner of each call whose result has come and is not yet stored. */
  private readonly unconfirmed = new Map<string, string>();

  constructor(
    private readonly client: RunnerClient,
    private readonly claim: Claim,
    private readonly halt: AbortSignal,
  ) {}

  async locate(cancel: AbortSignal): Promise<string> {
    return (await this.place(AbortSignal.any([cancel, this.halt]))).runner;
  }

  async inspect(
    paths: string[],
    cancel: AbortSignal,
  ): Promise<{ runner: string; targets: Target[] } | { problem: string }> {
    const signal = AbortSignal.any([cancel, this.halt]);
    try {
      const { runner, copy, targets } = await persist(signal, () =>
        this.client.inspect(this.claim.copy, paths, signal),
      );
      this.placement = { runner, generation: copy.generation };
      return { runner, targets };
    } catch (error) {
      if (error instanceof Refusal) return { problem: error.message };
      throw error;
    }
  }

  async run(call: StartedCall, cancel: AbortSignal): Promise<ToolResult | 'lost'> {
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
        return reply.result;
      }
    } catch (error) {
      if (error instanceof Refusal) return { status: 'unknown', text: `The outcome is unknown. ${error.message}` };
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

  private async find(): Promise<Placement | undefined> {
    this.placement = await persist(this.halt, () => this.client.placements.find(this.claim.copy.id));
    return this.placement;
  }

  private async place(signal: AbortSignal): Promise<Placement> {
    this.placement ??= await persist(signal, () => this.client.place(this.claim.copy.id, signal));
    return this.placement;
  }
}
