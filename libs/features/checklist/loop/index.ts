import { CHECKLIST_MARKS, type Checklist, checklistIn, countDone } from '@muster/contracts';
import { type Feature, findCall, type Message, note, sessionSlice, withNotesFirst } from '@muster/core';

/** The reminder has to fit into what a compaction has freed, even in a small window. */
const STEP_CHARS = 160;

const latest = sessionSlice<{ checklist: Checklist }>('checklist', { checklist: [] });

const reminderOf = (checklist: Checklist): string =>
  [
    '[Muster] Your plan, as you last set it with update_plan:',
    ...checklist.map(({ step, status }) => `${CHECKLIST_MARKS[status]} ${step.slice(0, STEP_CHARS).toWellFormed()}`),
  ].join('\n');

function shows(message: Message, reminder: string): boolean {
  if (message.role !== 'assistant') return message.text === reminder;
  return message.toolCalls.some((call) => reminderOf(checklistIn(call) ?? []) === reminder);
}

/** Keeps the model's checklist, and shows it again if a compaction has taken it out of the history. */
export const checklistFeature: Feature = {
  reduceTurn(state, event, before) {
    if (event.type === 'tool.finished' && event.status === 'ok') {
      const call = findCall(before.turn, event.callId);
      const checklist = call && checklistIn(call);
      return checklist ? latest.set(state, { checklist }) : state;
    }
    const { checklist } = latest.of(state);
    if (event.type !== 'context.compacted' || countDone(checklist) === checklist.length) return state;
    const reminder = reminderOf(checklist);
    const isShown = [...state.history, ...state.turn.inputs].some((message) => shows(message, reminder));
    return isShown ? state : withNotesFirst(state, [note(reminder)]);
  },
};
