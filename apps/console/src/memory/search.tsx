import { SEARCH_QUERY_CHARS } from '@muster/api';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../words/t.ts';

/** It searches on Enter and not on each key, since a search may be a paid call. */
export const SearchBox = ({ onSearch }: { onSearch(words: string): void }): ReactNode => (
  <form
    className="grow"
    onSubmit={(event) => {
      event.preventDefault();
      onSearch(String(new FormData(event.currentTarget).get('q')).trim());
    }}
  >
    <input
      type="search"
      name="q"
      className="whole"
      aria-label={t('Search')}
      placeholder={t('Type, and press Enter to search')}
      maxLength={SEARCH_QUERY_CHARS}
      onChange={({ target }) => target.value || onSearch('')}
    />
  </form>
);

export const OnlyKeywords = ({ problem }: { problem: string | null }): ReactNode =>
  problem && (
    <p className="notice warn">
      <TriangleAlert />
      <span className="wrapped">{t('Only keywords were searched. {problem}', { problem })}</span>
    </p>
  );
