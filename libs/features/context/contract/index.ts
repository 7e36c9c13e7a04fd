export * from './compaction.ts';
export * from './events.ts';
export * from './instructions.ts';
