import { Module } from '@nestjs/common';
import { SideQuestionsController } from './side-questions.controller.ts';

@Module({ controllers: [SideQuestionsController] })
export class SideQuestionsModule {}
