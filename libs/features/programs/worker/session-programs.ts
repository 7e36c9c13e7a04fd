import { hash, randomUUID } from 'node:crypto';
import type { RunnerClient } from '@muster/bus';
import { weakMemoize } from '@muster/contracts';
import { LeaseLostError } from '@muster/core';
import type { Claim } from '@muster/db';
import type { SessionRunners } from '@muster/worker-kit';
import type { Advance, Advanced, ProgramPorts } from '../loop/ports.ts';
import { type AdvanceReply, type AdvanceRequest, programsRpc } from '../rules/runner-rpc.ts';
import { type CatalogTool, failedWith } from '../rules/values.ts';

const idOf = weakMemoize((catalog: CatalogTool[]) => hash('sha256', JSON.stringify(catalog)));

/** One claimed session's programs. They run wherever its working copy is placed, and never open that. */
export class SessionPrograms implements ProgramPorts {
  private runner: string | undefined;

  constructor(
    private readonly client: RunnerClient,
    private readonly runners: SessionRunners,
    private readonly claim: Claim,
  ) {}

  /** Sends as little as it can: the whole log only if the isolate is gone, and the catalog only to a runner without it. */
  async advance(
    { callId, catalog, start, position, earlierInputs, input, remainingMs }: Advance,
    cancel: AbortSignal,
  ): Promise<Advanced> {
    const { sessionId, epoch, copy } = this.claim;
    let needs: Extract<AdvanceReply, { needs: string }>['needs'] | undefined = position ? undefined : 'replay';
    for (;;) {
      const request: AdvanceRequest = {
        requestId: randomUUID(),
        workspaceId: copy.workspaceId,
        sessionId,
        epoch,
        callId,
        remainingMs,
        catalog: { id: idOf(catalog), tools: needs === 'catalog' ? catalog : undefined },
        ...(needs ? { start, from: 0, inputs: [...earlierInputs(), input] } : { from: position, inputs: [input] }),
      };
      const found = await this.runners.locate(cancel);
      if (typeof found === 'string') this.runner = found;
      const answer = await this.runners.ask(programsRpc.advanceProgram, () => request, cancel);
      if ('problem' in answer) return { output: failedWith(`Error: ${answer.problem}`) };
      if ('isFenced' in answer.reply) throw new LeaseLostError();
      this.runner = answer.runner;
      if ('needs' in answer.reply) {
        ({ needs } = answer.reply);
        continue;
      }
      const { outputs } = answer.reply;
      const output = outputs[request.inputs.length - 1];
      // A program can decode a secret that got past the mask in another form.
      const shown = output && {
        ...output,
        ...(await this.runners.masker()).maskAll({ printed: output.printed, end: output.end }),
      };
      return { replayed: needs && outputs.slice(0, position), output: shown };
    }
  }

  free(): void {
    const { sessionId, epoch } = this.claim;
    if (this.runner) this.client.notify(this.runner, programsRpc.freeProgram, { sessionId, epoch });
  }

  saveOutput: ProgramPorts['saveOutput'] = (...args) => this.runners.saveOutput(...args);
}
