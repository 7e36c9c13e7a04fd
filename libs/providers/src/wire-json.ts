import type { ToolSpec } from '@muster/contracts';
import { z } from 'zod';

const schemas = new WeakMap<ToolSpec, object>();

export function parametersOf(tool: ToolSpec): object {
  const known = schemas.get(tool);
  if (known) return known;
  const { $schema: _, ...schema } = z.toJSONSchema(tool.arguments, { io: 'input' });
  schemas.set(tool, schema);
  return schema;
}

/** The log keeps half an emoji as it came, but providers refuse a request that holds one. */
export const wellFormedJson = (value: unknown): string =>
  JSON.stringify(value, (_, inner) => (typeof inner === 'string' ? inner.toWellFormed() : inner));
