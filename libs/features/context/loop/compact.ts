import type { CompactionCause, DraftOf, TurnError } from '@muster/contracts';
import type { Message, Plan, TurnContext } from '@muster/core';
import { sum, turnFailed } from '@muster/core';
import type { Rewrite } from './compactor.ts';
import { Compactor } from './compactor.ts';
import type { Gauge } from './gauge.ts';
import type { ContextPorts } from './ports.ts';
import { tokensOf } from './showing.ts';
import { compaction } from './state.ts';
import { planSummary } from './summarise.ts';
import { compacted, isLongResult, savedPathOf, trimmed } from './trim.ts';

const SUMMARY_TRIES = 2;
const NO_SUMMARY: TurnError = {
  code: 'provider_rejected',
  detail: 'Twice the summary was refused, unfinished or no shorter, so the conversation is as it was.',
};
/** Of the budget. While a request still fits, a smaller gain is not worth the provider's cache. */
const WORTHWHILE = 0.05;

/** The next move towards a shorter history, or undefined if the step should go ahead with this one. */
export async function planCompaction(
  context: TurnContext,
  gauge: Gauge,
  ports: ContextPorts,
): Promise<Plan | undefined> {
  const { state, turn, features } = context;
  const { wanted, summary, isCompacted } = compaction.of(turn);
  if (!wanted && !summary && (!gauge.isFull || isCompacted)) return undefined;
  const cause = wanted?.cause ?? 'limit';
  const compactor = new Compactor(state, gauge, cause, features);
  const by = (rewrite: Rewrite): Promise<Plan | undefined> => planRewrite(context, gauge, { cause, ...rewrite });

  if (wanted?.cause === 'model') return by(compactor.notes(wanted.text));
  if (!summary && !compactor.needsSummary) return by(compactor.structure());
  if (summary?.isLast) return by(compactor.summary(summary.upTo, summary.text));
  // Whoever asks for a compaction by hand is not short of room, and would rather lose nothing.
  if (summary && summary.failures >= SUMMARY_TRIES)
    return by(cause === 'person' ? compactor.structure() : compactor.dropping());
  const upTo = summary?.upTo ?? compactor.recentFrom;
  return planSummary(context, { upTo, mostTokens: compactor.mostSummaryTokens(upTo), gauge }, ports);
}

async function planRewrite(
  { world, turn, state: { history } }: TurnContext,
  { use, scale, sight }: Gauge,
  rewrite: Rewrite & { cause: CompactionCause },
): Promise<Plan | undefined> {
  const { cause, trimmedUpTo, removed } = rewrite;
  const { summary } = compaction.of(turn);
  const sizeOf = (messages: readonly Message[]): number => sum(messages.map((message) => tokensOf(message, sight)));
  const tokensSaved = Math.max(Math.round((sizeOf(history) - sizeOf(compacted(history, rewrite))) * scale), 0);
  const budget = use.budget ?? 0;
  if (cause === 'limit' && !summary && tokensSaved <= (use.tokens > budget ? 0 : budget * WORTHWHILE)) return undefined;

  const older = history.slice(removed?.upTo ?? 0, trimmedUpTo);
  const files = older.filter(isLongResult).map((result) => ({ path: savedPathOf(result), text: result.text }));
  const isSaved = await world.archive.save(files);
  const shortened = older.filter((message) => sizeOf([trimmed(message)]) < sizeOf([message])).length;
  if (cause === 'person' && summary && !removed && !shortened) return { events: [turnFailed(turn.id, NO_SUMMARY)] };
  const gone = removed ? removed.upTo - removed.kept.length : 0;
  const event: DraftOf<'context.compacted'> = {
    type: 'context.compacted',
    turnId: turn.id,
    ...rewrite,
    ...(!removed && !shortened && { trimmedUpTo: 0 }),
    ...(!isSaved && { isUnsaved: true }),
    tokens: Math.max(use.tokens - tokensSaved, 0),
    messagesCompacted: shortened + (removed?.by === 'dropping' ? 0 : gone),
    messagesDropped: removed?.by === 'dropping' ? gone : 0,
    tokensSaved,
    filesSaved: isSaved ? files.length : 0,
  };
  return { events: [event] };
}
