/** A value of JSON with every text in it changed. A part in which none changes stays the same object. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const isList = Array.isArray(value);
  const before: unknown[] = isList ? value : Object.values(value);
  const after = before.map((inner) => mapTexts(inner, change));
  if (after.every((inner, at) => Object.is(inner, before[at]))) return value;
  return (isList ? after : Object.fromEntries(Object.keys(value).map((key, at) => [key, after[at]]))) as Value;
}
