export * from './addresses.ts';
export * from './gate.ts';
export * from './rights.ts';
