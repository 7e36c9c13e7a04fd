export * from './blobs.ts';
export * from './bus.ts';
export * from './envelopes.ts';
export * from './live-text.ts';
export * from './runner-client.ts';
export { RUNNER_BEAT_MS } from './runner-watch.ts';
export * from './session-feed.ts';
export * from './subjects.ts';
export * from './turn-queue.ts';
