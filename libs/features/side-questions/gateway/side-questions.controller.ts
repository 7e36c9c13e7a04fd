import { type Call, Handle } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { type SideAnswer, sideQuestionRoutes } from '../contract/index.ts';
import { SideQuestionsService } from './side-questions.service.ts';

@Controller()
export class SideQuestionsController {
  constructor(@Inject(SideQuestionsService) private readonly questions: SideQuestionsService) {}

  @Handle(sideQuestionRoutes.askSideQuestion)
  ask(call: Call<typeof sideQuestionRoutes.askSideQuestion>): Promise<SideAnswer> {
    return this.questions.ask(call);
  }
}
