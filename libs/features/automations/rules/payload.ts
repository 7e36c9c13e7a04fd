import { LIMITS, sizeOfJson } from '@muster/contracts';
import type { RunCause } from '../contract/run-values.ts';
import { type Condition, TRIGGER_LIMITS } from '../contract/triggers.ts';
import { filterProblem } from './filter.ts';
import type { Task } from './task.ts';

export type RefusalCause = Extract<RunCause, 'paused' | 'queue_full' | 'too_large' | 'unreadable' | 'unreachable'>;

/** What becomes of a signed delivery. */
export type Admission =
  | { status: 'queued'; task: Task }
  /** It needed no run. */
  | { status: 'done'; cause: null; reason: string }
  | { status: 'filtered'; cause: 'filter' | 'stranger'; reason: string }
  | { status: 'refused'; cause: RefusalCause; reason: string };

export const filtered = (reason: string): Admission => ({ status: 'filtered', cause: 'filter', reason });

export const refused = (cause: RefusalCause, reason: string): Admission => ({ status: 'refused', cause, reason });

function textOf(body: Uint8Array): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(body);
  } catch {
    return undefined;
  }
}

export function jsonOf(text: string): unknown {
  const { depth, values } = sizeOfJson(text);
  try {
    return depth > LIMITS.jsonDepth || values > LIMITS.jsonValues ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The filter comes before the size, so that a large event of no interest does not count as a fault. */
export function admitPayload(
  body: Uint8Array,
  filter: readonly Condition[],
  mask: (text: string) => string,
): Admission {
  const text = textOf(body);
  if (text === undefined) return refused('unreadable', 'The payload is not text in UTF-8.');
  const json = filter.length ? jsonOf(text) : null;
  if (json === undefined)
    return refused(
      'unreadable',
      `The filter needs a payload in JSON, of at most ${LIMITS.jsonDepth} levels and ${LIMITS.jsonValues} values.`,
    );
  const reason = filterProblem(filter, json, mask);
  if (reason) return filtered(reason);
  if (body.length > TRIGGER_LIMITS.payloadBytes)
    return refused(
      'too_large',
      `The payload has ${body.length} bytes, and the limit is ${TRIGGER_LIMITS.payloadBytes}.`,
    );
  return { status: 'queued', task: { data: mask(text) } };
}
