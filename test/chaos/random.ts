import { hash } from 'node:crypto';

/** The same seed and name give the same choices, whatever else goes on. */
export function randomOf(seed, name) {
  let drawn = 0;
  const next = () => hash('sha256', `${seed} ${name} ${drawn++}`, 'buffer').readUInt32BE() / 2 ** 32;
  return {
    chance: (share) => next() < share,
    between: (least, most) => least + next() * (most - least),
    pick: (items) => items[Math.floor(next() * items.length)],
    /** Every item once, in any order, and then anew. `first` comes before all that. */
    *cycle(items, first) {
      if (first) yield first;
      for (;;)
        yield* items
          .map((item) => [next(), item])
          .sort((a, b) => a[0] - b[0])
          .map(([, item]) => item);
    },
  };
}
