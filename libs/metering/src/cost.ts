import type { Prices, Usage } from '@muster/contracts';
import { toUnits, toUsd } from './money.ts';

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 };

export const addUsage = (a: Usage, b: Usage): Usage => ({
  input: a.input + b.input,
  cacheRead: a.cacheRead + b.cacheRead,
  cacheWrite: a.cacheWrite + b.cacheWrite,
  output: a.output + b.output,
  reasoning: a.reasoning + b.reasoning,
});

/** The exact cost in US dollars, or null for a model without prices. Reasoning is billed as output. */
export function costOf(usage: Usage, prices: Prices | null): string | null {
  if (!prices) return null;
  const perMillion =
    BigInt(usage.input) * toUnits(prices.input) +
    BigInt(usage.cacheRead) * toUnits(prices.cacheRead ?? prices.input) +
    BigInt(usage.cacheWrite) * toUnits(prices.cacheWrite ?? prices.input) +
    BigInt(usage.output + usage.reasoning) * toUnits(prices.output);
  return toUsd(perMillion / 1_000_000n);
}
