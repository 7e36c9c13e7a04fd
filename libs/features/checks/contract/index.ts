export * from './check-call.ts';
export * from './events.ts';
