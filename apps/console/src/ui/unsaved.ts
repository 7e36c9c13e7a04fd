import { type RefObject, useEffect, useState } from 'react';

/** Knows whether a person has changed a form's fields since it was drawn or saved. */
export class Unsaved {
  private before = '';
  private isTouched = false;

  constructor(private readonly form: RefObject<HTMLFormElement | null>) {}

  /** Not FormData, which leaves out fields that have no name. */
  snapshot(): string {
    const fields = this.form.current?.querySelectorAll<HTMLInputElement>('input:not([readonly]), textarea, select');
    return JSON.stringify([...(fields ?? [])].map(({ value, checked }) => [value, checked]));
  }

  get exists(): boolean {
    return this.isTouched && this.snapshot() !== this.before;
  }

  /** Fields and options may still arrive until the person begins. */
  readonly settle = (): void => {
    if (!this.isTouched) this.before = this.snapshot();
  };

  readonly touch = (): void => {
    this.isTouched = true;
  };

  saved(snapshot: string): void {
    this.before = snapshot;
    this.isTouched = snapshot !== this.snapshot();
  }
}

const forms = new Map<Element, Unsaved>();

export const hasUnsaved = (within: ParentNode): boolean =>
  [...within.querySelectorAll('form')].some((form) => forms.get(form)?.exists);

/** The focus is in one of its fields, or in a dialog that it may have opened. */
export function hasAttention(form: HTMLFormElement | null): boolean {
  const focused = document.activeElement;
  if (!form || !focused) return false;
  return form.contains(focused)
    ? !focused.matches('[type=submit]')
    : focused.closest('dialog')?.contains(form) === false;
}

addEventListener('beforeunload', (event) => hasUnsaved(document) && event.preventDefault());

export function useUnsaved(ref: RefObject<HTMLFormElement | null>): Unsaved {
  const [unsaved] = useState(() => new Unsaved(ref));
  useEffect(() => {
    const form = ref.current;
    if (!form) return;
    unsaved.settle();
    forms.set(form, unsaved);
    return () => void forms.delete(form);
  }, [ref, unsaved]);
  return unsaved;
}
