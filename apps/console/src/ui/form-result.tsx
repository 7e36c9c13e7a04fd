import { type ReactNode, type RefObject, useCallback, useSyncExternalStore } from 'react';

interface Props {
  form: RefObject<HTMLFormElement | null>;
  /** Whether the fields still hold what the result was made of. */
  isCurrent(): boolean;
  children: ReactNode;
}

export function FormResult({ form, isCurrent, children }: Props): ReactNode {
  const subscribe = useCallback(
    (onChange: () => void) => {
      const element = form.current;
      // An added row, and a picker's hidden field, send no event.
      const observer = new MutationObserver(onChange);
      if (element) observer.observe(element, { subtree: true, childList: true, attributeFilter: ['value'] });
      element?.addEventListener('input', onChange);
      return () => {
        observer.disconnect();
        element?.removeEventListener('input', onChange);
      };
    },
    [form],
  );
  return useSyncExternalStore(subscribe, isCurrent) && children;
}
