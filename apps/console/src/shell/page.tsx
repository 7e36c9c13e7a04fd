import { PanelLeft } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Store, useStore } from '../store.ts';
import { IconButton } from '../ui/button.tsx';
import { t } from '../words/t.ts';

/** On a narrow screen the sidebar is a drawer. */
export const drawer = new Store(false);
export const waitingCount = new Store(0);
export const hasUnseenFailure = new Store(false);

/** The tab shows how much waits for the person. */
export function useTitle(title: string): void {
  const count = useStore(waitingCount);
  const parts = [useStore(hasUnseenFailure) && t('A turn failed'), title !== 'Muster' && title, 'Muster'];
  const whole = `${count ? `(${count}) ` : ''}${parts.filter(Boolean).join(' · ')}`;
  useEffect(() => {
    document.title = whole;
  }, [whole]);
}

export function TopBar({
  title,
  about,
  children,
}: {
  title: string;
  about?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  useTitle(title);
  return (
    <header className="top-bar">
      <IconButton
        className="on-phone drawer-button"
        data-waiting={useStore(waitingCount) > 0}
        icon={PanelLeft}
        label={t('Show the sessions')}
        onClick={() => drawer.set(true)}
      />
      <h1 className="clipped">{title}</h1>
      <div className="cluster unbroken grow off-phone">{about}</div>
      <div className="cluster unbroken">{children}</div>
    </header>
  );
}
