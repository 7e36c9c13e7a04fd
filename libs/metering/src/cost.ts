import type { Rates, Usage } from '@muster/contracts';
import { toUnits, toUsd } from './money.ts';
import { rateOf } from './rates.ts';

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 };

export const addUsage = (a: Usage, b: Usage): Usage => ({
  input: a.input + b.input,
  cacheRead: a.cacheRead + b.cacheRead,
  cacheWrite: a.cacheWrite + b.cacheWrite,
  output: a.output + b.output,
  reasoning: a.reasoning + b.reasoning,
});

/** The exact cost in US dollars, or null without rates. Reasoning is billed as output. */
export function costOf(usage: Usage, rates: Rates | null, cacheWrite1h = 0): string | null {
  if (!rates) return null;
  const keptAnHour = Math.min(cacheWrite1h, usage.cacheWrite);
  const perMillion =
    BigInt(usage.input) * toUnits(rates.input) +
    BigInt(usage.cacheRead) * toUnits(rateOf(rates, 'cacheRead')) +
    BigInt(usage.cacheWrite - keptAnHour) * toUnits(rateOf(rates, 'cacheWrite')) +
    BigInt(keptAnHour) * toUnits(rateOf(rates, 'cacheWrite1h')) +
    BigInt(usage.output + usage.reasoning) * toUnits(rates.output);
  return toUsd(perMillion / 1_000_000n);
}
