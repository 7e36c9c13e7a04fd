import type { Similarity } from '@muster/contracts';
import type { Question } from './terms.ts';

export const BM25 = { saturation: 1.2, length: 0.75 };

/** The least relevance of each kind of match. */
export const RELEVANCE = { strong: 0.75, medium: 0.5, weak: 0.25 };

/** What one search may cost, however much is stored. */
const MOST = { terms: 24, rarePassages: 1000, commonTerms: 4 };
/** A term that more of the passages have narrows nothing down. */
const EVERYWHERE = 0.25;
/** Among fewer, even that costs nothing. */
const FEW = 20_000;
/** With so many better passages, worse ones would not be among the results. */
const ENOUGH = 40;
/** Among a few texts, no word is known to be rare or common. */
const UNSEEN_PASSAGES = 20;

export interface KeywordPlan {
  /** They are scaled so that a passage which has what matters of the question comes to 1. */
  weights: ReadonlyMap<string, number>;
  /** Every passage with one of these is scored. */
  rare: string[];
  /** Of the passages that have all of one of these sets of common terms, a sample is. */
  sampled: string[][];
}

/** All the common terms, then pairs of the three that say most, then the first alone, until enough can be expected. */
function samplesOf(common: readonly string[], shareOf: (term: string) => number, passages: number): string[][] {
  const telling = common
    .filter((term, at) => !at || shareOf(term) < EVERYWHERE || passages < FEW)
    .slice(0, MOST.commonTerms);
  const [first = '', second = '', third = ''] = telling;
  const pairs = third
    ? [
        [first, second],
        [first, third],
        [second, third],
      ]
    : [];
  const sampled: string[][] = [];
  for (const sets of telling.length ? [[telling], pairs, second ? [[first]] : []] : []) {
    sampled.push(...sets);
    const expected = sets.map((terms) => terms.reduce((count, term) => count * shareOf(term), passages));
    if (expected.reduce((sum, count) => sum + count, 0) >= ENOUGH) break;
  }
  return sampled;
}

/** `counts` says how many of the passages have each term. */
export function planKeywords(question: Question, counts: ReadonlyMap<string, number>, passages: number): KeywordPlan {
  const countOf = (term: string): number => counts.get(term) ?? 0;
  const weighed = Array.from(question, ([term, says]) => ({
    term,
    says,
    weight: says * Math.log(1 + (passages + UNSEEN_PASSAGES) / (Math.max(countOf(term), 1) + 1)),
  })).sort((a, b) => b.weight - a.weight);
  // Nothing holds every word of a long message, so only a few are expected.
  const expected = Math.ceil(Math.sqrt(weighed.filter(({ says }) => says === 1).length)) + 1;
  const meant = weighed.filter(({ says, term }) => says >= 0.5 || countOf(term));
  const whole = meant.slice(0, expected).reduce((sum, { weight }) => sum + weight, 0);

  const found = weighed.filter(({ term }) => countOf(term)).slice(0, MOST.terms);
  const rare: string[] = [];
  const common: string[] = [];
  let room = MOST.rarePassages;
  for (const { term } of found) {
    const fits = countOf(term) <= room;
    (fits ? rare : common).push(term);
    if (fits) room -= countOf(term);
  }
  const weights = new Map(found.map(({ term, weight }) => [term, weight / whole]));
  return { weights, rare, sampled: samplesOf(common, (term) => countOf(term) / passages, passages) };
}

export interface KeywordMatch {
  id: number;
  bm25: number;
  /** The sum of the weights of the terms that it has. */
  covered: number;
}

export interface NearMatch {
  id: number;
  cosine: number;
}

export interface Hit {
  id: number;
  /** Only for the order. */
  score: number;
  relevance: number;
  /** Its keywords alone make it a match. */
  byKeyword: boolean;
}

/** Puts a model's own thresholds at the same three points for every model. */
function relevanceOf(cosine: number, similarity: Similarity): number {
  const kinds = ['weak', 'medium', 'strong'] as const;
  const points = [...kinds.map((kind) => ({ x: similarity[kind], y: RELEVANCE[kind] })), { x: 1, y: 1 }];
  const from = points.findLast(({ x }) => x <= cosine);
  const to = points.find(({ x }) => x > cosine);
  return from ? from.y + (to ? ((to.y - from.y) * (cosine - from.x)) / (to.x - from.x) : 0) : 0;
}

/** Either kind of evidence can make a hit, and both make a better one. */
export function hitsOf(keywords: readonly KeywordMatch[], near: readonly NearMatch[], similarity: Similarity): Hit[] {
  const byKeywords = new Map(keywords.map((match) => [match.id, match]));
  const byMeaning = new Map(near.map(({ id, cosine }) => [id, relevanceOf(cosine, similarity)]));
  return Array.from(new Set([...byKeywords.keys(), ...byMeaning.keys()]), (id): Hit => {
    const { bm25 = 0, covered = 0 } = byKeywords.get(id) ?? {};
    const meaning = byMeaning.get(id) ?? 0;
    return {
      id,
      score: 1 - (1 - meaning * 0.9) / (1 + 2 * bm25),
      relevance: Math.round(Math.min(Math.max(covered, meaning), 1) * 1000) / 1000,
      byKeyword: covered >= RELEVANCE.weak - 1e-6,
    };
  }).filter(({ score }) => score > 0);
}

/** The hits of a message's parts, each by its best, and the best first. */
export function merged(lists: readonly (readonly Hit[])[]): Hit[] {
  const best = new Map<number, Hit>();
  for (const hit of lists.flat()) {
    const { score, relevance, byKeyword } = best.get(hit.id) ?? hit;
    best.set(hit.id, {
      id: hit.id,
      score: Math.max(score, hit.score),
      relevance: Math.max(relevance, hit.relevance),
      byKeyword: byKeyword || hit.byKeyword,
    });
  }
  return [...best.values()].sort((a, b) => b.score - a.score || b.id - a.id);
}
