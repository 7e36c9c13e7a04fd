import { isFromPerson, type Message } from '@muster/core';
import { estimateTokens } from '@muster/metering';

const DETAIL_CHARS = 4000;
const MOST_CHARS_PER_TOKEN = 8;

export interface Entry {
  heading: string;
  text: string;
  /** A call, its result or a file, of which the start and the end are enough. */
  isDetail?: true;
}

export function entriesOf(message: Message): Entry[] {
  const { text } = message;
  if (message.role === 'tool')
    return [{ heading: `Result of ${message.name} (${message.status})`, text, isDetail: true }];
  const details: [string, string][] =
    message.role === 'assistant'
      ? message.toolCalls.map((call) => [`Call of ${call.name}`, JSON.stringify(call.arguments)])
      : (message.attachments ?? []).map((file) => ['Attached file', `${file.name}\n${file.text ?? ''}`]);
  const speaker = message.role === 'assistant' ? 'Agent' : isFromPerson(message) ? 'Person' : 'Muster';
  return [
    ...(text ? [{ heading: speaker, text }] : []),
    ...details.map(([heading, text]): Entry => ({ heading, text, isDetail: true })),
  ];
}

const shown = ({ heading, text, isDetail }: Entry): string =>
  `## ${heading}\n${isDetail && text.length > DETAIL_CHARS ? `${text.slice(0, DETAIL_CHARS / 2)}[…]${text.slice(-DETAIL_CHARS / 2)}` : text}`;

/** As much of a conversation's end as fits. */
export function transcriptWithin(entries: readonly Entry[], tokens: number): string {
  const whole = entries.map(shown).join('\n\n');
  let end = whole.slice(-tokens * MOST_CHARS_PER_TOKEN);
  while (estimateTokens(end) > tokens) end = end.slice(Math.ceil(end.length / 10));
  return (end === whole ? whole : `[Earlier parts are left out]\n${end}`).toWellFormed();
}
