import { isPersonsTurn, routes } from '@muster/api';
import { type FooterRow, type Snapshot, startingMessage } from '@muster/transcript';
import { Play, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { client } from '../api/cache.ts';
import { useAction } from '../api/hooks.ts';
import { Button } from '../ui/button.tsx';
import { t } from '../words/t.ts';

interface GoOnProps {
  snapshot: Snapshot;
  /** Waits for the settings on the screen to be the session's. */
  ready(): Promise<void>;
  onSent(): void;
}

/** Retry after a turn that failed, and Continue after one that was stopped before the model was done. */
export function GoOnButton({ snapshot, ready, onSent }: GoOnProps): ReactNode {
  const goOn = useAction(async ({ turnId: id, end }: FooterRow) => {
    await ready();
    // A turn is taken up once, so its id serves as the key.
    await client.call(end.error ? routes.retryTurn : routes.continueTurn, { params: { id }, idempotencyKey: id });
    onSent();
  });
  if (snapshot.turn || startingMessage(snapshot)) return null;
  const last = snapshot.rows.findLast((row) => row.kind === 'footer' && (row.ran || row.end.error));
  if (last?.kind !== 'footer') return null;
  const message = snapshot.rows.find(({ kind, turnId }) => kind === 'message' && turnId === last.turnId);
  const mayRetry = last.end.error && message?.kind === 'message' && isPersonsTurn(message);
  if (!mayRetry && !last.end.stopReason) return null;
  return (
    <div className="cluster">
      <Button icon={mayRetry ? RotateCw : Play} busy={goOn.isPending} onClick={() => goOn.mutate(last)}>
        {mayRetry ? t('Retry') : t('Continue')}
      </Button>
    </div>
  );
}
