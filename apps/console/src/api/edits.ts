import { canonicalJson, type ResponseOf, type Route, readerOf, routes } from '@muster/api';
import type { Input } from '@muster/client';
import { t } from '../words/t.ts';
import { client, hasStatus } from './cache.ts';

type Fields = Record<string, unknown>;

/** Someone has changed fields that this form changes too. */
export class EditConflict extends Error {
  constructor(readonly theirs: Fields) {
    super(`Changed by someone else: ${Object.keys(theirs).join(', ')}`);
  }
}

interface Options {
  /** Picks the fields from the thing, where it is not shaped like the body. */
  fieldsOf?(thing: never): object | null;
  /** If one of these has changed, all are sent. */
  together?: readonly string[];
}

/** Like `client.call` for a PUT or PATCH, with all of a form's fields in its body. */
export type Save = <R extends Route>(route: R, input: Input<R>, options?: Options) => Promise<ResponseOf<R>>;

const TRIES = 3;

const isSame = (a: unknown, b: unknown): boolean => canonicalJson(a) === canonicalJson(b);
const pick = (fields: Fields, names: readonly string[]): Fields =>
  Object.fromEntries(names.map((name) => [name, fields[name]]));

function changedIn(entered: Fields, base: Fields, route: Route, together: readonly string[]): string[] {
  const given = Object.keys(entered).filter((name) => route.method === 'PUT' || entered[name] !== undefined);
  const isChanged = (name: string): boolean => !isSame(entered[name], base[name]);
  const sendsGroup = given.some((name) => together.includes(name) && isChanged(name));
  return given.filter((name) => isChanged(name) || (sendsGroup && together.includes(name)));
}

/** One thing that a form edits. It sends what the person changed, and leaves alone what others have changed. */
export class Edit {
  /** What this form has saved since. */
  private saved: Fields = {};
  /** Values that a save may replace: others' that the person has seen, and the server's spelling of their own. */
  private overruled: Fields = {};

  /** `shown` is the thing as the form's fields began with it. */
  constructor(readonly shown: object | undefined) {}

  overrule({ theirs }: EditConflict): void {
    this.overruled = { ...this.overruled, ...theirs };
  }

  readonly save: Save = async (route, input, { fieldsOf = (thing: object) => thing, together = [] } = {}) => {
    const reader = readerOf(routes, route);
    if (!reader || !this.shown) throw new Error(`This form has not read ${route.path}.`);
    const entered: Fields = Object(input).body;
    const base: Fields = { ...fieldsOf(this.shown as never), ...this.saved };
    const changed = changedIn(entered, base, route, together);
    for (let tries = 1; ; tries++) {
      const response = await client.open(reader, { params: Object(input).params } as Input<Route>);
      const current: Fields = { ...fieldsOf((await response.json()) as never) };
      const seen = { ...base, ...this.overruled };
      const clashing = changed.filter((name) => ![seen, entered].some((one) => isSame(one[name], current[name])));
      if (clashing.length) throw new EditConflict(pick(current, clashing));
      const body = { ...(route.method === 'PUT' && pick(current, Object.keys(entered))), ...pick(entered, changed) };
      try {
        const headers = { 'if-match': response.headers.get('etag') ?? '*' };
        const answer = await client.call(route, { ...input, body, headers });
        const stored: Fields = { ...fieldsOf(answer as never) };
        this.saved = {
          ...this.saved,
          ...pick(
            entered,
            changed.filter((name) => name in stored),
          ),
        };
        this.overruled = pick(stored, Object.keys(this.saved));
        return answer;
      } catch (error) {
        if (!hasStatus(error, 412) || tries === TRIES) throw error;
      }
    }
  };
}

/** For adding under a name. The server then answers 412, where it would replace what has that name. */
export const ONLY_IF_NEW = { 'if-none-match': '*' };

export const nameTaken =
  (name: string) =>
  (error: unknown): never => {
    throw hasStatus(error, 412)
      ? new Error(t('“{name}” is there already. Edit it, or choose another name.', { name }))
      : error;
  };
