export { readCall } from './admit.ts';
export * from './billing.ts';
export { drive } from './drive.ts';
export { byNameAlone, type Examiner, examine } from './examine.ts';
export { foldAll } from './fold.ts';
export type { Hook } from './hooks.ts';
export type * from './ports.ts';
export { Dispossessed, SessionLog } from './session-log.ts';
export type { ActiveTurn, LoadedImage, Message } from './state.ts';
