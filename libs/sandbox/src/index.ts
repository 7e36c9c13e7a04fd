export * from './account.ts';
export { type Place, WORKSPACE } from './bubblewrap.ts';
export * from './descriptors.ts';
export type { Exit, Watch } from './process.ts';
export * from './sandbox.ts';
