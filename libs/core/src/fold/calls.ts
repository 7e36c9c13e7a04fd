import type { DraftOf, EventDraft, Finish, SeenFile } from '@muster/contracts';
import { callsIn } from '../events.ts';
import { withChangingCall } from '../lost-changes.ts';
import type { Message } from '../messages.ts';
import type { ActiveTurn, NestedCalls, Phase, StepCall, TurnState } from '../state.ts';
import { addToHistory, changeTurn } from '../state.ts';

// What the events of tool calls do to a session's state.

const QUESTION_CHARS = 300;

export const NO_NESTED_CALLS: NestedCalls = { waits: [], calls: [] };

/** The step's calls, and those that they have made. */
export const allCalls = ({ phase }: ActiveTurn): StepCall[] =>
  phase.kind === 'tools' ? phase.calls.flatMap((call) => [call, ...(call.nested?.calls ?? [])]) : [];

export const findCall = (turn: ActiveTurn, callId: string): StepCall | undefined =>
  allCalls(turn).find(({ id }) => id === callId);

/** A reply that was cut short or filtered may still hold calls. They are not run. */
export const mayUseTools = (turn: ActiveTurn, finish: Finish): boolean =>
  (finish === 'tool_calls' || finish === 'pause') && !turn.stopReason;

export const withWait = (nested: NestedCalls, wait: DraftOf<'program.waiting'>, madeBy?: string): NestedCalls => ({
  ...nested,
  waits: [...nested.waits, wait],
  calls: [...nested.calls, ...wait.calls.map((call) => ({ ...call, parentId: wait.callId, madeBy }))],
});

/** A search or a blind edit does not count: it shows only a part. */
export function seenAfter(seen: ReadonlySet<string>, call: StepCall | undefined): ReadonlySet<string> {
  const targets = call?.judged?.targets ?? [];
  const whole = targets.filter(({ use, found }, at) => {
    if (use === 'read') return call?.name === 'read_file';
    // What arrives has left the path before it.
    return use === 'arrive' ? seen.has(targets[at - 1]?.resolved ?? '') : use === 'replace' || found === 'nothing';
  });
  const fresh = whole.flatMap(({ resolved }) => (resolved && !seen.has(resolved) ? resolved : []));
  return fresh.length ? new Set([...seen, ...fresh]) : seen;
}

function withDigests(state: TurnState, seen: readonly SeenFile[] = []): TurnState {
  if (seen.every(({ path, digest }) => state.digests.get(path) === digest)) return state;
  const digests = new Map(state.digests);
  for (const { path, digest } of seen)
    if (digest) digests.set(path, digest);
    else digests.delete(path);
  return { ...state, digests };
}

function saidIn(
  { id: turnId }: ActiveTurn,
  { name, asked, decided }: StepCall,
): { said?: { turnId: string; text: string } } {
  if (!decided?.note || !(asked?.question || decided.decision === 'deny')) return {};
  const when = asked?.question
    ? `Asked ${JSON.stringify(asked.question.text.slice(0, QUESTION_CHARS))}`
    : `In denying a call of ${name}`;
  return { said: { turnId, text: `[Muster] ${when}, the person said:\n${decided.note}` } };
}

/** Results enter the history together and in the order of their calls, whichever ended first. */
export function changeCall(state: TurnState, callId: string, fields: Partial<StepCall>): TurnState {
  const { turn } = state;
  if (turn.phase.kind !== 'tools') return state;
  const changed = (call: StepCall): StepCall => {
    if (call.id === callId) return { ...call, ...fields };
    return call.nested && callId.startsWith(call.id)
      ? { ...call, nested: { ...call.nested, calls: call.nested.calls.map(changed) } }
      : call;
  };
  const calls = turn.phase.calls.map(changed);
  const { finish, resumes } = turn.phase;
  if (calls.some(({ result }) => !result)) return changeTurn(state, { phase: { ...turn.phase, calls } });
  if (resumes) return changeTurn(state, { phase: resumes });
  const results = calls.flatMap((call): Message[] =>
    call.result ? [{ role: 'tool', callId: call.id, name: call.name, ...call.result, ...saidIn(turn, call) }] : [],
  );
  const phase: Phase = mayUseTools(turn, finish) ? { kind: 'ready' } : { kind: 'answered', finish };
  return addToHistory(changeTurn(state, { phase }), results);
}

/** The state after an event of a call, or undefined for any other event. */
export function afterCallEvent(state: TurnState, event: EventDraft): TurnState | undefined {
  const { turn } = state;
  switch (event.type) {
    case 'approval.requested':
      return changeCall(state, event.callId, { asked: event, decided: undefined });
    case 'approval.decided': {
      const call = allCalls(turn).find(({ asked }) => asked?.approvalId === event.approvalId);
      if (!call) return state;
      const approvalExpired = turn.approvalExpired || event.decision === 'expired';
      return changeTurn(changeCall(state, call.id, { decided: event }), { approvalExpired });
    }
    case 'tool.started': {
      const { callId, runner, judged } = event;
      // A call without a runner either makes calls, or has its result in the same commit.
      const started = changeCall(state, callId, { runner, judged, ...(!runner && { nested: NO_NESTED_CALLS }) });
      if (judged.tier === 'read' || judged.confined) return started;
      return changeTurn(withChangingCall(started, event, findCall(turn, callId)), { mayHaveChanged: true });
    }
    case 'program.waiting': {
      const { nested = NO_NESTED_CALLS, madeBy } = findCall(turn, event.callId) ?? {};
      return changeCall(state, event.callId, { nested: withWait(nested, event, madeBy) });
    }
    case 'tool.finished': {
      const { callId, status, text, images, structuredContent, wholeText, parentId } = event;
      const result = { status, text, ...(images && { images }), ...(parentId && { structuredContent, wholeText }) };
      const finished = withDigests(changeCall(state, callId, { result, nested: undefined }), event.seen);
      return status === 'ok' ? { ...finished, seen: seenAfter(state.seen, findCall(turn, callId)) } : finished;
    }
    default: {
      // A feature has Muster make calls by an event that holds them.
      const own = callsIn(event);
      if (!own) return undefined;
      const calls = own.map((call): StepCall => ({ ...call, madeBy: event.type.split('.')[0] }));
      return changeTurn(state, { phase: { kind: 'tools', calls, finish: 'tool_calls', resumes: turn.phase } });
    }
  }
}
