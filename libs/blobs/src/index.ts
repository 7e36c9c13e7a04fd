export * from './at-once.ts';
export * from './blob-store.ts';
export * from './bucket-store.ts';
export * from './files.ts';
export * from './folder-store.ts';
export * from './open-store.ts';
export * from './settings.ts';
