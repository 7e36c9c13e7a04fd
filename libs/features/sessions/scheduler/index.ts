export { SessionsModule } from './sessions.module.ts';
