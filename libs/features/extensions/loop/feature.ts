import type { TurnError } from '@muster/contracts';
import { GROUP_MARK, groupOf } from '@muster/contracts';
import type { Executor, Feature, TurnContext } from '@muster/core';
import {
  briefingOf,
  note,
  policyOf,
  specOf,
  startInWorker,
  startOnRunner,
  turnFailed,
  withNotesFirst,
} from '@muster/core';
import { SKILL_TOOL } from '../contract/skill-files.ts';
import { indexFor, listed } from './listing.ts';
import type { Equipment, ExtensionPorts } from './ports.ts';
import { extendedTools, withServersOrStandIns } from './toolset.ts';
import { withheldFromSkills } from './withheld.ts';

/** A run that went on without one of its tools would only say so in an answer that nobody may read. Skills are optional. */
function missingToolOf({ tools, turn: { terms, steps } }: TurnContext, { servers }: Equipment): TurnError | undefined {
  if (!terms.run || terms.from || steps) return undefined;
  const missing = terms.tools?.find((name) => name !== SKILL_TOOL && !tools.some((spec) => spec.name === name));
  if (!missing) return undefined;
  const server = servers.find(({ name }) => name === groupOf(missing));
  const why = server?.problem ? ` The MCP server ${server.name} cannot be used. ${server.problem}` : '';
  return { code: 'tool_missing', detail: `Its tool ${missing} does not exist in this workspace now.${why}` };
}

const executorsFor = (ports: ExtensionPorts): Executor[] => [
  {
    takes: (_, spec) => spec?.place?.kind === 'plugin',
    start: startInWorker,
    // Its call dies with the worker that began it.
    run: async (context, call, signal) =>
      call.isResumed && !specOf(context, call)?.repeatable
        ? 'lost'
        : { result: await ports.runPluginTool(context.turn, call, signal) },
  },
  {
    takes: ({ name }, spec) => !spec?.place && (name === SKILL_TOOL || name.includes(GROUP_MARK)),
    start: startOnRunner,
    run: ({ turn }, call, signal) => ports.runOnRunner(turn, call, signal),
  },
];

/** MCP servers, skills and plugins' tools. */
export function extensionsFeature(ports: ExtensionPorts): Feature {
  return {
    executors: executorsFor(ports),

    reduceTurn: (state, event) =>
      event.type === 'index.listed'
        ? listed.set(withNotesFirst(state, [{ ...note(event.text), from: { kind: 'index' }, isReference: true }]), {
            text: event.text,
          })
        : state,

    isPinned: (state, { from, text }) => from?.kind === 'index' && text === listed.of(state).text,

    tools: async (context) => extendedTools(context.tools, await ports.equip(context), ports.pluginTools),

    offer: (_, tools) => withServersOrStandIns(tools),

    async beforeModel(context) {
      if (context.source.isAutonomous || context.turn.steps) return undefined;
      const equipment = await ports.equip(context);
      const missing = missingToolOf(context, equipment);
      if (missing) return { instead: true, events: [turnFailed(context.turn.id, missing)] };
      const withheld = equipment.skills ? async () => withheldFromSkills(await policyOf(context)) : undefined;
      const found = await briefingOf(context, withheld);
      return found && 'skills' in found ? { events: indexFor(context.state, equipment, found.skills) } : undefined;
    },
  };
}
