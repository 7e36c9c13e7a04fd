import { type Hit, RELEVANCE } from '@muster/search';
import type { Recalled } from '../contract/values.ts';

/** The words that matched may be anywhere in it, so a keyword match is never shortened. */
export function shownOf({ relevance, byKeyword }: Pick<Hit, 'relevance' | 'byKeyword'>): Recalled['shown'] {
  if (byKeyword || relevance >= RELEVANCE.strong) return 'full';
  return relevance >= RELEVANCE.medium ? 'line' : 'index';
}
