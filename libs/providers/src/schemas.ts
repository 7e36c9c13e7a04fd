import type { Fields } from './dialect.ts';
import { isFields } from './json.ts';

// Only these hold schemas. A parameter's name, a default or an example may be called `const` too.
const HOLDS_SCHEMAS =
  /^(items|prefixItems|additionalItems|contains|additionalProperties|propertyNames|anyOf|oneOf|allOf|not|if|then|else)$/;
const HOLDS_NAMED_SCHEMAS = /^(properties|patternProperties|dependentSchemas|\$defs|definitions)$/;

function inPlaceOfConst(value: unknown, { type, description }: Fields): Fields {
  if (typeof value === 'number') return { type: type ?? 'number', minimum: value, maximum: value };
  if (typeof value === 'string') return { type: type ?? 'string', enum: [value] };
  return { description: [description, `Must be ${JSON.stringify(value)}.`].filter(Boolean).join(' ') };
}

/** The schema without `const`, which Gemini refuses. Arguments are still checked against the whole one. */
export function reduceSchema(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(reduceSchema);
  if (!isFields(schema)) return schema;
  const { const: value, ...rest } = schema;
  const entries = Object.entries(rest).map(([keyword, inner]) => {
    if (HOLDS_SCHEMAS.test(keyword)) return [keyword, reduceSchema(inner)];
    if (!HOLDS_NAMED_SCHEMAS.test(keyword) || !isFields(inner)) return [keyword, inner];
    return [keyword, Object.fromEntries(Object.entries(inner).map(([name, one]) => [name, reduceSchema(one)]))];
  });
  return { ...Object.fromEntries(entries), ...('const' in schema && inPlaceOfConst(value, schema)) };
}
