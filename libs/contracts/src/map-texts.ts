/** A value of JSON with every text in it changed. A part in which none changes stays the same object. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (typeof value !== 'object' || value === null) return value;
  let changed = value;
  for (const key in value) {
    const inner = mapTexts(value[key], change);
    if (Object.is(inner, value[key])) continue;
    if (changed === value) changed = (Array.isArray(value) ? [...value] : { ...value }) as typeof value;
    changed[key] = inner;
  }
  return changed;
}
