const SAID = ' It said: ';

/** A server's own words, for the end of a problem's text. */
export const quoting = (words: string): string => words.trim() && SAID + words.trim().toWellFormed();

export const withoutQuote = (problem: string): string => problem.split(SAID)[0] ?? '';
