import { useEffect, useEffectEvent } from 'react';

export const MOD = /Mac|iPhone|iPad/.test(navigator.platform) ? '⌘' : 'Ctrl';

/** An input method's own Enter and Esc pick or drop a candidate. Safari tells so only by the key's code. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

export const isTyping = ({ target }: KeyboardEvent): boolean =>
  target instanceof Element && target.matches('input, textarea, select');

/** Hears the keys of the whole page. An `early` listener hears them before all others. */
export function useKeys(listener: (event: KeyboardEvent) => void, early = false): void {
  const hear = useEffectEvent((event: KeyboardEvent) => isComposing(event) || listener(event));
  useEffect(() => {
    addEventListener('keydown', hear, early);
    return () => removeEventListener('keydown', hear, early);
  }, [early]);
}
