import { LRUCache } from 'lru-cache';
import { stemmer } from 'stemmer';

// Terms are stored. A change to how a text becomes terms needs a migration that indexes everything again.

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const LETTERS = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]{1,200}`;
/** A run of a script that has no spaces; or a word, with whatever joins it into an identifier or a version. */
const RUN = new RegExp(
  String.raw`([${UNSPACED}]+)|${LETTERS}(?:(?:_{1,3}|-|(?<=\d)\.(?=\d))${LETTERS}){0,20}(?:(?:\+\+|#)(?!\w))?`,
  'gv',
);
const JOINT = /[-_.]+|(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/u;

const wordsIn = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

const COMMON = wordsIn(`
  a about again all also am an and any are as at be been being but by can could d did didn do does doesn doing don for from had
  has have he hello her here hi him his how i if in into is isn it its just let ll m may me might much must my no not of ok
  okay on or our please re s shall she should so some such t than thank thanks that the their them then there these they this
  those to too us ve very was we were what when where which who whom why will with would yes you your`);

const COMMON_UNSPACED = wordsIn(`
  的 了 是 在 有 和 与 或 也 都 就 还 又 吗 呢 吧 啊 呀 么 我 你 您 他 她 它 这 那 哪 谁 个 把 被 给 让 对 从 到 向 为 以 及 而 但 很 太 不 没
  要 会 能 可 请 帮 用 做 去 来 上 下 中 里 时 后 前 好 得 地 着 过 该 再 才 多 几 一 们 之 我们 你们 他们 我的 你的 什么 怎么 怎样 如何 为什么
  怎么样 怎么办 哪个 哪些 哪里 哪儿 多少 多久 这个 那个 这些 那些 这样 那样 一个 一下 一些 可以 应该 是否 能不能 有没有 是不是 没有 不是 还是
  时候 请问 帮我 谢谢 你好 好的 继续 另外 还有 然后 以及 的是 都是 就是 不能 不要`);

const stems = new LRUCache<string, string>({ max: 50_000 });

function stemOf(word: string): string {
  const known = stems.get(word);
  if (known) return known;
  const stem = stemmer(word.normalize('NFD').replace(/(?<=[a-z])\p{M}+/gu, ''));
  stems.set(word, stem);
  return stem;
}

/** An identifier counts whole, however it is joined, and by each of its words. */
function ofWord(run: string): string[] {
  const words = (/^[a-z]+$/.test(run) ? [run] : run.split(JOINT)).map((word) => word.toLowerCase());
  const telling = words.filter((word) => !COMMON.has(word));
  return (words.length > 1 ? [words.join(run.includes('.') ? '.' : ''), ...telling] : telling).map(stemOf);
}

const pairsOf = (characters: readonly string[]): string[] => characters.slice(1).map((one, at) => characters[at] + one);

/** The terms that a text is found by. Where words have no spaces between them, those are its characters and their pairs. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const [run, unspaced] of text.normalize('NFKC').matchAll(RUN))
    for (const term of unspaced ? [...run, ...pairsOf([...run])] : ofWord(run)) terms.push(term);
  return terms;
}

/** How much each term of a question says. A whole word says 1. */
export type Question = ReadonlyMap<string, number>;

const SAYS = { word: 1, character: 0.5, pairAcrossWords: 0.3 };

let segmenter: Intl.Segmenter | undefined;

/** The dictionary only weighs the terms, so a text is found even where it would cut a word in the wrong place. */
function* weighUnspaced(run: string): Generator<[string, number]> {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  let before: string[] = [];
  for (const { segment } of segmenter.segment(run)) {
    const characters = [...segment];
    const isTelling = !COMMON_UNSPACED.has(segment);
    const last = before.at(-1);
    const areAlone = before.length === 1 && characters.length === 1;
    if (last && (isTelling || areAlone || !COMMON_UNSPACED.has(before.join('')))) {
      const isWord = areAlone && isTelling && !COMMON_UNSPACED.has(last);
      yield [last + characters[0], isWord ? SAYS.word : SAYS.pairAcrossWords];
    }
    if (isTelling && characters.length === 1) yield [segment, SAYS.character];
    if (isTelling) for (const pair of pairsOf(characters)) yield [pair, SAYS.word];
    before = characters;
  }
}

export function questionOf(text: string): Question {
  const question = new Map<string, number>();
  for (const [run, unspaced] of text.normalize('NFKC').matchAll(RUN)) {
    const weighed = unspaced ? weighUnspaced(run) : ofWord(run).map((term): [string, number] => [term, SAYS.word]);
    for (const [term, says] of weighed) question.set(term, Math.max(says, question.get(term) ?? 0));
  }
  return question;
}

export const wordsOf = (question: Question): string[] =>
  [...question].flatMap(([term, says]) => (says === SAYS.word ? term : []));

const MOST_PATTERNS = 4;
const SHORTEST_STEM = 4;

/** As much of a word as all its forms have. */
function rootOf(word: string): string {
  const stem = stemOf(word);
  const length = [...word].findIndex((letter, at) => letter !== stem[at]);
  return length < SHORTEST_STEM ? word : [...word].slice(0, length).join('');
}

/**
 * Regular expressions for the question's most telling words, to look for in text that is not indexed, in any case.
 * Identifiers come first, and match however they are joined. Of other words, the longer are taken to say more.
 */
export function patternsOf(text: string): string[] {
  const found = new Map<string, number>();
  for (const [run, unspaced] of text.normalize('NFKC').matchAll(RUN)) {
    const parts = run.split(JOINT).map((word) => word.toLowerCase());
    if (unspaced) for (const word of wordsOf(questionOf(run))) found.set(word, 3 * word.length);
    if (unspaced || !ofWord(run).length) continue;
    const last = rootOf(parts.pop() ?? '');
    const pattern = [...parts, last].join('[-_.]*').replaceAll('+', '[+]');
    found.set(pattern, run.length + (parts.length || /\d/.test(run) ? 100 : 0));
  }
  return [...found]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_PATTERNS)
    .map(([pattern]) => pattern);
}

/** A term as one index stores it, by FNV-1a. With the index in the hash, a search reads no other index's part of the index. */
export function keyOf(indexId: string, term: string): number {
  const text = indexId.slice(-12) + term;
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  // A search counts a key by the one below it, so there must be one.
  return hash | 1;
}

const MOST_KEYS = 1800;

/** In order and with their repeats. No more than fit in a page of Postgres. */
export const keysOf = (indexId: string, text: string): Int32Array =>
  Int32Array.from(termsOf(text).slice(0, MOST_KEYS), (term) => keyOf(indexId, term)).sort();
