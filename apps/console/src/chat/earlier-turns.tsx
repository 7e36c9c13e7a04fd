import { ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button.tsx';
import { t } from '../words/t.ts';

export const EARLIER_PX = 48;

/** The turns before those that have been read. */
export interface Earlier {
  exist: boolean;
  isLoading: boolean;
  load(): void;
}

/** Its room stays once the first turn is there, so that the rows do not jump. */
export const EarlierTurns = ({ exist, isLoading, load }: Earlier): ReactNode => (
  <div className="earlier-turns" style={{ height: EARLIER_PX }}>
    {exist && (
      <Button look="quiet" icon={ArrowUp} busy={isLoading} onClick={load}>
        {t('Earlier turns')}
      </Button>
    )}
  </div>
);
