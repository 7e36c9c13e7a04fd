import type { Consolidation, Memory, MemoryKind } from '@muster/contracts';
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

const FILLER = /^(?:a|an|the|we|our|is|are|be|always?|all|please|that|should|decision|to-?do)$/;
const WORD = /^[A-Z]?[a-z]+$|^(?:TODO|I)$/;

/**
 * What is left when the wording is taken away. Order, numbers, signs and "not" stay, since each can reverse the sense.
 * So does every character of a path, a flag or a unit.
 */
export function gistOf(text: string): string {
  const pieces = text
    .normalize('NFKC')
    .replace(/^A /, '')
    .replace(/我们|[的了都是。、]/g, ' ')
    .replace(/\p{sc=Han}/gu, ' $& ')
    .split(/\s+/);
  const words = pieces
    .map((piece) => piece.replace(/^["'(“:,]+|(?<!\.)[.,:;!?"')”]{1,4}$/g, ''))
    .map((piece, at) =>
      WORD.test(piece) && (piece.length > 2 || !at || piece === 'We' || !/[A-Z]/.test(piece))
        ? piece.toLowerCase().replace(/(?<=\w{3}[^s])s$/, '')
        : piece,
    );
  return words.filter((word) => word && !FILLER.test(word)).join(' ') || text;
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
