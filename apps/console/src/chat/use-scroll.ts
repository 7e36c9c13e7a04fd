import { type RefObject, useLayoutEffect, useRef, useState } from 'react';

const NEAR_PX = 40;

interface Following {
  scroller: RefObject<HTMLDivElement | null>;
  isFollowing: boolean;
  follow(isFollowing: boolean): void;
}

/** Keeps the end in view as the content grows, until the person scrolls up. Scrolling back down follows again. */
export function useFollowEnd(atFirst: boolean): Following {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(atFirst);
  // Until its rows are measured, a long list looks as if it fitted. That must not undo a start away from the end.
  const isAtFirstPlace = useRef(!atFirst);
  const [{ follow }] = useState(() => ({
    follow(isFollowing: boolean): void {
      following.current = isFollowing;
      if (isFollowing) isAtFirstPlace.current = false;
      setShown(isFollowing);
      if (isFollowing) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    },
  }));
  const [isFollowing, setShown] = useState(atFirst);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return undefined;
    let last = { top: element.scrollTop, height: element.scrollHeight };
    const isAtEnd = (): boolean => element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_PX;
    const note = (): void => {
      last = { top: element.scrollTop, height: element.scrollHeight };
    };
    function onScroll(this: HTMLElement): void {
      // Rows are measured as they come into view, which moves the scroll position too.
      const byPerson = this.scrollHeight === last.height;
      if (byPerson && this.scrollTop < last.top && !isAtEnd()) follow(false);
      else if (this.scrollTop > last.top && isAtEnd() && !following.current) follow(true);
      note();
    }
    // While an answer streams, the height is never still, so the person's own gestures count as well.
    const onWheel = ({ deltaY }: WheelEvent): void => void (deltaY < 0 && element.scrollTop > 0 && follow(false));
    const observer = new ResizeObserver(() => {
      const fits = element.scrollHeight <= element.clientHeight;
      if (isAtFirstPlace.current) setShown(fits);
      else if (following.current || fits) follow(true);
      note();
    });
    observer.observe(element);
    observer.observe(element.firstElementChild);
    element.addEventListener('scroll', onScroll, { passive: true });
    element.addEventListener('wheel', onWheel, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', onScroll);
      element.removeEventListener('wheel', onWheel);
    };
  }, [follow]);

  return { scroller, isFollowing, follow };
}
