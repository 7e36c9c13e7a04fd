import {
  type ComponentProps,
  type ReactNode,
  type SyntheticEvent,
  use,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
  useState,
} from 'react';
import { Edit, EditConflict, type Save } from '../api/edits.ts';
import { useAction } from '../api/hooks.ts';
import { t } from '../words/t.ts';
import { Button, CopyButton } from './button.tsx';
import { Conflict } from './conflict.tsx';
import { FieldError, FieldProblems, labelFor, useFieldProblems } from './field-problems.ts';
import { FormResult } from './form-result.tsx';
import { Problem } from './problem.tsx';
import { toast } from './toast.tsx';
import { hasAttention, useUnsaved } from './unsaved.ts';

/** What was entered in a form, by the fields' names. */
export class FormValues {
  constructor(private readonly data: FormData) {}

  /** As it was typed, for a password. */
  exact(name: string): string {
    return String(this.data.get(name) ?? '');
  }

  text(name: string): string {
    return this.exact(name).trim();
  }

  /** Undefined if it was left empty. */
  given(name: string): string | undefined {
    return this.text(name) || undefined;
  }

  /** People write 128,000 and 128 000. */
  number(name: string): number | undefined {
    const digits = this.text(name)
      .normalize('NFKC')
      .replace(/[,\s_](?=\d{3}\b)/g, '');
    if (/^\d*$/.test(digits)) return digits ? Number(digits) : undefined;
    throw new FieldError(name, t('“{text}” is not a whole number.', { text: this.text(name) }));
  }

  /** As it stands on a price list: $2.50, .5, 1,000 */
  usd(name: string): string | undefined {
    return this.given(name)
      ?.normalize('NFKC')
      .replace(/^\$\s*/, '')
      .replace(/^[1-9]\d{0,2}(,\d{3})+\b/, (whole) => whole.replaceAll(',', ''))
      .replace(/^\./, '0.');
  }

  lines(name: string): string[] {
    return this.text(name)
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  }

  /** NAME=value on each line, as in a shell or an env file. */
  variables(name: string): Record<string, string> {
    const pairs = this.lines(name)
      .filter((line) => !line.startsWith('#'))
      .map((line, at) => {
        const [, key, , value] = /^(?:export\s+)?([A-Za-z_]\w*)\s*=\s*(["']?)(.*)\2$/.exec(line) ?? [];
        if (key === undefined || value === undefined)
          throw new FieldError(name, t('Variable {n} is not written as NAME=value.', { n: at + 1 }));
        return [key, value];
      });
    return Object.fromEntries(pairs);
  }

  checked(name: string): boolean {
    return this.data.has(name);
  }

  all(name: string): string[] {
    return this.data.getAll(name).map(String);
  }
}

interface FormProps {
  /** The thing that it edits, and saves with `save`. */
  of?: object | undefined;
  onSubmit(entered: FormValues, save: Save): Promise<unknown>;
  /** What the button says. Without it the form saves settings, and says so when it has. */
  action?: string;
  look?: 'primary' | 'danger';
  /** More buttons, beside that one. */
  extra?: ReactNode;
  /** What came of submitting it, such as a preview. It is shown only while the fields are as they were then. */
  result?: ReactNode;
  locked?: boolean;
  children?: ReactNode;
}

/** Follows the thing while nobody is at work in the form. `round` counts the times that its fields began anew. */
function useEdit(thing: object | undefined, isInUse: () => boolean): { edit: Edit; round: number } {
  const [state, setState] = useState(() => ({ edit: new Edit(thing), round: 0 }));
  const follow = useEffectEvent((latest: object | undefined) => {
    if (latest !== state.edit.shown && !isInUse()) setState({ edit: new Edit(latest), round: state.round + 1 });
  });
  useEffect(() => follow(thing), [thing]);
  return state;
}

/** On a refusal it says why, and keeps what was entered. */
export function Form({
  of: thing,
  onSubmit,
  action,
  look = 'primary',
  extra,
  result,
  locked,
  children,
}: FormProps): ReactNode {
  const ref = useRef<HTMLFormElement>(null);
  const unsaved = useUnsaved(ref);
  const [answered, setAnswered] = useState<string>();
  const { edit, round } = useEdit(thing, () => unsaved.exists || hasAttention(ref.current));
  const { mutate, isPending, error } = useAction((entered: FormValues) => onSubmit(entered, edit.save), {
    showsError: true,
  });
  const { beside, rest } = useFieldProblems(ref, error);
  useEffect(() => void (round && unsaved.saved(unsaved.snapshot())), [round, unsaved]);
  function submit(event: SyntheticEvent<HTMLFormElement, SubmitEvent>): void {
    event.preventDefault();
    // React hands an event on through a portal, to the form that opened the dialog.
    event.stopPropagation();
    if (isPending) return;
    const sent = unsaved.snapshot();
    mutate(new FormValues(new FormData(event.currentTarget, event.nativeEvent.submitter)), {
      onSuccess() {
        unsaved.saved(sent);
        setAnswered(sent);
        if (!action) toast(t('Saved.'));
      },
    });
  }
  function overrule(conflict: EditConflict): void {
    edit.overrule(conflict);
    ref.current?.requestSubmit();
  }
  return (
    <form
      ref={ref}
      onSubmit={submit}
      onPointerDownCapture={unsaved.settle}
      onKeyDownCapture={unsaved.settle}
      onInput={unsaved.touch}
      onClickCapture={unsaved.touch}
    >
      <fieldset className="fields" disabled={locked}>
        <FieldProblems key={round} value={beside}>
          {children}
        </FieldProblems>
        {error instanceof EditConflict ? (
          <Conflict
            conflict={error}
            labelOf={(field) => labelFor(ref.current, field)}
            onOverrule={() => overrule(error)}
          />
        ) : (
          <Problem error={rest} />
        )}
        {!locked && (
          <div className="cluster actions">
            <Button look={look} type="submit" busy={isPending}>
              {action ?? t('Save')}
            </Button>
            {extra}
          </div>
        )}
        {result && (
          <FormResult form={ref} isCurrent={() => unsaved.snapshot() === answered}>
            {result}
          </FormResult>
        )}
      </fieldset>
    </form>
  );
}

interface Labels {
  label: string;
  hint?: string;
}

interface FieldLabels extends Labels {
  name?: string;
  /** The fields of the request that it fills, if they are not called as it is. A refusal about one is shown beside it. */
  fills?: string;
  /** What is wrong with its value. It stands in the hint's place. */
  problem?: string;
}

type Ids = Pick<ComponentProps<'input'>, 'id' | 'aria-describedby' | 'aria-invalid'>;

export function Labelled({
  label,
  hint,
  name,
  fills,
  problem: given,
  children,
}: FieldLabels & { children(ids: Ids): ReactNode }): ReactNode {
  const id = useId();
  const refused = use(FieldProblems).get(`${id}-field`);
  const problem = given ?? refused;
  return (
    <div className="field" id={`${id}-field`} data-answers-to={[name, fills].join(' ')}>
      <label htmlFor={id}>{label}</label>
      {children({
        id,
        'aria-describedby': (problem ?? hint) && `${id}-hint`,
        'aria-invalid': problem ? true : undefined,
      })}
      {problem && (
        <small id={`${id}-hint`} className="bad" role="alert">
          {problem}
        </small>
      )}
      {hint && !problem && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

const LITERAL = { autoComplete: 'off', autoCapitalize: 'off', spellCheck: false };

export const Field = ({ label, hint, problem, fills, ...props }: FieldLabels & ComponentProps<'input'>): ReactNode => (
  <Labelled label={label} hint={hint} problem={problem} name={props.name} fills={fills}>
    {(ids) => <input {...LITERAL} {...ids} {...props} />}
  </Labelled>
);

export const Lines = ({
  label,
  hint,
  problem,
  fills,
  ...props
}: FieldLabels & ComponentProps<'textarea'>): ReactNode => (
  <Labelled label={label} hint={hint} problem={problem} name={props.name} fills={fills}>
    {(ids) => <textarea className="mono" rows={2} {...LITERAL} {...ids} {...props} />}
  </Labelled>
);

type SelectProps = ComponentProps<'select'> & { options: readonly (readonly [value: string, text: string])[] };

export const BareSelect = ({ options, ...props }: SelectProps): ReactNode => (
  <select {...props}>
    {options.map(([value, text]) => (
      <option key={value} value={value}>
        {text}
      </option>
    ))}
  </select>
);

export const Select = ({ label, hint, problem, fills, ...props }: FieldLabels & SelectProps): ReactNode => (
  <Labelled label={label} hint={hint} problem={problem} name={props.name} fills={fills}>
    {(ids) => <BareSelect {...ids} {...props} />}
  </Labelled>
);

export const optionsOf = <Value extends string>(
  values: readonly Value[],
  nameOf: (value: Value) => string = String,
): [string, string][] => values.map((value) => [value, nameOf(value)]);

export const Checkbox = ({ label, hint, ...props }: Labels & ComponentProps<'input'>): ReactNode => (
  <label className="checkbox">
    <input type="checkbox" {...props} />
    <span>
      {label}
      {hint && <small>{hint}</small>}
    </span>
  </label>
);

/** A link or a token, to be taken elsewhere. */
export const Copyable = ({ value, ...labels }: Labels & { value: string }): ReactNode => (
  <Labelled {...labels}>
    {(ids) => (
      <div className="cluster unbroken">
        <input {...ids} className="mono grow" readOnly value={value} onFocus={(event) => event.target.select()} />
        <CopyButton text={value} />
      </div>
    )}
  </Labelled>
);
