import { isFromPerson, type Message } from './messages.ts';

const BACKGROUND_CHARS = 8000;

/** The end of what people and the model have said, for an agent that was not there. */
export const recentConversation = (history: readonly Message[]): string =>
  history
    .filter(
      (message) =>
        message.text &&
        (message.role === 'assistant' ||
          isFromPerson(message) ||
          (message.role === 'user' && message.from?.kind === 'summary')),
    )
    .slice(-20)
    .map(({ role, text }) => `${role}: ${text.slice(0, BACKGROUND_CHARS / 2)}`)
    .join('\n\n')
    .slice(-BACKGROUND_CHARS)
    .toWellFormed();
