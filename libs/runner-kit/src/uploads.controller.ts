import { Envelopes, subjects } from '@muster/bus';
import { anyRunnerRpc, type Examination, type RequestOf } from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { examine } from '@muster/tools';
import { Controller, Inject } from '@nestjs/common';
import { Uploads } from './uploads.ts';

@Controller()
export class UploadsController {
  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Uploads) private readonly uploads: Uploads,
  ) {}

  @Serve(subjects.anyRunner, anyRunnerRpc.examineUpload)
  examine({ blob, ...upload }: RequestOf<typeof anyRunnerRpc.examineUpload>): Promise<Examination> {
    return this.uploads.read(blob, (files, target) => examine(files, target, upload));
  }
}
