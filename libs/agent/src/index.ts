export * from './billing.ts';
export { drive } from './drive.ts';
export type { Hook } from './hooks.ts';
export type * from './ports.ts';
export { Dispossessed, SessionLog } from './session-log.ts';
export type { ActiveTurn, LoadedImage, Message } from './state.ts';
