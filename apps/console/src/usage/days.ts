// Days are the billing time zone's, so they are counted as bare dates and never in the browser's zone.

const DAY_MS = 86_400_000;

export const addDays = (day: string, count: number): string =>
  new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);

export const mondayOf = (day: string): string => addDays(day, -((new Date(day).getUTCDay() + 6) % 7));

export const daysFrom = (first: string, last: string): string[] =>
  Array.from({ length: (Date.parse(last) - Date.parse(first)) / DAY_MS + 1 }, (_, n) => addDays(first, n));

export const namedDay = (day: string, language: string, parts: Intl.DateTimeFormatOptions): string =>
  new Date(day).toLocaleDateString(language, { ...parts, timeZone: 'UTC' });
