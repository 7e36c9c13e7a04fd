export * from './events.ts';
export * from './instructions.ts';
