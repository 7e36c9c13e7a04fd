import { type Inspection, RunnerClient, TransitBlobs } from '@muster/bus';
import { LIMITS, Refusal, type Routes, routes, runnerRpc, type Target, type WorkingCopy } from '@muster/contracts';
import { judge } from '@muster/policy';
import { Controller, Inject, StreamableFile } from '@nestjs/common';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { bodyWithin } from '../http/input.ts';

// Long enough for a runner that died to be found dead, and for the copy to move.
const FIND_RUNNER_MS = 20_000;
const TRANSFER_MS = 30_000;

@Controller()
export class FilesController {
  constructor(
    @Inject(RunnerClient) private readonly runners: RunnerClient,
    @Inject(TransitBlobs) private readonly blobs: TransitBlobs,
  ) {}

  @Handle(routes.getFile)
  async get({ view, params, reply }: Call<Routes['getFile']>): Promise<StreamableFile> {
    const { runner, copy, target } = await this.locate(view.copy, params.path);
    const content = await this.runners.askOnce(runner, runnerRpc.getFile, { copy, target }, TRANSFER_MS);
    const bytes = this.blobs.open(content).once('close', () => this.blobs.discard(content).catch(() => {}));
    reply.header('x-content-type-options', 'nosniff');
    return new StreamableFile(bytes, { type: 'application/octet-stream', disposition: 'attachment' });
  }

  @Handle(routes.putFile)
  async put({ view, params, request }: Call<Routes['putFile']>): Promise<undefined> {
    const content = await this.blobs.toContent(bodyWithin(request.raw, LIMITS.fileBytes));
    try {
      const { runner, copy, target } = await this.locate(view.copy, params.path);
      // The session's mode binds its model and not its people. The checks of the path bind everyone.
      const verdict = judge({ tier: 'write', targets: [target] }, 'auto');
      if (verdict.effect !== 'allow') throw new Refusal('forbidden', verdict.reason);
      await this.runners.askOnce(runner, runnerRpc.putFile, { copy, target, content }, TRANSFER_MS);
    } finally {
      await this.blobs.discard(content);
    }
  }

  private async locate(copy: WorkingCopy, path: string): Promise<Inspection & { target: Target }> {
    const signal = AbortSignal.timeout(FIND_RUNNER_MS);
    const inspection = await this.runners.inspect(copy, [path], signal).catch((error) => {
      if (!signal.aborted) throw error;
      throw new Refusal('unavailable', 'No tool-runner has the working copy ready. Try again shortly.');
    });
    const [target] = inspection.targets;
    if (!target || target.resolved === null)
      throw new Refusal('invalid_request', `path: ${path} is outside the workspace.`);
    return { ...inspection, target };
  }
}
