export * from './environments.ts';
export * from './events.ts';
export * from './values.ts';
