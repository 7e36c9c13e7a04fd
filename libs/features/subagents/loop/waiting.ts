import type { ChildEnd, DraftOf, ToolResult } from '@muster/contracts';
import { nameFor } from '@muster/contracts';
import type { ActiveTurn, Move, SessionState, StepCall, TurnState } from '@muster/core';
import {
  allCalls,
  append,
  changeCall,
  changeTurn,
  isFromPerson,
  resultTokensOf,
  toolFinished,
  withNews,
} from '@muster/core';
import { charsWithin } from '@muster/metering';
import { productOf } from '../rules/flow.ts';
import { children, delegation, withEnds } from './state.ts';

const MOST_TOKENS = 10_000;

const standing = ({ status, error, isCutShort }: ChildEnd): string =>
  error ? `failed. ${error.detail}` : isCutShort ? 'stopped before it was done.' : `${status}.`;

const childNews = (end: ChildEnd): string =>
  `[Muster] The agent ${nameFor(end.childId)} (${JSON.stringify(end.title)}) has ${end.status === 'cancelled' ? 'been ' : ''}${standing(end)} The tool agent gives its answer, with the action wait.`;

/** A child may end while the model is asking to wait for it. After its answer, the news would have the model wait again. */
export function afterAwaited(state: TurnState, event: DraftOf<'child.awaited'>): TurnState {
  const waits = new Map(delegation.of(state.turn).waits).set(event.callId, event);
  const known = event.ends ? withEnds(state, event.ends) : state;
  const waiting = delegation.set(changeCall(known, event.callId, { isParked: true }), { waits });
  const stale = endsOf(waiting, event.callId).map(childNews);
  const inputs = state.turn.inputs.filter((input) => isFromPerson(input) || !stale.includes(input.text));
  return changeTurn(waiting, { inputs });
}

/** The model hears of it unless a call is waiting for it, or it was a flow's. */
export function afterChildEnd(state: SessionState, end: DraftOf<'child.finished'>): SessionState {
  const { turn } = state;
  const known = withEnds(state, [end]);
  const isAwaited =
    turn &&
    allCalls(turn).some(
      ({ id, result }) => !result && delegation.of(turn).waits.get(id)?.childTurnIds.includes(end.childTurnId),
    );
  return isAwaited || end.isStep ? known : withNews(known, childNews(end), false);
}

function toldOf(end: ChildEnd, tokens: number): string {
  const text = productOf({ ...end, said: end.said.slice(-1) });
  const chars = charsWithin(text, tokens);
  const cut =
    chars < text.length ? '\n[The rest does not fit. Ask it for a shorter answer, or to write it to a file.]' : '';
  return `Agent ${nameFor(end.childId)} (${JSON.stringify(end.title)}): ${standing(end)}\n${text.slice(0, chars).toWellFormed()}${cut}`;
}

/** A model that waits for its agents must hear a person at once. */
const isSteered = ({ inputs }: ActiveTurn, { madeBy }: StepCall): boolean => !madeBy && inputs.some(isFromPerson);

/** A flow reads what its agents said from their own events, so its calls need not repeat that. */
function resultOf(turn: ActiveTurn, call: StepCall, ends: readonly ChildEnd[], open: number): ToolResult {
  const [first] = ends;
  if (open && turn.cancelRequested) return { status: 'cancelled', text: 'Cancelled, and so are its agents.' };
  if (call.madeBy && first)
    return {
      status: first.status === 'cancelled' ? 'cancelled' : first.error || first.isCutShort ? 'error' : 'ok',
      text: `${first.title}: ${standing(first)}`,
    };
  const tokens = Math.min(resultTokensOf(turn, call) ?? MOST_TOKENS, MOST_TOKENS) / (ends.length || 1) - 50;
  return {
    status: 'ok',
    text: [
      ...ends.map((end) => toldOf(end, Math.max(tokens, 50))),
      ...(open
        ? [`${open} still at work when ${isSteered(turn, call) ? 'the person wrote' : 'the time was up'}.`]
        : []),
    ].join('\n\n'),
    structuredContent: {
      agents: ends.map((end) => ({ id: end.childId, status: end.status, cost_usd: end.costUsd })),
      still_running: open,
    },
  };
}

/** Those that have come of the ends that a call waits for. */
export const endsOf = (state: TurnState, callId: string): ChildEnd[] =>
  (delegation.of(state.turn).waits.get(callId)?.childTurnIds ?? []).flatMap(
    (id) => children.of(state).ends.get(id) ?? [],
  );

/** Gives their results to the calls whose wait is over, or else parks until the first wait's time is up. */
export function resumeWaits(state: TurnState, parked: readonly StepCall[], now: string): Move {
  const { turn } = state;
  const { waits } = delegation.of(turn);
  const results = parked.flatMap((call) => {
    const { childTurnIds = [], until = '~' } = waits.get(call.id) ?? {};
    const ends = endsOf(state, call.id);
    const open = childTurnIds.length - ends.length;
    const goesOn = open && until > now && !turn.cancelRequested && !isSteered(turn, call);
    return goesOn ? [] : toolFinished(turn.id, call, resultOf(turn, call, ends, open));
  });
  if (results.length) return append(...results);
  return { kind: 'park', until: parked.flatMap(({ id }) => waits.get(id)?.until ?? []).sort()[0] ?? null };
}
