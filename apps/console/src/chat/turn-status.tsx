import type { OpenTurn, WindowUse } from '@muster/transcript';
import { Hand, WifiOff } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Spinner } from '../ui/button.tsx';
import { isOverlaid } from '../ui/dialog.tsx';
import { useKeys } from '../ui/keys.ts';
import { duration } from '../words/format.ts';
import { t } from '../words/t.ts';
import { useChat } from './chat-context.ts';
import { costOf } from './footer.tsx';
import { TimelineButton } from './timeline.tsx';
import { WindowMeter } from './window.tsx';

const SECOND_ESCAPE_MS = 3000;

function Elapsed({ since }: { since: string }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.floor((now - Date.parse(since)) / 1000);
  return seconds > 0 && <span>{duration(seconds * 1000)}</span>;
}

/** The first Esc goes on to an approval, if one waits. The second stops the turn, even if it has asked again meanwhile. */
function useEscapeTwice(stop: (() => void) | undefined): boolean {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = isArmed ? setTimeout(() => setArmed(false), SECOND_ESCAPE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isArmed]);
  useKeys((event) => {
    if (event.key !== 'Escape' || event.repeat || !stop || isOverlaid()) return;
    // In a shell it is the editor's key.
    if (event.target instanceof Element && event.target.closest('.xterm')) return;
    setArmed(!isArmed);
    if (!isArmed) return;
    event.stopImmediatePropagation();
    stop();
  }, true);
  return isArmed;
}

export function TurnStatus({
  turn,
  window,
  isConnected,
  onCancel,
}: {
  turn: OpenTurn | undefined;
  window: WindowUse | undefined;
  isConnected: boolean;
  onCancel(turnId: string): void;
}): ReactNode {
  const { canWrite } = useChat();
  const isArmed = useEscapeTwice(turn && canWrite ? () => onCancel(turn.id) : undefined);
  const [icon, state] = !isConnected
    ? [<WifiOff key="off" className="warn" />, t('Reconnecting. Turns go on without you.')]
    : turn?.isWaiting && !turn.isStopping
      ? [<Hand key="hand" className="warn" />, t('Waiting for a decision')]
      : [
          turn && <Spinner />,
          turn && (turn.isStopping ? t('Stopping') : turn.isSummarising ? t('Compacting') : t('Working')),
        ];
  return (
    <div className="facts turn-status">
      <span role="status">
        {icon}
        {state}
      </span>
      {turn && <Elapsed since={turn.startedAt} />}
      {Boolean(turn?.spend.pricedCalls) && turn && <span>{costOf(turn.spend)}</span>}
      {turn && <TimelineButton turnId={turn.id} />}
      {turn && isArmed && <strong>{t('Esc again to stop')}</strong>}
      <span className="grow" />
      {window && <WindowMeter use={window} />}
    </div>
  );
}
