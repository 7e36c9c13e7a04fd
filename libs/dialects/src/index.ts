export * from './bad-answer.ts';
export { Base64 } from './base64.ts';
export type * from './dialect.ts';
export { type Fields, isFields, tryJson, wellFormedJson } from './json.ts';
export type * from './profile.ts';
export type * from './prompt.ts';
export * from './registry.ts';
export type * from './reply.ts';
