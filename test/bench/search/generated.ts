// Made-up text whose words follow Zipf's law, as real ones do. Every fourth passage is Chinese.

export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
    return (Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 0) / 2 ** 32;
  };
}

const VOCABULARY = 100_000;
const rankOf = (random) => Math.floor(VOCABULARY ** random());
const latin = (rank) => `w${rank.toString(36)}k`;
const han = (rank) =>
  String.fromCharCode(0x4e00 + (rank % 2500), 0x4e00 + ((rank * 7 + Math.floor(rank / 2500) * 61) % 2500));
const isChinese = (number) => number % 4 === 3;

function wordsOf(number) {
  const random = seeded(number);
  return Array.from({ length: isChinese(number) ? 110 : 90 }, () => (isChinese(number) ? han : latin)(rankOf(random)));
}

const joined = (number, words) => words.join(isChinese(number) ? '' : ' ');

export const generatedText = (from, count) =>
  Array.from({ length: count }, (_, at) => `# ${from + at}\n${joined(from + at, wordsOf(from + at))}`).join('\n');

export function questionsFrom(passages) {
  const random = seeded(-7);
  const many = (make) => Array.from({ length: 200 }, make);
  const quoting = (words, remainder) => () => {
    const number = Math.floor((random() * passages) / 4) * 4 + remainder;
    return { q: joined(number, wordsOf(number).slice(20, 20 + words)), heading: `${number}` };
  };
  return {
    '6 words of a passage': many(quoting(6, 0)),
    '6 Chinese words': many(quoting(6, 3)),
    '60 words': many(quoting(60, 1)),
    '3 of the 50 commonest words': many(() => ({
      q: [0, 0, 0].map(() => latin(1 + Math.floor(random() * 50))).join(' '),
    })),
  };
}
