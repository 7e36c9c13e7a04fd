import { messageOf, Refusal } from '@muster/contracts';
import { Cron } from 'croner';
import { firstChange, isShownAgain, offsetAt } from './zone.ts';

const NICKNAMES = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
]);
const LONG_NAME =
  /\b(sun|mon|tue|wed|thu|fri|sat|jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)(?:day|sday|nesday|rsday|urday|uary|ruary|ch|il|e|y|ust|tember|ober|ember|s|rs?|t)\b/g;
/** The rarest date, a 29 February on a given day of the week, comes within 40 years. */
const HORIZON_MS = 41 * 366 * 86_400_000;
const FIELDS = 'minute, hour, day of the month, month and day of the week';

const wrong = (why: string): Refusal => new Refusal('invalid_request', `cron: ${why}`);

/** It matches what a clock shows, with no zone of its own: croner would run a skipped 02:30 at 03:30. */
const onTheWall = (cron: string): Cron => new Cron(cron, { utcOffset: 0, sloppyRanges: true });

/** Five fields with one space between them, from an expression as people type or paste it. */
export function tidyCron(typed: string): string {
  const text = typed
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\p{Pd}/gu, '-')
    .trim()
    .replace(/^(["'`])(.*)\1$/s, '$2')
    .toLowerCase();
  const fields = (NICKNAMES.get(text) ?? text)
    .replace(LONG_NAME, '$1')
    .replace(/,\s+/g, ',')
    .split(/\s+/)
    .filter(Boolean);
  if (fields[0]?.startsWith('@'))
    throw wrong(
      `there is no ${text}. There is: ${[...NICKNAMES.keys()].join(', ')}. For an interval, use everySeconds.`,
    );
  if (fields.length !== 5) {
    const hint = fields.length > 5 ? ' It has no seconds, year or command; for seconds, use everySeconds.' : '';
    throw wrong(`must have 5 fields (${FIELDS}), and this has ${fields.length}.${hint}`);
  }
  const cron = fields.join(' ').toUpperCase();
  const stray = /[^\dA-Z*,/#? -]/u.exec(cron)?.[0];
  if (stray) throw wrong(`${JSON.stringify(stray)} has no place in it.`);
  if (!firesAtAll(cron)) throw wrong(`${cron} never fires, since there is no such date.`);
  return cron;
}

function firesAtAll(cron: string): boolean {
  try {
    return onTheWall(cron).nextRun(new Date(0)) !== null;
  } catch (error) {
    throw wrong(`${messageOf(error).replace(/^CronPattern: |\.$/g, '')}. Its fields are ${FIELDS}.`);
  }
}

/**
 * Gives the first due time after a moment. A fixed time runs once when the clocks go back, and at the first valid moment
 * when they skip it. With a wildcard hour, it runs whenever the clocks show a time that matches.
 */
export function cronClock(cron: string, timeZone: string): (after: number) => number {
  const pattern = onTheWall(cron);
  const isFixed = !/^\S+ ([*?]|0-23( |\/))/.test(cron);
  return (after) => {
    let from = after;
    let offset = offsetAt(timeZone, after);
    for (;;) {
      const shown = pattern.nextRun(new Date(from + offset))?.getTime();
      if (shown === undefined || shown - after > HORIZON_MS)
        throw wrong(`${cron} never fires in ${timeZone}, whose clocks skip that time.`);
      const time = shown - offset;
      const change = firstChange(timeZone, offset, from, time);
      if (change === undefined) {
        if (!isFixed || !isShownAgain(timeZone, time)) return time;
        from = time;
        continue;
      }
      from = change - 1;
      offset = offsetAt(timeZone, change);
      if (isFixed && shown < change + offset) return change;
    }
  };
}
