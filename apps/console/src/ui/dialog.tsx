import { X } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { t } from '../words/t.ts';
import { Button, IconButton } from './button.tsx';
import { isComposing } from './keys.ts';
import { Boundary } from './problem.tsx';
import { hasUnsaved } from './unsaved.ts';

interface DialogProps {
  title: string;
  onClose(): void;
  /** A palette has no heading, and closes on a click outside it, since nothing in it can be lost. */
  shape?: 'form' | 'wide' | 'palette';
  actions?: ReactNode;
  children: ReactNode;
}

const Discarding = ({ onDiscard, onKeep }: { onDiscard(): void; onKeep(): void }): ReactNode => (
  <Dialog title={t('Discard your changes?')} onClose={onKeep}>
    <div className="cluster end">
      <Button look="danger" onClick={onDiscard}>
        {t('Discard')}
      </Button>
      <Button look="primary" type="submit" onClick={onKeep}>
        {t('Keep editing')}
      </Button>
    </div>
  </Dialog>
);

/** Open for as long as it is drawn. The browser's own dialog keeps the focus inside, and gives it back. */
export function Dialog({ title, onClose, shape = 'form', actions, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const [isAsking, setAsking] = useState(false);
  const leave = (): void => (ref.current && hasUnsaved(ref.current) ? setAsking(true) : onClose());
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input:not([readonly]), textarea, [type=submit]')?.focus();
    return () => dialog?.close();
  }, []);
  return createPortal(
    <dialog
      ref={ref}
      className={`dialog ${shape}`}
      aria-label={title}
      onCancel={(event) => {
        // A file chooser's own "cancel" also comes by here.
        if (event.target !== ref.current) return;
        event.preventDefault();
        leave();
      }}
      onKeyDown={(event) => {
        if (event.key !== 'Escape' || event.defaultPrevented || isComposing(event.nativeEvent)) return;
        // The browser would close it on a second Esc, whatever becomes of the first.
        event.preventDefault();
        event.stopPropagation();
        leave();
      }}
      onPointerDown={(event) => shape !== 'form' && event.target === ref.current && leave()}
    >
      {shape !== 'palette' && (
        <header>
          <h2>{title}</h2>
          {actions}
          <IconButton icon={X} label={t('Close')} onClick={leave} />
        </header>
      )}
      <div className="dialog-body">
        <Boundary>{children}</Boundary>
      </div>
      {isAsking && <Discarding onDiscard={onClose} onKeep={() => setAsking(false)} />}
    </dialog>,
    document.body,
  );
}

/** While one is open, the page's own keys rest. */
export const isOverlaid = (): boolean => document.querySelector('dialog[open], [role=menu]') !== null;
