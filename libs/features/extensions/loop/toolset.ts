import type { ToolSpec } from '@muster/contracts';
import { CALL_TOOL, FIND_TOOLS, parametersOf, weakMemoize } from '@muster/contracts';
import { derivedTools, withoutTool } from '@muster/core';
import { SKILL_TOOL } from '../contract/skill-files.ts';
import { serverToolSpec, standInSpecs } from '../tools/servers.ts';
import type { Equipment } from './ports.ts';

/** More of servers' tools than this are reached through find_tools and call_tool. */
const MOST_OF_SERVERS = { tools: 40, chars: 24_000 };

const isOfServer = ({ group }: ToolSpec): boolean => group !== undefined;
const isStandIn = ({ name }: ToolSpec): boolean => name === FIND_TOOLS || name === CALL_TOOL;

/** The built-in tools, then those of plugins, then those of servers. */
export function extendedTools(
  builtIn: readonly ToolSpec[],
  { areSkillsOn, servers }: Equipment,
  ofPlugins: readonly ToolSpec[],
): readonly ToolSpec[] {
  const own = areSkillsOn ? builtIn : withoutTool(builtIn, SKILL_TOOL);
  const listings = servers.flatMap(({ name, listing }) => (listing ? [name, listing.digest] : []));
  if (!listings.length && !ofPlugins.length) return own;
  return derivedTools(own, `with ${listings.join()}`, () => {
    const ofServers = servers
      .flatMap(({ name, listing }) => listing?.tools.map((tool) => serverToolSpec(name, tool)) ?? [])
      .filter(({ name }) => !ofPlugins.some((spec) => spec.name === name));
    return [...own, ...ofPlugins, ...(ofServers.length ? standInSpecs(ofServers) : []), ...ofServers];
  });
}

/** Either the servers' tools or the two that stand in for them. */
export const withServersOrStandIns = weakMemoize((tools: readonly ToolSpec[]) => {
  const ofServers = tools.filter(isOfServer);
  const areFew =
    ofServers.length <= MOST_OF_SERVERS.tools &&
    JSON.stringify(ofServers.map((spec) => [spec.description, parametersOf(spec)])).length <= MOST_OF_SERVERS.chars;
  // A list that people have made has no stand-ins, and is offered as it is.
  const isLeftOut = areFew || !tools.some(isStandIn) ? isStandIn : isOfServer;
  return tools.filter((spec) => !isLeftOut(spec));
});
