import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { Store, useStore } from '../store.ts';
import { FOCUSABLE_SCROLLER } from './code.tsx';
import type { typeset } from './typeset.ts';

/** KaTeX and its fonts are large, so they are fetched when a formula is first shown. */
const typesetter = new Store<typeof typeset | null>(null);

/** Until it is drawn, and if it cannot be, it shows as it was written. */
export function Formula({ tex, isBlock }: { tex: string; isBlock: boolean }): ReactNode {
  const draw = useStore(typesetter);
  const target = useRef<HTMLSpanElement>(null);
  const [isDrawn, setDrawn] = useState(false);
  useLayoutEffect(() => {
    if (draw && target.current) return setDrawn(draw(tex, isBlock, target.current));
    import('./typeset.ts').then(
      (loaded) => typesetter.set(loaded.typeset),
      () => {},
    );
  }, [draw, tex, isBlock]);
  return (
    <span className={isBlock ? 'formula block' : 'formula'} {...(isBlock && FOCUSABLE_SCROLLER)}>
      <span ref={target} hidden={!isDrawn} />
      {!isDrawn && <code>{tex}</code>}
    </span>
  );
}
