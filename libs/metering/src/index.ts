export * from './charge.ts';
export * from './cost.ts';
export { sumUsd } from './money.ts';
