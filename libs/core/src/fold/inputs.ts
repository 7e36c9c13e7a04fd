import type { DraftOf } from '@muster/contracts';
import { stricterMode } from '@muster/contracts';
import type { Message, UserMessage } from '../messages.ts';
import { isSentIn, note } from '../messages.ts';
import { TRY_AGAIN } from '../notes.ts';
import type { QueuedTurn, SessionState, TurnState, TurnTerms } from '../state.ts';
import { addToHistory, changeTurn, hasTurn } from '../state.ts';

// What messages and news do to a session's state.

/** The files come first, so that the words come last. */
export function messagesIn({
  turnId,
  text,
  attachments,
}: Pick<DraftOf<'turn.steered'>, 'turnId' | 'text' | 'attachments'>): UserMessage[] {
  const from = { kind: 'person', turnId } as const;
  return [
    ...(attachments?.length ? [{ ...note(''), from, attachments }] : []),
    ...(/\S/.test(text) ? [{ ...note(text), from }] : []),
  ];
}

/** What was said elsewhere. Each message stands for a turn of its own, so a compaction treats it as any earlier one. */
export function earlierMessagesIn({ turnId, history = [] }: TurnTerms): Message[] {
  const messages = history.flatMap(({ role, text, attachments, toolCalls = [] }, at): Message[] => {
    if (role === 'user') return messagesIn({ turnId: `${turnId} ${at}`, text, attachments });
    if (!/\S/.test(text) && !toolCalls.length) return [];
    return [
      { role, text, reasoning: '', model: '', toolCalls: toolCalls.map(({ result: _, ...call }) => call) },
      ...toolCalls.map(
        ({ id, name, result }): Message => ({ role: 'tool', callId: id, name, status: 'ok', text: result }),
      ),
    ];
  });
  // Some providers refuse a conversation that the model opens.
  return messages[0]?.role === 'assistant' ? [note('[Muster] You opened the conversation.'), ...messages] : messages;
}

export function queuedTurn(terms: TurnTerms, introductions: readonly string[]): QueuedTurn {
  const { turnId, userId, intent, editorContext } = terms;
  return {
    id: turnId,
    userId,
    terms,
    intent,
    editorContext,
    inputs: [
      ...introductions.flatMap((text) => messagesIn({ turnId, text })),
      ...messagesIn({ ...terms, turnId: terms.retries ?? turnId }),
    ],
    // What a process printed is nobody's message, and neither is what a command expanded to.
    newMessages: terms.wakes ? [] : [terms.typed ?? terms.text],
  };
}

/** A retry adds nothing that the history has. An outside agent keeps a history of its own, so it is sent the message again. */
export function retried(turn: QueuedTurn, history: readonly Message[]): QueuedTurn {
  const { retries, agent } = turn.terms;
  if (!retries || agent || !history.some((message) => isSentIn(retries, message))) return turn;
  const steers = turn.inputs.filter((message) => !isSentIn(retries, message));
  // Providers refuse a request that ends with the model's own words.
  const opening = history.at(-1)?.role === 'assistant' ? [note(TRY_AGAIN)] : [];
  return { ...turn, inputs: [...opening, ...steers], newMessages: turn.newMessages.slice(1) };
}

export const withMode = (
  { terms }: QueuedTurn,
  { mode, onlyIfStricter }: DraftOf<'turn.mode_changed'>,
): Partial<QueuedTurn> => ({ terms: { ...terms, mode: onlyIfStricter ? stricterMode(terms.mode, mode) : mode } });

export const steered = (turn: QueuedTurn, event: DraftOf<'turn.steered'>): Partial<QueuedTurn> => ({
  inputs: [...turn.inputs, ...messagesIn(event)],
  newMessages: [...turn.newMessages, event.typed ?? event.text],
  intent: event.intent,
  editorContext: event.editorContext ?? turn.editorContext,
});

/** The waiting inputs enter the history. */
export const withInputsTaken = (state: TurnState): TurnState =>
  addToHistory(changeTurn(state, { inputs: [], newMessages: [], unanswered: false }), state.turn.inputs);

/** Notes for the next step go before the person's words, so that those come last. */
export const withNotesFirst = (state: TurnState, notes: readonly UserMessage[]): TurnState =>
  changeTurn(state, { inputs: [...notes, ...state.turn.inputs] });

/** For the turn under way, or else the next. */
export function withNews(state: SessionState, text: string, needsAnswer: boolean): SessionState {
  if (!hasTurn(state)) return { ...state, news: [...state.news, note(text)] };
  const { inputs, unanswered } = state.turn;
  return changeTurn(state, { inputs: [...inputs, note(text)], unanswered: unanswered || needsAnswer });
}
