export * from './calls.ts';
export * from './client.ts';
export * from './follow.ts';
export * from './pages.ts';
