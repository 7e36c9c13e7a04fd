import { readFile } from 'node:fs/promises';
import { Envelopes, subjects, TransitBlobs } from '@muster/bus';
import { anyRunnerRpc, type Examination, type RequestOf } from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { examine } from '@muster/tools';
import { Controller, Inject } from '@nestjs/common';

@Controller()
export class UploadsController {
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(TransitBlobs) private readonly blobs: TransitBlobs,
  ) {}

  /** One at a time, since each is held whole, and an image as its pixels too. */
  @Serve(subjects.anyRunner, anyRunnerRpc.examineUpload)
  examine({ blob, path }: RequestOf<typeof anyRunnerRpc.examineUpload>): Promise<Examination> {
    const examined = this.last.then(async () => examine(await readFile(this.blobs.pathOf(blob)), path));
    this.last = examined.catch(() => {});
    return examined;
  }
}
