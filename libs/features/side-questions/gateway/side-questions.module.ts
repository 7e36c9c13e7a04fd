import { Envelopes } from '@muster/bus';
import { Db, Policies } from '@muster/db';
import { provide } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { SideQuestionsController } from './side-questions.controller.ts';
import { SideQuestionsService } from './side-questions.service.ts';

@Module({
  controllers: [SideQuestionsController],
  providers: [provide(SideQuestionsService, [Db, Policies, Envelopes])],
})
export class SideQuestionsModule {}
