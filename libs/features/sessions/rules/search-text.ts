import type { LoggedEvent, SessionSummary, ToolCall } from '@muster/contracts';

// `textOf`, `folded` and `trigramsOf` decide what the index stores. A change to them needs a migration that empties it.

export const SEARCHED_TYPES = ['turn.queued', 'turn.steered', 'model.finished', 'program.waiting'] as const;

const MOST_TERMS = 8;
const EXCERPT_CHARS = { before: 30, all: 160 };

/** `callId` is that of the model call that gave an answer, or of the tool call that has a command. */
type Part = { text: string; callId?: string };

const commandsOf = (calls: readonly ToolCall[]): Part[] =>
  calls.flatMap(({ id, arguments: { command } }) => (typeof command === 'string' ? { text: command, callId: id } : []));

function partsOf(event: LoggedEvent): Part[] {
  switch (event.type) {
    case 'turn.queued':
    case 'turn.steered':
      return [event.typed ?? '', event.text, ...(event.attachments ?? []).map(({ name }) => name)].map((text) => ({
        text,
      }));
    case 'model.finished':
      return [{ text: event.text, callId: event.callId }, ...commandsOf(event.toolCalls)];
    case 'program.waiting':
      return commandsOf(event.calls);
    default:
      return [];
  }
}

const onOneLine = (text: string): string =>
  text
    .replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, ' ')
    .trim()
    .toWellFormed();

/** What a search can find in an event, in a form that Postgres can store. */
export const textOf = (event: LoggedEvent): string =>
  onOneLine(
    partsOf(event)
      .map(({ text }) => text)
      .join(' '),
  );

/** Upper case, because the lower case of a sigma depends on what follows it. */
export const folded = (text: string): string => text.toUpperCase();

/**
 * Each run of three bytes of UTF-8, as a number. A text has all the trigrams of any part of it, so this serves parts of
 * words, phrases and symbols alike. A Chinese character is one trigram, and two more tie it to the next character.
 */
export function trigramsOf(text: string): number[] {
  const trigrams = new Set<number>();
  let last = 0;
  for (const byte of new TextEncoder().encode(text)) {
    last = ((last << 8) | byte) & 0xffffff;
    if (last > 0xffff) trigrams.add(last);
  }
  return [...trigrams];
}

/** A query's words, and its phrases in quotes. A quote that does not enclose whole words is text. */
export function termsOf(query: string): string[] {
  const terms = Array.from(query.matchAll(/["“]\s*([^"“”\s][^"“”]*)["”](?!\S)|\S+/g), ([word, phrase]) =>
    onOneLine(phrase ?? word),
  );
  return [...new Set(terms)].slice(0, MOST_TERMS);
}

/** A regular expression for Postgres and JavaScript. Classes spell out the cases, since the database's locale may know only ASCII. */
export function patternOf(term: string): string {
  const ofCharacter = (character: string): string => {
    const cases = new Set(
      [character, character.toLowerCase(), character.toUpperCase()].filter((one) => [...one].length === 1),
    );
    return cases.size > 1 ? `[${[...cases].join('')}]` : character.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
  };
  return [...term].map(ofCharacter).join('');
}

const placeOf = (term: string, text: string): number => text.search(new RegExp(patternOf(term), 'u'));

export const hasTerm = (text: string, term: string): boolean => placeOf(term, text) >= 0;

export type Found = Pick<SessionSummary, 'excerpt' | 'match'>;

/** The words around the first of the terms, and where they are, if the event has them all. */
export function foundIn(event: LoggedEvent, terms: readonly string[]): Found | undefined {
  const text = textOf(event);
  const places = terms.map((term) => placeOf(term, text));
  if (places.includes(-1)) return undefined;
  const start = Math.max(Math.min(...places) - EXCERPT_CHARS.before, 0);
  const part = partsOf(event).find((one) => terms.some((term) => hasTerm(onOneLine(one.text), term)));
  return {
    excerpt: (start ? '…' : '') + text.slice(start, start + EXCERPT_CHARS.all).replace(/\p{Cs}/gu, ''),
    match: { turnId: event.turnId, seq: event.seq, callId: part?.callId },
  };
}
