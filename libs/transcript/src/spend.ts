import { type ChildEnd, type DraftOf, isBilled, type Usage } from '@muster/api';

/** What one request to a provider used. */
export interface Charge {
  usage: Usage;
  /** Null if the model has no prices. */
  costUsd: string | null;
  estimated: boolean;
}

export interface TokenCounts {
  /** Includes the cached tokens. */
  input: number;
  cached: number;
  /** Includes reasoning. */
  output: number;
}

/** What a turn has used so far. */
export interface Spend extends TokenCounts {
  /** For display only: the ledger has the exact sum. */
  usd: number;
  pricedCalls: number;
  unpricedCalls: number;
  estimated: boolean;
  /** Turns of child sessions. Their cost is counted here, and their tokens are not. */
  agentRuns: number;
}

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 };

export const NO_SPEND: Spend = {
  input: 0,
  cached: 0,
  output: 0,
  usd: 0,
  pricedCalls: 0,
  unpricedCalls: 0,
  estimated: false,
  agentRuns: 0,
};

export const tokenCounts = ({ input, cacheRead, cacheWrite, output, reasoning }: Usage): TokenCounts => ({
  input: input + cacheRead + cacheWrite,
  cached: cacheRead,
  output: output + reasoning,
});

/** An outside agent answers in segments, and only the last of them is charged. */
export const chargeOf = (call: DraftOf<'model.finished'>): Charge | undefined =>
  isBilled(call)
    ? { usage: call.estimatedUsage ?? call.usage ?? NO_USAGE, costUsd: call.costUsd, estimated: call.estimated }
    : undefined;

const withCost = (spend: Spend, costUsd: string | null): Spend => ({
  ...spend,
  usd: spend.usd + Number(costUsd ?? 0),
  pricedCalls: spend.pricedCalls + Number(costUsd !== null),
  unpricedCalls: spend.unpricedCalls + Number(costUsd === null),
});

export function withCharge(spend: Spend, { usage, costUsd, estimated }: Charge): Spend {
  const { input, cached, output } = tokenCounts(usage);
  return {
    ...withCost(spend, costUsd),
    input: spend.input + input,
    cached: spend.cached + cached,
    output: spend.output + output,
    estimated: spend.estimated || estimated,
  };
}

export const withChild = (spend: Spend, { costUsd }: Pick<ChildEnd, 'costUsd'>): Spend => ({
  ...withCost(spend, costUsd),
  agentRuns: spend.agentRuns + 1,
});

/** Rounded for the eye: to cents, or to two digits where it is less. The ledger has the exact amounts. */
export function dollars(usd: number | string): string {
  const digits =
    Number(usd) > 0 && Number(usd) < 0.1
      ? { maximumSignificantDigits: 2 }
      : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return `$${Number(usd).toLocaleString('en', digits)}`;
}
