export * from './events.ts';
export * from './experiments.ts';
export * from './values.ts';
