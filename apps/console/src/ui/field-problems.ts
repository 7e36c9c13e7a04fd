import type { Issue } from '@muster/api';
import { createContext, type RefObject, useLayoutEffect, useState } from 'react';
import { describeIssue, issuesIn, issueText } from '../words/explain.ts';
import { fieldName } from '../words/fields.ts';

/** What a form itself finds wrong with the control of that name. */
export class FieldError extends Error {
  constructor(
    readonly control: string,
    message: string,
  ) {
    super(message);
  }
}

/** By the ids of the controls' labels. */
export const FieldProblems = createContext<ReadonlyMap<string, string>>(new Map());

interface Placed {
  beside: Map<string, string>;
  /** What belongs to no control, and is shown at the form's end. */
  rest: unknown;
}

const fieldsIn = (form: HTMLFormElement | null): HTMLElement[] => [
  ...(form?.querySelectorAll<HTMLElement>('[data-answers-to]') ?? []),
];

/** The control for `source.url` answers to that or, failing that, to `url` or to `source`. */
function fieldFor(form: HTMLFormElement | null, path: string): HTMLElement | undefined {
  const fields = fieldsIn(form);
  return [path, ...(path.match(/[a-z]\w*/gi) ?? []).reverse()]
    .map((name) => fields.filter(({ dataset }) => dataset.answersTo?.split(' ').includes(name)))
    .find((found) => found.length === 1)?.[0];
}

export const labelFor = (form: HTMLFormElement | null, field: string): string =>
  fieldFor(form, field)?.querySelector('label')?.textContent ?? fieldName(field);

function place(form: HTMLFormElement | null, error: unknown): Placed & { first?: HTMLElement } {
  const isOwn = error instanceof FieldError;
  const issues: Issue[] = isOwn ? [{ field: error.control, message: error.message }] : issuesIn(error);
  const found = issues.map((issue) => ({ issue, field: fieldFor(form, issue.field) }));
  const first = fieldsIn(form).find((one) => found.some(({ field }) => field === one));
  if (!first) return { beside: new Map(), rest: error };
  const beside = found.flatMap(({ issue, field }): [string, string][] =>
    field ? [[field.id, isOwn ? issue.message : issueText(issue)]] : [],
  );
  const rest = found.flatMap(({ issue, field }) => (field ? [] : describeIssue(issue))).join(' ');
  // Of several issues with one control, the first is shown.
  return { beside: new Map(beside.reverse()), rest, first };
}

/** Puts each issue of a refusal beside its control, and takes the person to the first. It goes when the control is changed. */
export function useFieldProblems(form: RefObject<HTMLFormElement | null>, error: unknown): Placed {
  const [placed, setPlaced] = useState<Placed>({ beside: new Map(), rest: null });
  useLayoutEffect(() => {
    const { first, ...now } = place(form.current, error);
    setPlaced(now);
    if (!first) return undefined;
    for (const id of now.beside.keys()) document.getElementById(id)?.closest('details')?.setAttribute('open', '');
    first.querySelector<HTMLElement>('input, textarea, select')?.focus();

    const forget = ({ target }: Event): void => {
      const id = target instanceof Element && target.closest('[data-answers-to]')?.id;
      setPlaced(({ beside, rest }) => ({ beside: new Map([...beside].filter(([key]) => key !== id)), rest }));
    };
    // On the document, it comes after React's own listener, which a controlled field needs first.
    document.addEventListener('input', forget);
    return () => document.removeEventListener('input', forget);
  }, [form, error]);
  return placed;
}
