export { withDbRetry } from './db-retry.ts';
export { accessTo } from './models/access.ts';
export { chooseModel } from './models/choose-model.ts';
export { callerOf } from './models/model-client.ts';
export {
  type Ask,
  askOnce,
  askSeveral,
  embedOnce,
  type LoneReply,
  type StandaloneTerms,
} from './models/standalone-call.ts';
export { SessionRunners } from './runners/session-runners.ts';
export { Draining, WorkerServices } from './services.ts';
export { fitting, replyOf, type StoreTool, type StoreToolContext, storeExecutor, storeTool } from './store-tools.ts';
export type { Line } from './telemetry/log-lines.ts';
export { TextFilters } from './text-filters.ts';
export { WorkerModule } from './worker.module.ts';
export type { ClaimedSession, SessionFeature, WorkerFeature } from './worker-feature.ts';
