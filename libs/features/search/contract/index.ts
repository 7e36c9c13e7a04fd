export * from './embedding.ts';
export * from './search.ts';
