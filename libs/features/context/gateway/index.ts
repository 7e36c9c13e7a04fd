export { ContextModule } from './context.module.ts';
