import type { ChangeSummary, DraftOf, LoggedEvent, Usage } from '@muster/contracts';
import { addUsage, NO_USAGE, sumUsd } from '@muster/metering';
import { grouped, plain } from '../terminal.ts';

export interface Summary
  extends Pick<DraftOf<'turn.finished'>, 'turnId' | 'status' | 'changes' | 'instructions' | 'context'> {
  type: 'summary';
  sessionId: string;
  text: string;
  error: DraftOf<'turn.finished'>['error'] | null;
  calls: number;
  usage: Usage;
  /** Null if any call was unpriced. */
  costUsd: string | null;
  estimated: boolean;
}

export function summarise(sessionId: string, events: readonly LoggedEvent[], end: DraftOf<'turn.finished'>): Summary {
  const calls = events.filter((event) => event.type === 'model.finished');
  const costs = calls.flatMap((call) => call.costUsd ?? []);
  return {
    type: 'summary',
    sessionId,
    turnId: end.turnId,
    status: end.status,
    changes: end.changes,
    instructions: end.instructions,
    context: end.context,
    text:
      calls.findLast((call) => call.summary === undefined && call.finish !== 'error' && call.finish !== 'unknown')
        ?.text ?? '',
    error: end.error ?? null,
    calls: calls.length,
    usage: calls.reduce((sum, call) => addUsage(sum, call.estimatedUsage ?? call.usage ?? NO_USAGE), NO_USAGE),
    costUsd: costs.length === calls.length ? sumUsd(costs) : null,
    estimated: calls.some((call) => call.estimated),
  };
}

export function describeSpend({ usage, costUsd, estimated }: Summary): string {
  const input = grouped(usage.input + usage.cacheRead + usage.cacheWrite);
  const cached = usage.cacheRead ? ` (${grouped(usage.cacheRead)} cached)` : '';
  const cost = costUsd === null ? 'cost unknown: the model has no prices' : `cost $${costUsd}`;
  return `${input} tokens in${cached}, ${grouped(usage.output + usage.reasoning)} out · ${cost}${estimated ? ' · partly estimated' : ''}`;
}

export function describeChanges(
  { files, fileCount, linesAdded, linesRemoved, incomplete }: ChangeSummary,
  maxFiles: number,
): string[] {
  const lines = files.slice(0, maxFiles).map((file) => {
    const size = file.listedOnly ?? `+${file.linesAdded} -${file.linesRemoved}`;
    return `  ${file.status.padEnd(8)} ${plain(file.path)} (${size}${file.shared ? ', maybe also by someone else' : ''})`;
  });
  return [
    `${fileCount} file${fileCount === 1 ? '' : 's'} changed, +${linesAdded} -${linesRemoved}`,
    ...lines,
    ...(fileCount > lines.length ? [`  and ${fileCount - lines.length} more`] : []),
    ...(incomplete ? [plain(incomplete)] : []),
  ];
}

export function describeCompaction(compaction: DraftOf<'context.compacted'>): string {
  const { removed, messagesCompacted, messagesDropped, tokensSaved, tokens } = compaction;
  if (!messagesCompacted && !messagesDropped) return 'There was nothing to compact.';
  const how = { summary: 'summarised', notes: "replaced by the model's notes", dropping: 'shortened' };
  const parts = [
    messagesCompacted && `${messagesCompacted} ${removed ? how[removed.by] : 'shortened'}`,
    messagesDropped && `${messagesDropped} dropped`,
  ].filter(Boolean);
  return `Compacted from ${grouped(tokens + tokensSaved)} to ${grouped(tokens)} tokens. Messages: ${parts.join(', ')}.`;
}
