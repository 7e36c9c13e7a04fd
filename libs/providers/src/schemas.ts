// Providers refuse a whole request over one keyword in one tool's schema. Arguments are checked against the whole schema all the same.
import { keptBy } from '@muster/contracts';
import type { Fields } from './dialect.ts';
import { isFields } from './json.ts';

// Only these hold schemas. A parameter's name, a default or an example may be called `const` too.
const HOLDS_SCHEMAS =
  /^(items|prefixItems|additionalItems|contains|additionalProperties|propertyNames|anyOf|oneOf|allOf|not|if|then|else)$/;
const HOLDS_NAMED_SCHEMAS = /^(properties|patternProperties|dependentSchemas|\$defs|definitions)$/;

/** llama.cpp spells lengths out in its grammar, and gives up at 2,000 repetitions. */
const LONG = 1000;
const NOT_BLANK = '\\S';

/** Changes a schema, and each schema in it. */
function throughout(schema: unknown, change: (schema: Fields) => Fields): unknown {
  if (Array.isArray(schema)) return schema.map((one) => throughout(one, change));
  if (!isFields(schema)) return schema;
  const entries = Object.entries(schema).map(([keyword, inner]) => {
    if (HOLDS_SCHEMAS.test(keyword)) return [keyword, throughout(inner, change)];
    if (!HOLDS_NAMED_SCHEMAS.test(keyword) || !isFields(inner)) return [keyword, inner];
    return [keyword, Object.fromEntries(Object.entries(inner).map(([name, one]) => [name, throughout(one, change)]))];
  });
  return change(Object.fromEntries(entries));
}

const saying = (schema: Fields, words: string): Fields => ({
  ...schema,
  description: [schema.description, words].filter(Boolean).join(' '),
});

/** Each provider has a dialect of its own: OpenAI refuses \p{L}, and llama.cpp what is not anchored. */
const withoutPattern = ({ pattern, ...rest }: Fields): Fields =>
  typeof pattern === 'string' && pattern !== NOT_BLANK ? saying(rest, `Must match /${pattern}/.`) : rest;

function isIdleBound(keyword: string, value: unknown): boolean {
  if (typeof value !== 'number') return false;
  if (keyword === 'maxLength' || keyword === 'maxItems') return value >= LONG;
  if (keyword === 'minimum' || keyword === 'maximum') return Math.abs(value) >= Number.MAX_SAFE_INTEGER;
  return keyword === 'minLength' && value <= 1;
}

const withoutIdleBounds = (schema: Fields): Fields =>
  Object.fromEntries(Object.entries(schema).filter(([keyword, value]) => !isIdleBound(keyword, value)));

function withoutConst(schema: Fields): Fields {
  const { const: value, ...rest } = schema;
  if (!('const' in schema)) return schema;
  if (typeof value === 'number') return { type: 'number', ...rest, minimum: value, maximum: value };
  if (typeof value === 'string') return { type: 'string', ...rest, enum: [value] };
  return saying(rest, `Must be ${JSON.stringify(value)}.`);
}

/** The schema as any model is sent it: with patterns in words, and without bounds that tell it nothing. */
export const portableSchema: (schema: Fields) => unknown = keptBy((schema) =>
  throughout(schema, (one) => withoutIdleBounds(withoutPattern(one))),
);

/** The same without `const`, which Gemini refuses. */
export const reduceSchema: (schema: Fields) => unknown = keptBy((schema) =>
  throughout(portableSchema(schema), withoutConst),
);
