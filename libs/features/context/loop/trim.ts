import type { Compaction } from '@muster/contracts';
import { nameFor, SEARCH_HISTORY, SESSION_FOLDER } from '@muster/contracts';
import type { Message } from '@muster/core';
import { unsigned } from '@muster/core';

/** What is up to `most` characters stays whole. Of anything longer, `start` are kept. */
const LIMITS = {
  answer: { most: 1200, start: 600 },
  argument: { most: 400, start: 160 },
  output: { most: 400, start: 100 },
  items: 8,
};
const TRIMMED_OUTPUT = '[Muster took this output out';

type Result = Extract<Message, { role: 'tool' }>;

export const savedPathOf = ({ callId }: Result): string => `${SESSION_FOLDER}/context/${nameFor(callId)}.txt`;

export const isLongResult = (message: Message): message is Result =>
  message.role === 'tool' && !message.said && message.text.length > LIMITS.output.most;

export function shortened(text: string, { most, start }: { most: number; start: number }, end = 0): string {
  if (text.length <= most) return text;
  const mark = `[… Muster left out ${text.length - start - end} characters here; ${SEARCH_HISTORY} has them]`;
  return `${text.slice(0, start)}${mark}${text.slice(text.length - end)}`.toWellFormed();
}

function shortenedValue(value: unknown): unknown {
  if (typeof value === 'string') return shortened(value, LIMITS.argument);
  if (typeof value !== 'object' || !value) return value;
  if (!Array.isArray(value)) return shortenedFields(value);
  return value.length > LIMITS.items + 1
    ? [...value.slice(0, LIMITS.items).map(shortenedValue), `[… Muster left out ${value.length - LIMITS.items} more]`]
    : value.map(shortenedValue);
}

const shortenedFields = (fields: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, shortenedValue(value)]));

function summaryLine(result: Result, isSaved: boolean): string {
  const lines = result.text.trim().split('\n');
  const [first, last] = [lines[0], lines.at(-1)].map((line = '') => line.slice(0, LIMITS.output.start).toWellFormed());
  const ends = lines.length > 1 ? `${lines.length} lines, from «${first}» to «${last}»` : `it began «${first}»`;
  return `${TRIMMED_OUTPUT}: ${ends}. ${isSaved ? `read_file opens ${savedPathOf(result)}` : `${SEARCH_HISTORY} has it`} ]`;
}

/** A message in its short form, which is its own short form. What a person wrote has no other. */
export function trimmed(message: Message, { isUnsaved }: Pick<Compaction, 'isUnsaved'> = {}): Message {
  switch (message.role) {
    case 'user': {
      const attachments = message.attachments?.map(({ text, media, ...file }) =>
        text !== undefined || media ? { ...file, withdrawn: file.withdrawn ?? ('trimmed' as const) } : file,
      );
      return attachments ? { ...message, attachments } : message;
    }
    case 'assistant':
      return {
        ...message,
        text: shortened(message.text, LIMITS.answer, LIMITS.answer.start / 2),
        reasoning: '',
        toolCalls: message.toolCalls.map((call) => ({ ...call, arguments: shortenedFields(call.arguments) })),
        isUnsigned: true,
      };
    case 'tool': {
      if (message.said) return message;
      const { role, callId, name, status, images } = message;
      const short = images ? `${message.text}\n[No longer shown.]` : message.text;
      return { role, callId, name, status, text: isLongResult(message) ? summaryLine(message, !isUnsaved) : short };
    }
  }
}

/** A person's answer that stays when its call goes. */
export const withoutCall = (message: Message): Message =>
  message.role === 'tool' && message.said
    ? { role: 'user', text: message.said.text, from: { kind: 'person', turnId: message.said.turnId } }
    : message;

/** The history after a compaction. */
export function compacted(
  history: readonly Message[],
  compaction: Pick<Compaction, 'trimmedUpTo' | 'isUnsaved' | 'removed'>,
): Message[] {
  const { trimmedUpTo, removed } = compaction;
  if (!trimmedUpTo && !removed) return [...history];
  const changed = history.map((message, at) => (at < trimmedUpTo ? trimmed(message, compaction) : unsigned(message)));
  if (!removed) return changed;
  const { upTo, kept, text, exchanges } = removed;
  const from = exchanges === undefined ? ({ kind: 'summary' } as const) : ({ kind: 'dropped', exchanges } as const);
  return [
    ...kept.flatMap((at) => changed[at] ?? []).map(withoutCall),
    { role: 'user', text, from },
    ...changed.slice(upTo),
  ];
}
