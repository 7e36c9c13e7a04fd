import type { Row } from '@muster/transcript';
import { useMemo } from 'react';
import { useSearchParams } from 'wouter';

/** The row that the address names: `at` is its key or that of a call in it, and otherwise it is the first of `turn`. */
export function useLinkedRow(rows: readonly Row[]): { linked: Row | undefined; isMatch: boolean } {
  const [params] = useSearchParams();
  const turn = params.get('turn');
  const at = params.get('at');
  return useMemo(() => {
    const ofTurn = turn ? rows.filter(({ turnId }) => turnId === turn) : [];
    const match = ofTurn.find(
      (row) => row.key === at || (row.kind === 'call' && row.nested.some(({ key }) => key === at)),
    );
    return { linked: match ?? ofTurn[0], isMatch: Boolean(match) };
  }, [rows, turn, at]);
}
