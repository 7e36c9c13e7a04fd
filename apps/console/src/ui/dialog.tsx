import { X } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { createPortal } from 'react-dom';
import { t } from '../words/t.ts';
import { IconButton } from './button.tsx';
import { Boundary } from './problem.tsx';

interface DialogProps {
  title: string;
  onClose(): void;
  /** A palette has no heading, and closes on a click outside it, since nothing in it can be lost. */
  shape?: 'form' | 'wide' | 'palette';
  actions?: ReactNode;
  children: ReactNode;
}

/** Open for as long as it is drawn. The browser's own dialog keeps the focus inside, and gives it back. */
export function Dialog({ title, onClose, shape = 'form', actions, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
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
        onClose();
      }}
      onPointerDown={(event) => shape !== 'form' && event.target === ref.current && onClose()}
    >
      {shape !== 'palette' && (
        <header>
          <h2>{title}</h2>
          {actions}
          <IconButton icon={X} label={t('Close')} onClick={onClose} />
        </header>
      )}
      <div className="dialog-body">
        <Boundary>{children}</Boundary>
      </div>
    </dialog>,
    document.body,
  );
}

/** While one is open, the page's own keys rest. */
export const isOverlaid = (): boolean => document.querySelector('dialog[open], [role=menu]') !== null;
