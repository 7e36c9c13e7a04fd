export * from './charge.ts';
export * from './cost.ts';
export { sumUsd } from './money.ts';
export { peakFactor, ratesFor, type Tariff } from './rates.ts';
