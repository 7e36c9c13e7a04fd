import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Store, useStore } from '../store.ts';
import { explain } from '../words/explain.ts';

interface Toast {
  id: number;
  text: string;
  isProblem: boolean;
}

const toasts = new Store<Toast[]>([]);
let lastId = 0;

export function toast(text: string, isProblem = false): void {
  const id = ++lastId;
  toasts.set([
    ...toasts
      .get()
      .filter((old) => old.text !== text)
      .slice(-2),
    { id, text, isProblem },
  ]);
  setTimeout(() => toasts.set(toasts.get().filter((one) => one.id !== id)), isProblem ? 9000 : 4000);
}

export const toastProblem = (error: unknown): void => toast(explain(error), true);

/** Showing it anew puts it above whatever dialog is open. */
function raise(element: HTMLElement | null): void {
  element?.parentElement?.hidePopover();
  element?.parentElement?.showPopover();
}

export function Toasts(): ReactNode {
  return (
    <div className="toasts" popover="manual" role="status">
      {useStore(toasts).map(({ id, text, isProblem }) => (
        <p key={id} ref={raise} className="toast">
          {isProblem && <CircleAlert className="bad" />}
          {text}
        </p>
      ))}
    </div>
  );
}
