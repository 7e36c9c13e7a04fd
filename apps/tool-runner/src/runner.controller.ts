import { Envelopes, subjects, TransitBlobs } from '@muster/bus';
import {
  anyRunnerRpc,
  type CallRef,
  type Content,
  LIMITS,
  Refusal,
  type ReplyOf,
  type RequestOf,
  type Rpc,
  type RunReply,
  type RunRequest,
  runnerRpc,
  type Source,
  type Target,
} from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { Controller, Inject } from '@nestjs/common';
import { Calls } from './calls.ts';
import { Copies } from './copies.ts';
import { hold } from './hold.ts';
import { INCARNATION } from './incarnation.ts';
import { Retirements } from './retirements.ts';

const thisRunner = (rpc: Rpc): string => subjects.runner(INCARNATION, rpc);

@Controller()
export class RunnerController {
  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Calls) private readonly calls: Calls,
    @Inject(Copies) private readonly copies: Copies,
    @Inject(TransitBlobs) private readonly blobs: TransitBlobs,
    @Inject(Retirements) private readonly retirements: Retirements,
  ) {}

  @Serve(subjects.anyRunner, anyRunnerRpc.hello)
  async hello({ askAbout }: RequestOf<typeof anyRunnerRpc.hello>): Promise<ReplyOf<typeof anyRunnerRpc.hello>> {
    return { runner: INCARNATION, hasRetired: askAbout !== undefined && (await this.retirements.has(askAbout)) };
  }

  @Serve(subjects.anyRunner, anyRunnerRpc.checkSource)
  checkSource(request: RequestOf<typeof anyRunnerRpc.checkSource>): Promise<Source> {
    return this.copies.checkSource(request);
  }

  @Serve(thisRunner, runnerRpc.inspect)
  async inspect({ copy, paths }: RequestOf<typeof runnerRpc.inspect>): Promise<Target[] | null> {
    const opened = await hold(this.copies.open(copy)).catch((error) => {
      this.copies.forget(copy);
      throw error;
    });
    return opened && Promise.all(paths.map((path) => opened.files.inspect(path)));
  }

  @Serve(thisRunner, runnerRpc.run)
  run(request: RunRequest): Promise<RunReply> {
    return this.calls.runOrAttach(request);
  }

  @Serve(thisRunner, runnerRpc.confirm)
  async confirm(call: CallRef): Promise<Record<string, never>> {
    this.calls.confirm(call);
    return {};
  }

  @Serve(thisRunner, runnerRpc.getFile)
  async getFile({ copy, target }: RequestOf<typeof runnerRpc.getFile>): Promise<Content> {
    const file = await (await this.copies.open(copy)).files.open(target);
    await using handle = file.handle;
    if (file.size > LIMITS.fileBytes)
      throw new Refusal('too_large', `${target.path} has more than ${LIMITS.fileBytes} bytes.`);
    // A command may still be adding to it.
    return await this.blobs.toContent(handle.createReadStream({ end: Math.max(file.size - 1, 0) }));
  }

  @Serve(thisRunner, runnerRpc.putFile)
  async putFile({ copy, target, content }: RequestOf<typeof runnerRpc.putFile>): Promise<Record<string, never>> {
    const { files } = await this.copies.open(copy);
    await this.copies.checkBeforeChange(copy, files, [target]);
    await files.exclusively(() => files.write(target, this.blobs.open(content)));
    return {};
  }

  /** This runner has been recorded as dead, and its copies are elsewhere. */
  @Serve(thisRunner, runnerRpc.retire)
  async retire(): Promise<Record<string, never>> {
    process.kill(process.pid, 'SIGTERM');
    return {};
  }
}
