import { toast } from '../ui/toast.tsx';
import { t } from '../words/t.ts';
import { useChat } from './chat-context.ts';
import { useDraft } from './draft.ts';

export interface Quote {
  /** Such as `src/a.ts:3-5`. */
  place: string;
  text: string;
  comment?: string;
}

/** Adds a part of a file to the session's draft. Undefined for someone who may not send one. */
export function useQuote(): ((quote: Quote) => void) | undefined {
  const { id, canWrite } = useChat();
  const draft = useDraft(id);
  function add({ place, text, comment = '' }: Quote): void {
    // Quoted lines are not read for what the person allows or forbids.
    draft.append(`${`${place}\n${text}`.replace(/^/gm, '> ')}\n\n${comment}`);
    toast(t('Added to your message'));
  }
  return canWrite ? add : undefined;
}
