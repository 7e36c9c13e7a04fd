/** In seconds: a day, an hour, a minute and a second. */
export const UNITS = [86_400, 3600, 60, 1] as const;

/** A length of time as it is typed. */
export interface Span {
  count: string;
  unit: number;
}

/** In the largest unit that leaves nothing over. */
export function spanOf(seconds: number): Span {
  const unit = UNITS.find((size) => seconds % size === 0) ?? 1;
  return { count: String(seconds / unit), unit };
}

/** Not a number if the count is none. */
export const secondsOf = ({ count, unit }: Span): number =>
  Math.round(Number(count.normalize('NFKC').trim() || Number.NaN) * unit);
