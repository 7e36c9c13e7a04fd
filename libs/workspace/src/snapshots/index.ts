export { BlobReader } from './blob-reader.ts';
export type { SnapshotLimits } from './budget.ts';
export { readJson, unlessDiskFull, writeJson } from './json-file.ts';
export { writeListing } from './listing.ts';
export { NOT_KEPT, restoreAll, restoreMissing } from './restore.ts';
export { fieldsOf, linesOf, streamOutput } from './run-program.ts';
export { Scanner, type ScanState, stateOf } from './scanner.ts';
export { SnapshotStore } from './store.ts';
export * from './versions.ts';
