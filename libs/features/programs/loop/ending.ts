import type { EventDraft, Image, StoreChanges, ToolResult, ToolStatus } from '@muster/contracts';
import type { NestedCalls, StepCall, TurnContext } from '@muster/core';
import { endCall, resultTokensOf, toolFinished } from '@muster/core';
import { charsWithin, estimateTokens } from '@muster/metering';
import { OUTPUT_CUT } from '../rules/limits.ts';
import { hintsFor } from './hints.ts';
import type { ProgramPorts } from './ports.ts';
import { optionsOf, sourceCodeOf } from './state.ts';

const LISTED_CALLS = 16;
const MAX_IMAGES = 10;

export type End = { stored: StoreChanges } | { error: string; status?: 'cancelled' };

const TALLY: Record<ToolStatus, 'succeeded' | 'failed' | 'interrupted'> = {
  ok: 'succeeded',
  error: 'failed',
  denied: 'failed',
  cancelled: 'interrupted',
  unknown: 'interrupted',
};

/** What the model needs in order to go on without repeating anything. Names have 200 characters at most, so it stays small. */
function accountOf(calls: readonly StepCall[]): { lines: string[]; counts: Record<string, number> } {
  const counts = { succeeded: 0, failed: 0, interrupted: 0 };
  for (const { result } of calls) counts[TALLY[result?.status ?? 'cancelled']]++;
  if (!calls.length) return { lines: [], counts };
  const listed = calls
    .map(({ name, result }, index) => `${index + 1}. ${name.slice(0, 120)}: ${result?.status ?? 'not run'}`)
    .slice(-LISTED_CALLS);
  const heading = `Its calls: ${counts.succeeded} succeeded, ${counts.failed} failed, ${counts.interrupted} interrupted. What they did stands.`;
  return { lines: [heading + (calls.length > LISTED_CALLS ? ` The last ${LISTED_CALLS}:` : ''), ...listed], counts };
}

function imagesFrom(calls: readonly StepCall[]): Image[] {
  const images = calls.flatMap(({ result }) => (result?.status === 'ok' && result.images) || []);
  return [...new Map(images.map((image) => [image.ref, image])).values()];
}

/** What a person said is for the model, and a program must not swallow it. */
function fromPeople(calls: readonly StepCall[], alreadyShown: string): string[] {
  const lines = calls.flatMap(({ name, decided }) => {
    const isNews = decided?.note ? !alreadyShown.includes(decided.note) : decided?.decision === 'deny';
    if (!decided || !isNews) return [];
    const verb = decided.decision === 'deny' ? 'denied' : 'allowed';
    return `[A person ${verb} a call of ${name}${decided.note ? `, and said: ${decided.note}` : '.'}]`;
  });
  return [...new Set(lines)].slice(-LISTED_CALLS);
}

function aboutUnawaited(notRun: readonly StepCall[]): string[] {
  const names = [...new Set(notRun.map(({ name }) => name))].slice(0, 5).join(', ');
  const advice = 'An async function is awaited only by "await f()", and forEach awaits nothing.';
  return names
    ? [`[The program ended before ${notRun.length} of its calls ran (${names}): they were not awaited. ${advice}]`]
    : [];
}

/** The calls that never ran are cancelled, the store is kept if it succeeded, and the model gets what it printed. */
export async function endProgram(
  context: TurnContext,
  call: StepCall,
  { waits, calls }: NestedCalls,
  end: End,
  ports: ProgramPorts,
): Promise<EventDraft[]> {
  const { turn } = context;
  const printed = waits
    .map((wait) => wait.printed)
    .join('')
    .replace(/\n$/, '');
  const budget = Math.min(optionsOf(call).max_output_tokens, resultTokensOf(turn, call) ?? Number.POSITIVE_INFINITY);
  const shown =
    estimateTokens(printed) > budget
      ? await ports.saveOutput(call.id, printed, charsWithin(printed, budget))
      : { text: printed, ref: undefined };
  const account = accountOf(calls);
  const images = imagesFrom(calls);
  const notRun = calls.filter(({ result }) => !result);
  const told = [
    shown.text,
    ...(shown.text !== printed && printed.endsWith(OUTPUT_CUT) ? [OUTPUT_CUT] : []),
    ...(images.length > MAX_IMAGES ? [`[Only the last ${MAX_IMAGES} of ${images.length} images are shown.]`] : []),
    ...('error' in end
      ? [end.error, ...hintsFor(end.error, sourceCodeOf(call)), ...account.lines]
      : aboutUnawaited(notRun)),
  ].filter(Boolean);
  const lines = [...told, ...fromPeople(calls, told.join('\n'))];

  const result: ToolResult = {
    status: 'error' in end ? (end.status ?? 'error') : 'ok',
    text: lines.join('\n') || '[The program ended, and printed nothing.]',
    structuredContent: { ...account.counts, ...(shown.ref && { full_result_ref: shown.ref }) },
    ...(images.length > 0 && { images: images.slice(-MAX_IMAGES) }),
  };
  return [
    ...notRun.map((nested) =>
      toolFinished(turn.id, nested, { status: 'cancelled', text: 'Not run: the program had ended.' }),
    ),
    ...('stored' in end && end.stored.length
      ? [{ type: 'program.stored', turnId: turn.id, callId: call.id, changes: end.stored } as const]
      : []),
    ...(await endCall(context, call, result)),
  ];
}
