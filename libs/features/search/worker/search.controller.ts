import { Envelopes, subjects } from '@muster/bus';
import type { RequestOf } from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { Controller, Inject } from '@nestjs/common';
import type { Meaning } from '../contract/embedding.ts';
import { embedRpc } from '../contract/embedding.ts';
import { Embedder } from './embedder.ts';

@Controller()
export class SearchController {
  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Embedder) private readonly embedder: Embedder,
  ) {}

  @Serve(subjects.anyWorker, embedRpc)
  async embed({ text, ...asker }: RequestOf<typeof embedRpc>): Promise<{ meaning: Meaning }> {
    return { meaning: await this.embedder.meaningOf([text], asker) };
  }
}
