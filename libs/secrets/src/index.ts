export { FingerprintSearch } from './fingerprints.ts';
export { formsOf } from './forms.ts';
export * from './masked-stream.ts';
export * from './masker.ts';
export * from './placeholders.ts';
export * from './sealer.ts';
export * from './secret-files.ts';
export * from './urls.ts';
export { isCommon, suggestsSecret } from './values.ts';
