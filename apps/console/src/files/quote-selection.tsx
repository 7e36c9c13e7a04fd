import { TextQuote } from 'lucide-react';
import { type ReactNode, type RefObject, useEffect, useState } from 'react';
import { focusComposer } from '../chat/composer.tsx';
import { useQuote } from '../chat/quoting.ts';
import { Button } from '../ui/button.tsx';
import { t } from '../words/t.ts';

interface Selected {
  lines: string;
  text: string;
}

/** The part of the page's selection that is inside `code`. */
function selectedIn(code: Element): Selected | undefined {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  if (!range?.intersectsNode(code)) return undefined;
  const inside = new Range();
  inside.selectNodeContents(code);
  const before = inside.cloneRange();
  if (code.contains(range.startContainer)) inside.setStart(range.startContainer, range.startOffset);
  if (code.contains(range.endContainer)) inside.setEnd(range.endContainer, range.endOffset);
  before.setEnd(inside.startContainer, inside.startOffset);
  const text = inside.toString().trimEnd();
  const first = before.toString().split('\n').length;
  const last = first + text.split('\n').length - 1;
  return text ? { lines: first === last ? `${first}` : `${first}-${last}`, text } : undefined;
}

export function QuoteSelection({ code, path }: { code: RefObject<Element | null>; path: string }): ReactNode {
  const quote = useQuote();
  const [selected, setSelected] = useState<Selected>();
  useEffect(() => {
    const read = (): void => setSelected(code.current ? selectedIn(code.current) : undefined);
    document.addEventListener('selectionchange', read);
    return () => document.removeEventListener('selectionchange', read);
  }, [code]);
  if (!quote || !selected) return null;
  return (
    <Button
      look="primary"
      className="quote-selection"
      icon={TextQuote}
      // A press would else clear the selection, and the button with it.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => {
        quote({ place: `${path}:${selected.lines}`, text: selected.text });
        getSelection()?.removeAllRanges();
        requestAnimationFrame(focusComposer);
      }}
    >
      {t('Add to the message')}
    </Button>
  );
}
