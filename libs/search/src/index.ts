export * from './chunks.ts';
export * from './ranking.ts';
export * from './terms.ts';
