import { z } from 'zod';
import { Refusal } from './problems.ts';

const Tags = z.string().max(1000).optional();

export const Preconditions = z.object({ 'If-Match': Tags, 'If-None-Match': Tags });
export type Preconditions = z.infer<typeof Preconditions>;

export const isConditional = (given: Preconditions): boolean =>
  given['If-Match'] !== undefined || given['If-None-Match'] !== undefined;

/** `version` is undefined if the thing is not there. */
export function checkPreconditions(given: Preconditions, version: string | undefined): void {
  // A proxy that compresses an answer may put W/ before its tag, or -gzip into it.
  const matches = (tags: string): boolean => version !== undefined && (tags === '*' || tags.includes(version));
  if (given['If-Match'] !== undefined && !matches(given['If-Match']))
    throw new Refusal('precondition_failed', 'If-Match: this has changed since you read it. Read it again.');
  if (given['If-None-Match'] !== undefined && matches(given['If-None-Match']))
    throw new Refusal('precondition_failed', 'If-None-Match: there is one of this name already.');
}

const isRecord = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Equal values give equal texts, in whichever order their fields are. */
export const canonicalJson = (whole: unknown): string =>
  JSON.stringify(whole ?? null, (_, value) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
