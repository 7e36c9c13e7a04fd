import type { Consolidation, Memory } from '../contract/memories.ts';
import type { MemoryKind } from '../contract/values.ts';
import { kindOf } from './capture.ts';

const DAY_MS = 86_400_000;

export const USUAL_IMPORTANCE: Record<MemoryKind, number> = { fact: 0.5, preference: 0.6, todo: 0.7, decision: 0.9 };

/** `since` is its last use, or for one that was never used its making. */
export const scoreOf = (
  { importance, uses }: Pick<Memory, 'importance' | 'uses'>,
  since: string,
  now: number,
): number => importance * 0.9 ** (Math.max(now - Date.parse(since), 0) / DAY_MS) * Math.log2(2 + uses);

export const hasFaded = ({ score, kind, pinned }: Memory, below: number): boolean =>
  score < below && kind !== 'decision' && !pinned;

const OPENING = /^(?:(?:decision|to-?do)[:：]\s*)?(?:please,? )?(?:we )?/i;
/** After a space or another dot, a dot may be a path. */
const CLOSING = /(?<![\s.])[.。!！]$/;
/** Of two letters it may be a unit, such as Mb. */
const CAPITALISED = /^\p{Lu}\p{Ll}{2,}[,:;]?$/u;

/**
 * What two entries share if they say the same. No list of small words is safe to leave out: "all", 都, a plural or a comma
 * can each change the sense. So only capitals that begin a word, spacing, "the", and how it opens and closes do not count.
 * Its digests are stored, so a change here needs a migration that makes them again.
 */
export function gistOf(text: string): string {
  const words = text
    .normalize()
    .trim()
    .replace(OPENING, '')
    .replace(CLOSING, '')
    .replace(/\p{sc=Han}/gu, ' $& ')
    .split(/\s+/)
    .map((word, at) => (CAPITALISED.test(word) || (!at && /^\p{Lu}\p{Ll}$/u.test(word)) ? word.toLowerCase() : word));
  return words.filter((word) => word && word !== 'the').join(' ') || text;
}

const RANK: readonly MemoryKind[] = ['fact', 'preference', 'todo', 'decision'];

/** Of duplicates, the one that would be missed most stays. */
export function consolidation(memories: readonly Memory[]): Consolidation {
  const groups = Map.groupBy(memories, ({ text, done }) => `${done} ${gistOf(text)}`);
  const all = [...groups.values()].flatMap((group) => {
    const [kept, ...removed] = group.toSorted(
      (a, b) =>
        RANK.indexOf(b.kind) - RANK.indexOf(a.kind) || b.text.length - a.text.length || a.id.localeCompare(b.id),
    );
    return kept ? { kept, removed } : [];
  });
  return {
    merged: all.filter(({ removed }) => removed.length),
    recognised: all.flatMap(({ kept: memory, removed }) => {
      const kind = [memory, ...removed]
        .map(({ text }) => kindOf(text))
        .find((one) => one === 'decision' || one === 'todo');
      return memory.kind === 'fact' && kind ? { memory, kind } : [];
    }),
  };
}
