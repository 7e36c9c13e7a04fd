import type { DraftOf, Prices, Usage } from '@muster/contracts';
import { costOf, NO_USAGE } from './cost.ts';

const ASSUMED_OUTPUT_TOKENS = 8192;
const encoder = new TextEncoder();

/** A token is about four bytes of UTF-8, which also gives Chinese its higher weight. */
export const estimateTokens = (text: string): number => Math.ceil(encoder.encode(text).length / 4);

/** What a call counts as until it settles, and for good if it never does: its input and a full answer. */
export const holdOf = (
  inputTokens: number,
  maxOutputTokens: number | undefined,
  prices: Prices | null,
): string | null =>
  costOf({ ...NO_USAGE, input: inputTokens, output: maxOutputTokens ?? ASSUMED_OUTPUT_TOKENS }, prices);

export interface Evidence {
  /** What the provider reported. */
  usage: Usage | null;
  /** The provider refused the request or never got it, so it did no work. */
  refused: boolean;
  inputTokens: number;
  output: string;
  reasoning: string;
}

export type Charge = Pick<DraftOf<'model.finished'>, 'costUsd' | 'estimated' | 'estimatedUsage'>;

/** The provider's own count where there is one; else an estimate that says so, since unknown is not zero. */
export function chargeFor(evidence: Evidence, prices: Prices | null): Charge {
  if (evidence.usage) return { costUsd: costOf(evidence.usage, prices), estimated: false };
  if (evidence.refused) return { costUsd: costOf(NO_USAGE, prices), estimated: false };
  const estimatedUsage: Usage = {
    ...NO_USAGE,
    input: evidence.inputTokens,
    output: estimateTokens(evidence.output),
    reasoning: estimateTokens(evidence.reasoning),
  };
  return { costUsd: costOf(estimatedUsage, prices), estimated: true, estimatedUsage };
}
