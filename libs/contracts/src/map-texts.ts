/** A copy of a JSON value in which each text is changed. Keys stay as they are. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (value === undefined) return value;
  return JSON.parse(JSON.stringify(value), (_, inner) => (typeof inner === 'string' ? change(inner) : inner));
}
