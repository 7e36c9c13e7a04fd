import type { SessionCost } from '@muster/api';
import { NO_SPEND, type Snapshot } from '@muster/transcript';
import { describeChecklist } from '../exec/words.ts';
import { styled } from '../terminal.ts';
import { describeCost } from './draw-row.ts';
import type { Outbox } from './outbox.ts';
import { cleanLine, dim, elapsed, hang, joinFacts, shortCount } from './text.ts';
import { accent } from './theme.ts';

export const SPINNER_MS = 120;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const PLAN_LINES = 6;
const QUEUED_LINES = 5;

/** The plan around the step that is under way. */
export function drawPlan({ checklist, turn }: Snapshot): string[] {
  const next = checklist.findIndex(({ status }) => status !== 'completed');
  if (!turn || next < 0) return [];
  const from = Math.max(Math.min(next - 1, checklist.length - PLAN_LINES), 0);
  const lines = describeChecklist(checklist.slice(from, from + PLAN_LINES));
  const later = checklist.length - from - lines.length;
  return hang('  ', [...lines, ...(later ? [dim(`… ${later} more`)] : [])]);
}

export function drawQueue(snapshot: Snapshot | undefined, { waiting, isRetrying }: Outbox): string[] {
  const line = (state: string, text: string): string => dim(`  ${state}: ${cleanLine(text.slice(0, 500))}`);
  const lines = [
    ...(snapshot?.queued ?? []).map(({ text, heldUntil }) =>
      line(heldUntil && !snapshot?.turn ? 'Waits for /retry or Esc' : 'Queued', text),
    ),
    ...waiting.map(({ text }) => line(isRetrying ? 'Not sent yet' : 'Sending', text)),
  ];
  return lines.length > QUEUED_LINES
    ? [dim(`  … ${lines.length - QUEUED_LINES} more`), ...lines.slice(-QUEUED_LINES)]
    : lines;
}

export function drawActivity({ turn, rows }: Snapshot, isTyping: boolean): string[] {
  if (!turn || turn.isWaiting) return [];
  const last = rows.at(-1);
  const isThinking = last?.kind === 'answer' && !last.end && last.reasoning && !last.text;
  const doing = turn.isStopping ? 'Stopping' : turn.isSummarising ? 'Compacting' : isThinking ? 'Thinking' : 'Working';
  const frame = SPINNER[Math.floor(Date.now() / SPINNER_MS) % SPINNER.length];
  const facts = [
    elapsed(Date.now() - Date.parse(turn.startedAt)),
    isTyping && 'Enter queues · Ctrl-S steers',
    'Esc stops',
  ];
  return [`${accent(`${frame} ${doing}`)} ${dim(joinFacts(facts))}`];
}

function costOf({ rows, turn }: Snapshot, earlier: SessionCost | undefined): string | undefined {
  const total = { ...(turn?.spend ?? NO_SPEND) };
  const ended = rows.flatMap((row) => (row.kind === 'footer' && row.ran?.spend) || []);
  for (const spend of [...ended, ...(earlier ? [{ ...earlier, usd: Number(earlier.costUsd) }] : [])]) {
    total.usd += spend.usd;
    total.pricedCalls += spend.pricedCalls;
    total.unpricedCalls += spend.unpricedCalls;
    total.estimated ||= spend.estimated;
  }
  return describeCost(total);
}

function contextOf({ window }: Snapshot): string | undefined {
  if (!window) return undefined;
  return `context ${window.budget ? `${Math.round((100 * window.tokens) / window.budget)}%` : shortCount(window.tokens)}`;
}

/** What matters most comes first, since a narrow terminal cuts the end. */
export function drawStatus(
  settings: { mode?: string; model?: string | null },
  snapshot: Snapshot | undefined,
  earlierCost: SessionCost | undefined,
): string {
  const { mode, model } = settings;
  const facts = [
    mode && `mode ${mode}`,
    snapshot && costOf(snapshot, earlierCost),
    snapshot && contextOf(snapshot),
    model && cleanLine(model),
  ];
  return dim(` ${joinFacts([...facts, '/help'])}`);
}

export const drawOffline = (url: string): string =>
  styled('yellow', `Cannot reach ${url}. Trying again; nothing that you type is lost.`);
