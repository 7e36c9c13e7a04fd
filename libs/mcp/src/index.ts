export * from './connection.ts';
export * from './guarded-fetch.ts';
export * from './oauth.ts';
export * from './pipe-transport.ts';
export * from './remote.ts';
export { type Entry, remoteProblem } from './settings/entry.ts';
export * from './settings/read-settings.ts';
export * from './settings/variables.ts';
