/** A name has no slash in it, so a message that begins with a path such as /etc/hosts has no command. */
const COMMAND = /^\s*\/([^\s/]{1,300})(?:\s+|$)/;
/** Quotes hold a word together only if they are around all of it, so an apostrophe is just a letter. */
const WORD = /(?:"([^"]*)"|'([^']*)'|“([^“”]*)”)(?!\S)|\S+/g;
const MAX_WORDS = 100;

export interface TypedCommand {
  name: string;
  /** All that follows the name. */
  rest: string;
}

export function typedCommand(text: string): TypedCommand | undefined {
  const [start, name] = COMMAND.exec(text) ?? [];
  return start && name ? { name, rest: text.slice(start.length).trimEnd() } : undefined;
}

/** Letter case does not tell two names apart, and neither does the way in which a file system spells an accent. */
export const commandKey = (name: string): string => name.normalize().toLowerCase();

/** The first words, without their quotes, and where each begins. */
export const wordsIn = (rest: string): { text: string; at: number }[] =>
  Array.from(rest.matchAll(WORD).take(MAX_WORDS), (word) => ({
    text: word[1] ?? word[2] ?? word[3] ?? word[0],
    at: word.index,
  }));

/** For words that have no place in a command's text. */
export const withArguments = (text: string, rest: string): string => (rest ? `${text}\n\nARGUMENTS: ${rest}` : text);
