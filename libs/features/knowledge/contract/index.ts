export * from './events.ts';
export * from './knowledge.ts';
export * from './values.ts';
