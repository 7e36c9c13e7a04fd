import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { Button } from '../ui/button.tsx';
import { isComposing } from '../ui/keys.ts';
import { t } from '../words/t.ts';

/** However it is closed, what has been typed in it is handed on. */
export function LineComment({ onComment, onClose }: { onComment(text: string): void; onClose(): void }): ReactNode {
  const typed = useRef('');
  const box = useRef<HTMLInputElement>(null);
  const handOn = useEffectEvent(() => typed.current.trim() && onComment(typed.current.trim()));
  useEffect(() => {
    box.current?.focus();
    return () => void handOn();
  }, []);
  return (
    <div className="line-comment cluster unbroken">
      <input
        ref={box}
        className="grow"
        aria-label={t('Comment for the agent')}
        placeholder={t('Comment for the agent')}
        onChange={({ target }) => {
          typed.current = target.value;
        }}
        onKeyDown={(event) => {
          if (isComposing(event.nativeEvent) || (event.key !== 'Enter' && event.key !== 'Escape')) return;
          event.preventDefault();
          event.stopPropagation();
          onClose();
        }}
      />
      <Button look="primary" onClick={onClose}>
        {t('Add to the message')}
      </Button>
    </div>
  );
}
