import type { StoreChanges } from '@muster/contracts';
import type { ProgramLimits } from '../../rules/limits.ts';

const MAX_KEY_CHARS = 1000;

function utf8Length(text: string): number {
  let bytes = 0;
  for (const character of text) {
    const code = character.codePointAt(0) ?? 0;
    bytes += code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  }
  return bytes;
}

/** JSON.stringify would quietly turn what it cannot hold into something else. */
function toLosslessJson(value: unknown, where: string, above: readonly unknown[] = []): string {
  if (Object.is(value, -0)) return '-0';
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value))
    return JSON.stringify(value);
  if (above.includes(value)) throw new TypeError(`store takes only JSON, and ${where} holds itself.`);
  const within = (inner: unknown, name: string | number): string =>
    toLosslessJson(inner, `${where}.${name}`, [...above, value]);
  if (Array.isArray(value)) return `[${Array.from(value, within).join(',')}]`;
  if (typeof value === 'object' && [Object.prototype, null].includes(Object.getPrototypeOf(value))) {
    return `{${Object.entries(value)
      .map(([name, inner]) => `${JSON.stringify(name)}:${within(inner, name)}`)
      .join(',')}}`;
  }
  const kind =
    typeof value === 'object' ? `a ${value.constructor?.name}` : typeof value === 'number' ? value : typeof value;
  throw new TypeError(`store takes only JSON, and ${where} is ${kind}.`);
}

function checked(key: unknown): string {
  if (typeof key === 'string' && key.length <= MAX_KEY_CHARS) return key;
  throw new TypeError(`A key must be a string of ${MAX_KEY_CHARS} characters at most.`);
}

/** A session's store as this program sees it. What it changes is kept only if it succeeds. */
export class Store {
  private readonly values = new Map<string, { json: string; bytes: number }>();
  private readonly changed = new Set<string>();

  constructor(
    entries: StoreChanges,
    private readonly limits: ProgramLimits,
  ) {
    for (const [key, json] of entries) if (json !== null) this.values.set(key, { json, bytes: utf8Length(key + json) });
  }

  set(key: unknown, value: unknown): void {
    const name = checked(key);
    const json = toLosslessJson(value, 'the value');
    const { storeKeys, storeBytes } = this.limits;
    const others = [...this.values].filter(([other]) => other !== name);
    const bytes = utf8Length(name + json);
    if (others.length >= storeKeys)
      throw new RangeError(`The store holds ${storeKeys} keys at most. remove(key) makes room.`);
    if (others.reduce((sum, [, other]) => sum + other.bytes, bytes) > storeBytes)
      throw new RangeError(`The store holds ${storeBytes} bytes at most. remove(key) makes room.`);
    this.values.set(name, { json, bytes });
    this.changed.add(name);
  }

  get(key: unknown): unknown {
    const json = this.values.get(checked(key))?.json;
    return json === undefined ? undefined : JSON.parse(json);
  }

  remove(key: unknown): boolean {
    const name = checked(key);
    if (this.values.has(name)) this.changed.add(name);
    return this.values.delete(name);
  }

  changes(): StoreChanges {
    return Array.from(this.changed, (key) => [key, this.values.get(key)?.json ?? null]);
  }
}
