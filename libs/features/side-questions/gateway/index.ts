export { SideQuestionsModule } from './side-questions.module.ts';
