import { Envelopes, subjects } from '@muster/bus';
import type { RequestOf } from '@muster/contracts';
import { Serve } from '@muster/service-kit';
import { TextFilters, WorkerServices } from '@muster/worker-kit';
import { Controller, Inject } from '@nestjs/common';
import { type SideAnswer, sideQuestionRpc } from '../contract/index.ts';
import { answerSideQuestion } from './answer.ts';

@Controller()
export class SideQuestionsController {
  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(WorkerServices) private readonly services: WorkerServices,
    @Inject(TextFilters) private readonly filters: TextFilters,
  ) {}

  @Serve(subjects.anyWorker, sideQuestionRpc)
  answer(question: RequestOf<typeof sideQuestionRpc>): Promise<SideAnswer> {
    return answerSideQuestion(this.services, this.filters, question);
  }
}
