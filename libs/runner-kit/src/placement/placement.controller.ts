import { Envelopes, subjects } from '@muster/bus';
import {
  anyRunnerRpc,
  type ReplyOf,
  type RequestOf,
  runnerRpc,
  type Source,
  type SourceAccess,
} from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { Controller, Inject } from '@nestjs/common';
import { Copies } from '../copies/copies.ts';
import { exists } from '../folders.ts';
import { thisRunner } from '../incarnation.ts';
import { Retirements } from '../retirements.ts';
import { Load } from './load.ts';
import { requireSameStore } from './same-store.ts';

/** What is asked of a runner before it has a copy. */
@Controller()
export class PlacementController {
  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Copies) private readonly copies: Copies,
    @Inject(Load) private readonly load: Load,
    @Inject(Retirements) private readonly retirements: Retirements,
  ) {}

  @Serve(subjects.anyRunner, anyRunnerRpc.hello)
  async hello({ askAbout }: RequestOf<typeof anyRunnerRpc.hello>): Promise<ReplyOf<typeof anyRunnerRpc.hello>> {
    const hasRetired = askAbout !== undefined && (await this.retirements.has(askAbout));
    return { ...this.load.state, hasRetired };
  }

  @Serve(subjects.anyRunner, anyRunnerRpc.checkSource)
  checkSource(request: SourceAccess): Promise<Source> {
    return this.copies.checkSource(request);
  }

  @Serve(thisRunner, runnerRpc.checkFolder)
  checkFolder(request: SourceAccess): Promise<Source> {
    return this.copies.checkSource(request);
  }

  @Serve(thisRunner, runnerRpc.take)
  async take({ copy, mostCopies, bucket }: RequestOf<typeof runnerRpc.take>): Promise<ReplyOf<typeof runnerRpc.take>> {
    const { load } = this;
    requireSameStore(this.copies.services.blobs, bucket);
    if (copy.source.kind === 'folder' && !(await exists(copy.source.path)))
      return { answer: 'no_folder', state: load.state };
    const { state } = load;
    if (state.status !== 'serving' || state.copies > (mostCopies ?? state.copies)) return { answer: 'busy', state };
    load.expect(copy);
    return { answer: 'taken', state: load.state };
  }
}
