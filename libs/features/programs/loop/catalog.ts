import type { ToolSpec } from '@muster/contracts';
import { parametersOf, weakMemoize } from '@muster/contracts';
import { PROGRAM_LIMITS } from '../rules/limits.ts';
import type { CatalogTool } from '../rules/values.ts';

/** What programs can look up. It ends where the tools pass its limits. */
export const catalogOf = weakMemoize((tools: readonly ToolSpec[]): CatalogTool[] => {
  let room = PROGRAM_LIMITS.catalogChars;
  const fits = (tool: CatalogTool): boolean => {
    room -= JSON.stringify(tool).length;
    return room >= 0;
  };
  const describe = (spec: ToolSpec): CatalogTool => ({
    name: spec.name,
    description: spec.description,
    input_schema: parametersOf(spec),
    returns: spec.returns,
    direct_only: spec.reach === 'direct',
  });
  return tools.slice(0, PROGRAM_LIMITS.catalogTools).map(describe).filter(fits);
});
