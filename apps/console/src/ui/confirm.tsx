import type { ReactNode } from 'react';
import { Store, useStore } from '../store.ts';
import { t } from '../words/t.ts';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';

interface Question {
  title: string;
  text: string;
  /** What the button says that goes ahead. */
  action: string;
  /** What the other says, if not Cancel. */
  otherwise?: string;
}

const asked = new Store<(Question & { answer(yes: boolean): void }) | null>(null);

/** Asks before something that cannot be taken back. */
export const confirm = (question: Question): Promise<boolean> =>
  new Promise<boolean>((answer) => asked.set({ ...question, answer })).finally(() => asked.set(null));

export function Confirmations(): ReactNode {
  const question = useStore(asked);
  if (!question) return null;
  return (
    <Dialog title={question.title} onClose={() => question.answer(false)}>
      <p className="wrapped">{question.text}</p>
      <div className="cluster end">
        <Button onClick={() => question.answer(false)}>{question.otherwise ?? t('Cancel')}</Button>
        <Button look="danger" type="submit" onClick={() => question.answer(true)}>
          {question.action}
        </Button>
      </div>
    </Dialog>
  );
}
