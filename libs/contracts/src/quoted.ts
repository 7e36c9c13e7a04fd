/** Words for bash that it takes exactly as they are. */
export const quoted = (...words: string[]): string =>
  words.map((word) => (/^[\w./:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
