import type { ToolSpec } from '@muster/contracts';
import { OPEN_PULL_REQUEST, SET_UP } from '@muster/contracts';
import type { ActiveTurn, Feature, StepCall, TurnContext, UserMessage } from '@muster/core';
import {
  findCall,
  isFirstStep,
  note,
  policyOf,
  specOf,
  turnSlice,
  withFeatureTools,
  withNotesFirst,
} from '@muster/core';
import type { SetupWay } from '../contract/values.ts';

const SHOWN_CHARS = 2000;

export interface SetupPorts {
  /** Undefined if the working copy is set up, or cannot be opened. Throws if aborted. */
  setupDue(signal: AbortSignal): Promise<SetupWay | undefined>;
  /** Whether finding the turn's tools would start a program in its working copy. */
  toolsNeedFiles(turn: ActiveTurn): Promise<boolean>;
}

const setup = turnSlice<{ hasBegun: boolean; toolsUsed: readonly string[] }>('setup', {
  hasBegun: false,
  toolsUsed: [],
});

const usesFiles = (spec: ToolSpec | undefined): boolean =>
  spec !== undefined && (!spec.place || spec.handsOnFiles === true);

function needsSetup(context: TurnContext, call: StepCall): boolean {
  // A person's request to publish the files runs nothing.
  if (call.runner || call.nested || (call.madeBy && call.name === OPEN_PULL_REQUEST)) return false;
  const spec = specOf(context, call);
  // The setup must not use up a call's time.
  return spec?.isTimed ? spec.isTimed(call.arguments) : usesFiles(spec);
}

/** It goes before a turn's first call that needs the files, so a turn that only talks waits for no copy. */
async function isDueBefore(context: TurnContext, calls: readonly StepCall[]): Promise<boolean> {
  if (context.source.isAutonomous || !calls.some((call) => needsSetup(context, call))) return false;
  const { tools } = await withFeatureTools(context);
  return !setup.of(context.turn).toolsUsed.some((name) => usesFiles(tools.find((spec) => spec.name === name)));
}

/** An outside agent uses the files without calls, and so does a server that is started to list its tools. */
const isDueAtOnce = async (context: TurnContext, ports: SetupPorts): Promise<boolean> =>
  isFirstStep(context) && (context.source.isAutonomous || (await ports.toolsNeedFiles(context.turn)));

const failureNote = (output: string): UserMessage =>
  note(
    `[Muster] The workspace's setup script did not succeed, so dependencies may be missing. Its end:\n${output.slice(-SHOWN_CHARS).toWellFormed()}`,
  );

/** Runs the workspace's setup script, once in a turn at most. The model hears of it only if it fails. */
export const setupFeature = (ports: SetupPorts): Feature => ({
  reduceTurn(state, event, before) {
    if (event.type === 'setup.started') return setup.set(state, { hasBegun: true });
    if (event.type === 'notice' && event.code === 'changes_lost')
      return setup.set(state, { hasBegun: false, toolsUsed: [] });
    if (event.type === 'tool.started') {
      const { toolsUsed } = setup.of(state.turn);
      return toolsUsed.includes(event.name) ? state : setup.set(state, { toolsUsed: [...toolsUsed, event.name] });
    }
    const hasFailed =
      event.type === 'tool.finished' &&
      event.status !== 'ok' &&
      findCall(before.turn, event.callId)?.madeBy === 'setup';
    return hasFailed ? withNotesFirst(state, [failureNote(event.text)]) : state;
  },

  // A setup in place runs whatever a model has left in the files.
  isPersonsCall: ({ madeBy, arguments: args }) => madeBy === 'setup' && args.way !== 'in_place',

  async prepare(context, calls) {
    const { world, turn, cancel } = context;
    if (!world.settings.setup || setup.of(turn).hasBegun || turn.cancelRequested || turn.terms.tools?.length === 0)
      return [];
    if (!(await (calls.length ? isDueBefore(context, calls) : isDueAtOnce(context, ports)))) return [];
    // A turn that cannot run a command has no use for it.
    if (!(await world.mayAct(turn)) || (await policyOf(context)).mode === 'read_only') return [];
    const way = await ports.setupDue(cancel);
    if (!way) return [];
    const call = { id: world.newId(), name: SET_UP, arguments: { way, script: world.settings.setup } };
    return [{ type: 'setup.started', turnId: turn.id, calls: [call] }];
  },
});
