export * from './outside.ts';
export * from './presets.ts';
export * from './values.ts';
