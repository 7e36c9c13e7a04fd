import type { Judged, SeenFile } from '@muster/contracts';
import type { CallOutcome, TurnContext } from '../feature.ts';
import { findCall } from '../fold/calls.ts';
import { policyOf } from '../gate/call-policy.ts';
import { withheldFor } from '../gate/examine.ts';
import { hasLostChangesBefore } from '../lost-changes.ts';
import { OUTCOME_UNKNOWN } from '../notes.ts';
import type { StartedCall } from '../ports.ts';
import type { StepCall } from '../state.ts';
import { resultTokensOf } from '../steps/tokens.ts';
import { executorFor } from './executors.ts';
import { specOf } from './toolset.ts';

const MAX_REPEATS = 2;

/** A call's deadline stops the nested call that it waits for, as a cancel does. */
function withinDeadline(
  { world: { clock }, turn, cancel }: TurnContext,
  { parentId }: StepCall,
): Disposable & { signal: AbortSignal } {
  const deadline = parentId && findCall(turn, parentId)?.nested?.deadline;
  if (!deadline) return { signal: cancel, [Symbol.dispose]() {} };
  const late = new AbortController();
  // A timer may fire a moment early, and the parent would then take this for an ordinary failure.
  const stop = clock.after(Date.parse(deadline) - clock.now().getTime() + 2, () => late.abort());
  return { signal: AbortSignal.any([cancel, late.signal]), [Symbol.dispose]: stop };
}

const lastSeenOf = ({ state }: TurnContext, { targets }: Judged): SeenFile[] =>
  targets.flatMap(({ use, resolved: path }) => {
    const digest = use !== 'read' && path !== null && state.digests.get(path);
    return digest ? { path, digest } : [];
  });

/** Only the process that the log names may run a call. If it died, a repeatable call moves, and any other is unknown. */
export async function runAtMostOnce(
  context: TurnContext,
  call: StepCall,
  runner: string,
  judged: Judged,
  isUnlogged: boolean,
): Promise<CallOutcome> {
  const { world, turn } = context;
  const spec = specOf(context, call);
  const { run } = executorFor(context, call, spec);
  const started: StartedCall = {
    ...call,
    turnId: turn.id,
    runner,
    targets: judged.targets,
    seen: lastSeenOf(context, judged),
    withheld: withheldFor(spec ?? call, judged, await policyOf(context, call)),
    maxTokens: resultTokensOf(turn, call),
    isResumed: Boolean(call.runner),
    isUnlogged,
  };
  using limit = withinDeadline(context, call);
  const { signal } = limit;
  let outcome = (await run?.(context, started, signal)) ?? 'lost';
  for (let repeats = 0; outcome === 'lost' && run && spec?.repeatable && repeats < MAX_REPEATS; repeats++) {
    const successor = await world.runners.locate(signal).catch((error) => {
      if (!signal.aborted) throw error;
    });
    if (!successor) return { result: { status: 'cancelled', text: 'Cancelled.' } };
    if (typeof successor !== 'string') return { result: { status: 'error', text: successor.problem } };
    // A pull request, for one, would lack what was lost.
    if (spec.tier !== 'read' && (await hasLostChangesBefore(context, call))) break;
    outcome = await run(context, { ...started, runner: successor }, signal);
  }
  return outcome === 'lost' ? { result: { status: 'unknown', text: OUTCOME_UNKNOWN } } : outcome;
}
