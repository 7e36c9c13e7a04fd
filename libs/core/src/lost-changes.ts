import type { DraftOf, EventDraft, RanCall } from '@muster/contracts';
import { toolFinished } from './events.ts';
import type { TurnContext } from './feature.ts';
import { note } from './messages.ts';
import { turnSlice } from './slice.ts';
import { type ActiveTurn, changeTurn, type StepCall, type TurnState } from './state.ts';

// A turn's files are stored at its end. If a runner's disk is lost before that, the turn goes on from what was stored.

const NAMED_CALLS = 20;
const SUBJECT_CHARS = 100;

const NOT_RUN = 'Not run: changes that this turn made earlier may have been lost.';
const ADVICE = 'Do not rely on their results. Look at the files, and make again the changes that are missing.';

/** The turn's calls that may have changed files, each with the words that name it. */
const changing = turnSlice<{ calls: readonly (RanCall & { words: string })[] }>('changing', { calls: [] });

export function withChangingCall(
  state: TurnState,
  started: DraftOf<'tool.started'>,
  call: StepCall | undefined,
): TurnState {
  const { callId, runner, name, judged } = started;
  if (!runner) return state;
  const { command } = call?.arguments ?? {};
  const subject = typeof command === 'string' ? command : judged.targets.map(({ path }) => path).join(', ');
  const words = subject ? `${name} ${JSON.stringify(subject.slice(0, SUBJECT_CHARS).toWellFormed())}` : name;
  return changing.set(state, { calls: [...changing.of(state.turn).calls, { callId, runner, words }] });
}

/** Without `cancel`, it waits only so long for a runner. */
export async function noticeLostChanges({ world, turn }: TurnContext, cancel?: AbortSignal): Promise<EventDraft[]> {
  const { calls } = changing.of(turn);
  const callIds = calls.length ? await world.runners.findLostCalls(turn.id, calls, cancel) : [];
  if (!callIds.length) return [];
  const lost = calls.flatMap(({ callId, words }) => (callIds.includes(callId) ? words : []));
  const more = lost.length > NAMED_CALLS ? `, +${lost.length - NAMED_CALLS}` : '';
  const text = `The machine that had the files was lost, so they are back as they were last stored. Finished turns lost nothing. What these calls of this turn changed may be gone: ${lost.slice(0, NAMED_CALLS).join(', ')}${more}.`;
  return [{ type: 'notice', turnId: turn.id, code: 'changes_lost', model: turn.model, text, callIds }];
}

export async function hasLostChangesBefore({ world, turn }: TurnContext, { id }: StepCall): Promise<boolean> {
  const calls = changing.of(turn).calls.filter(({ callId }) => callId !== id);
  return calls.length > 0 && (await world.runners.findLostCalls(turn.id, calls)).length > 0;
}

/** The model asked for these calls with other files in mind. */
export const withheldAfterLoss = (turn: ActiveTurn, calls: readonly StepCall[]): EventDraft[] =>
  calls.flatMap((call) => (call.madeBy ? [] : toolFinished(turn.id, call, { status: 'cancelled', text: NOT_RUN })));

/** Even a model that has given its answer is asked again. */
export function afterLoss(state: TurnState, { text, callIds = [] }: DraftOf<'notice'>): TurnState {
  const { turn } = state;
  const told = changeTurn(state, { inputs: [...turn.inputs, note(`[Muster] ${text} ${ADVICE}`)], unanswered: true });
  return changing.set(told, { calls: changing.of(turn).calls.filter(({ callId }) => !callIds.includes(callId)) });
}

export const storingDelayed = ({ id: turnId, model }: ActiveTurn, problem: string): DraftOf<'notice'> => ({
  type: 'notice',
  turnId,
  code: 'storing_delayed',
  model,
  text: `The turn ends once its files are stored. ${problem.replace(/ Try again shortly\.$/, '')}`,
});
