export * from './events.ts';
export * from './memories.ts';
export * from './values.ts';
