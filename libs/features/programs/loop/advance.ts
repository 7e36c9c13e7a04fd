import type { DraftOf, EventDraft, ToolSpec } from '@muster/contracts';
import { fromResult, nestedId, weakMemoize } from '@muster/contracts';
import type { ActiveTurn, NestedCalls, StepCall, TurnContext } from '@muster/core';
import { repairCall, toolsOfTurn, undelivered, withWait } from '@muster/core';
import { PROGRAM_LIMITS, TIMED_OUT } from '../rules/limits.ts';
import type { ProgramInput, ProgramOutput } from '../rules/values.ts';
import { catalogOf } from './catalog.ts';
import type { End } from './ending.ts';
import { endProgram } from './ending.ts';
import type { ProgramPorts } from './ports.ts';
import { optionsOf, programStore, sourceCodeOf } from './state.ts';

type Waiting = DraftOf<'program.waiting'>;

const DIVERGED =
  'ReplayError: after a restart the program did not make the calls that it had made before, so it was stopped.';
const TOO_MUCH = `RangeError: the arguments and results of the program's calls came to more than ${PROGRAM_LIMITS.trafficChars} characters.`;

/** Made from the log alone, so a replay gets exactly what the first run did. */
function inputFor({ now, delivered }: Pick<Waiting, 'now' | 'delivered'>, calls: readonly StepCall[]): ProgramInput {
  const results = delivered.flatMap((ordinal) => {
    const { result, judged } = calls[ordinal - 1] ?? {};
    if (!result) return [];
    const hasFinished = result.status === 'ok' || (result.status === 'error' && judged !== undefined);
    return {
      ordinal,
      failure: result.status === 'ok' ? undefined : result.text,
      result: hasFinished ? fromResult(result) : undefined,
    };
  });
  return { now, results };
}

/** A released version logged calls as they were sent, so both sides are repaired. */
function asksTheSame(tools: readonly ToolSpec[], logged: Waiting, output: ProgramOutput | undefined): boolean {
  const meant = (calls: ProgramOutput['calls']): string =>
    JSON.stringify(calls.map(({ name, arguments: args }) => repairCall(tools, { name, arguments: args })));
  return output !== undefined && !output.end && meant(logged.calls) === meant(output.calls);
}

const sizeOf = weakMemoize((value: object) => JSON.stringify(value).length);

const isTooMuch = ({ calls }: NestedCalls): boolean =>
  calls.length > PROGRAM_LIMITS.calls ||
  calls.reduce((sum, call) => sum + sizeOf(call.arguments) + sizeOf(call.result ?? {}), 0) >
    PROGRAM_LIMITS.trafficChars;

/** The isolate holds to the limits too, but what comes out of one is not trusted. */
function checkedEnd(end: NonNullable<ProgramOutput['end']>, store: ReadonlyMap<string, string>): End {
  const kept = 'stored' in end ? [...new Map([...store, ...end.stored])].filter(([, json]) => json !== null) : [];
  const fits = kept.length <= PROGRAM_LIMITS.storeKeys && kept.flat().join('').length <= PROGRAM_LIMITS.storeBytes;
  return fits ? end : { error: 'RangeError: the store would be over its limits.' };
}

function stopReason(turn: ActiveTurn, program: NestedCalls, now: Date): End | undefined {
  if (turn.cancelRequested) return { error: 'The program was cancelled.', status: 'cancelled' };
  if ((program.deadline ?? '~') <= now.toISOString()) return { error: TIMED_OUT };
  return isTooMuch(program) ? { error: TOO_MUCH } : undefined;
}

/**
 * Gives a program the results that have come, and lets it run until it waits again or ends.
 * That has no effect on anything, so it needs no commit first, and may be thrown away and done again.
 */
export async function advanceProgram(
  context: TurnContext,
  call: StepCall,
  program: NestedCalls,
  ports: ProgramPorts,
): Promise<EventDraft[]> {
  const { world, state, turn, tools, cancel } = context;
  const now = world.clock.now();
  const options = optionsOf(call);
  const store = programStore.of(state).values;
  const stop = (end: End): Promise<EventDraft[]> => {
    ports.free();
    return endProgram(context, call, program, end, ports);
  };
  const reason = stopReason(turn, program, now);
  if (reason) return stop(reason);

  const { waits, calls } = program;
  const next = {
    seed: waits[0]?.seed ?? Math.floor(world.random() * 2 ** 32),
    now: now.getTime(),
    delivered: undelivered(program),
  };
  const { replayed, output } = await ports.advance(
    {
      callId: call.id,
      catalog: catalogOf(toolsOfTurn(context)),
      start: {
        source: sourceCodeOf(call),
        seed: next.seed,
        store: [...store],
        compact: options.result_view === 'compact',
      },
      position: waits.length,
      earlierInputs: () => waits.map((wait) => inputFor(wait, calls)),
      input: inputFor(next, calls),
      remainingMs: options.timeout_ms && (waits[0] ?? next).now + options.timeout_ms - next.now,
    },
    cancel,
  );
  const lastReplayed = replayed?.at(-1)?.end;
  // Running out of time or CPU is the one way in which a faithful replay can end early.
  if (lastReplayed && 'error' in lastReplayed && /^(Timeout|Cpu)Error/.test(lastReplayed.error))
    return stop(lastReplayed);
  if (!output || (replayed && !waits.every((wait, at) => asksTheSame(tools, wait, replayed[at]))))
    return stop({ error: DIVERGED });

  const asked = output.calls.map((one, index) => ({
    id: nestedId(call.id, calls.length + index + 1),
    ...repairCall(tools, one),
  }));
  const waiting: Waiting = {
    type: 'program.waiting',
    turnId: turn.id,
    callId: call.id,
    ...next,
    calls: asked,
    printed: output.printed,
  };
  const after = withWait(program, waiting);
  if (isTooMuch(after)) return stop({ error: TOO_MUCH });
  if (!output.end && after.calls.every(({ result }) => result)) return stop({ error: DIVERGED });
  return output.end ? endProgram(context, call, after, checkedEnd(output.end, store), ports) : [waiting];
}
