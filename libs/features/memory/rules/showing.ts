import { nameFor } from '@muster/contracts';
import { estimateTokens } from '@muster/metering';
import { type MemoryDraft, RECALL_MEMORY, type Recalled, type Standing } from '../contract/values.ts';

export type Entry = MemoryDraft & { id: string };

const CHARS = { line: 160, index: 48 };
/** An entry's id, kind and scope. */
const LABEL_TOKENS = 14;

export function recalled({ id, scope, kind, text }: Entry, shown: Recalled['shown']): Recalled {
  if (shown === 'full') return { id, scope, kind, text, shown };
  const line = text.replace(/\s+/g, ' ');
  const start = line.length > CHARS[shown] ? `${line.slice(0, CHARS[shown]).toWellFormed()}…` : line;
  return { id, scope, kind, text: start, shown };
}

/** `entries` come in the order of their claim to the room. One that does not fit whole may still fit as a line. */
export function standingWithin(entries: readonly Entry[], total: number, tokens: number): Standing {
  let room = tokens;
  const costOf = ({ text }: Recalled): number => estimateTokens(text) + LABEL_TOKENS;
  const fitting = entries.flatMap((entry) => {
    const form = [recalled(entry, 'full'), recalled(entry, 'line')].find((one) => costOf(one) <= room);
    room -= form ? costOf(form) : 0;
    return form ?? [];
  });
  return { entries: fitting.sort((a, b) => a.id.localeCompare(b.id)), more: total - fitting.length };
}

export const entryLine = ({ id, kind, scope, text }: Entry): string =>
  `- [${nameFor(id)}, ${kind}, ${scope}] ${text.replaceAll('\n', '\n  ')}`;

const OPEN = `${RECALL_MEMORY} opens one that ends in "…", by its id.`;

const listed = (entries: readonly Recalled[]): string[] => [
  ...entries.map(entryLine),
  ...(entries.some(({ shown }) => shown !== 'full') ? [OPEN] : []),
];

export function standingNote({ entries, more }: Standing): string {
  if (!entries.length && !more) return '[Muster] The decisions and to-dos that were listed earlier no longer stand.';
  return [
    '[Muster] Standing decisions and open to-dos, in place of any earlier list. Keep to the decisions, and say so if a request goes against one. Work on a to-do only when asked.',
    ...listed(entries),
    ...(more ? [`There are ${more} more, which ${RECALL_MEMORY} lists by kind.`] : []),
  ].join('\n');
}

export const matchesNote = (matches: readonly Recalled[]): string =>
  [
    '[Muster] Recalled from memory, as it stands now. It may be out of date, and the person has the last word.',
    ...listed(matches),
  ].join('\n');

export const withdrawalNote = (ids: readonly string[]): string =>
  `[Muster] What was recalled earlier as ${ids.map(nameFor).join(', ')} has changed or is gone. Do not rely on it.`;

export const proposalNote = ({ text, scope }: MemoryDraft): string =>
  `[Muster] ${JSON.stringify(text)} ${scope === 'session' ? "is now in this session's memory" : 'has been put to the person to confirm as a memory'}, so you need not propose it.`;
