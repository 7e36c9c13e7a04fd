import type { Consolidation, Memory, MemoryKind } from '@muster/contracts';
import { stemmer } from 'stemmer';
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

const FILLER =
  /\b(?:a(?= \w)|an|the|we|our|is|are|be|always|all|please|that|should|decision|to-?do)\b|我们|[的了都是]/g;

/** What is left when the wording is taken away. Order, numbers, signs and "not" stay, since each can reverse the sense. */
export const gistOf = (text: string): string =>
  (
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(FILLER, ' ')
      .match(/\p{sc=Han}|[[\p{L}\p{M}]--\p{sc=Han}]+|-?\d+(?:\.\d+)*|[\p{S}#%]|!(?==)/gv) ?? [text]
  )
    .map((word) => stemmer(word))
    .join(' ');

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
