// A simulated session with every source of steps and every executor.
import { toolOutput } from '@muster/contracts';
import { storeExecutor, storeTool } from '@muster/worker-kit';
import * as fc from 'fast-check';
import { answer, simulate, tool } from '../../../core/test/simulation.ts';
import { automationsFeature } from '../../automations/loop/feature.ts';
import { checksFeature } from '../../checks/loop/checks.ts';
import { contextFeatures } from '../../context/loop/feature.ts';
import { setupFeature } from '../../environments/loop/setup.ts';
import { extensionsFeature } from '../../extensions/loop/feature.ts';
import { outsideAgentsFeature } from '../../outside-agents/loop/feature.ts';
import { programsFeature } from '../../programs/loop/feature.ts';
import { subagentsFeature } from '../../subagents/loop/feature.ts';

const placed = (name, place, tier = 'read') => ({ ...tool(name, tier), place });
const STORED = placed('stored', { kind: 'store' });
const WAIT = placed('wait', { kind: 'store' });
const RUN_AGENT = placed('run_agent', { kind: 'store' });
export const PLUGIN = placed('plugin__pay', { kind: 'plugin' }, 'exec');
export const TOOLS = [
  placed('reckon', { kind: 'worker', answer: () => toolOutput('ok', '4') }),
  placed('ask', { kind: 'person', question: () => ({ text: 'Which?', choices: [] }) }),
  placed('propose', { kind: 'proposal' }),
  placed('run_code', { kind: 'program' }),
  tool('server__send', 'exec'),
  STORED,
  WAIT,
];
export const OWN_TOOLS = [placed('run_pipeline', { kind: 'flow' }), RUN_AGENT, tool('set_up', 'read')];
export const HAVE_EFFECTS = ['act', 'bash', 'server__send', 'plugin__pay'];

const FAILED = {
  ...answer(''),
  finish: 'error',
  failure: { code: 'provider_unavailable', detail: '', retryable: true, refused: true },
};
export const REPLIES = [
  answer('a', 'act'),
  answer('b', 'look', 'look', 'act', 'nothing', 'act'),
  answer('c'),
  answer('d', 'reckon', 'stored', 'ask', 'plugin__pay'),
  answer('e', 'server__send', 'propose', 'wait'),
  { ...answer('f'), finish: 'tool_calls', toolCalls: [{ name: 'run_code', arguments: { input: '' } }] },
  FAILED,
];
const CHECKS = [
  { kind: 'command', command: 'true' },
  { kind: 'exists', path: 'a' },
];
export const TERMS = [
  {},
  {},
  { run: { scheduleId: 's', name: 'n', approvalSeconds: null, checks: CHECKS } },
  { flow: { kind: 'pipeline', stages: [{ role: 'one' }, { role: 'two' }] } },
  { agent: 'outside' },
];

/** Looks and acts, acts again, and ends. */
function programAt(position) {
  const names = [['look', 'act'], ['act'], []][Math.min(position, 2)];
  return {
    calls: names.map((name) => ({ name, arguments: {} })),
    printed: '',
    ...(position > 1 && { end: { stored: [] } }),
  };
}

/** It has Muster run a command, reports a call of its own, and ends. */
function segmentAt(promptId, segment) {
  const call = { id: `${promptId}-${segment}`, name: 'bash', arguments: {} };
  const parts = [{ call }, { call: { ...call, result: { status: 'ok', text: '' } } }, { end: { finish: 'stop' } }];
  return { text: 'said', reasoning: '', ...parts[segment] };
}

export function featuresFor(session, { point, runners }) {
  const parking = (spec) =>
    storeTool(spec, async (_, { turn, call }) => {
      await point();
      const awaited = { type: 'child.awaited', turnId: turn.id, callId: call.id, childTurnIds: [`child-${call.id}`] };
      return { isParked: true, events: [awaited] };
    });
  const stored = storeTool(STORED, () => point().then(() => toolOutput('ok', 'stored')));
  const claimed = { services: {}, claim: {}, runners: { masker: async () => ({ maskAll: (value) => value }) } };
  return [
    setupFeature({
      setupDue: async () => (session.of('setup.started').length ? undefined : 'fresh'),
      toolsNeedFiles: async () => false,
    }),
    automationsFeature,
    subagentsFeature,
    { executors: [storeExecutor(claimed, [stored, parking(WAIT), parking(RUN_AGENT)], {})] },
    outsideAgentsFeature({
      access: async () => ({}),
      runner: runners.locate,
      fund: async () => null,
      async read({ runner, promptId, segment }) {
        return runner === (await runners.locate()) ? segmentAt(promptId, segment) : undefined;
      },
    }),
    extensionsFeature({
      pluginTools: [PLUGIN],
      equip: async () => ({ areSkillsOn: true, skills: null, servers: [] }),
      runOnRunner: (_, call) => runners.run(call),
      async runPluginTool(_, { id }) {
        await point();
        session.runs.set(id, (session.runs.get(id) ?? 0) + 1);
        await point();
        return { status: 'ok', text: 'paid' };
      },
    }),
    programsFeature({ advance: ({ position }) => point().then(() => ({ output: programAt(position) })), free() {} }),
    ...contextFeatures({}),
    checksFeature,
  ];
}

/** A person answers what is asked, and the children that are waited for end. */
function whenParked(session) {
  const decided = session.of('approval.decided').map(({ approvalId }) => approvalId);
  const ended = session.of('child.finished').map(({ childTurnId }) => childTurnId);
  const end = { childId: 'child', title: 'child', status: 'completed', isStep: true, said: ['done'], checks: [] };
  return [
    ...session
      .of('approval.requested')
      .filter(({ approvalId }) => !decided.includes(approvalId))
      .map(({ turnId, approvalId }) => ({
        type: 'approval.decided',
        turnId,
        approvalId,
        decision: 'allow',
        userId: 'u',
      })),
    ...session
      .of('child.awaited')
      .filter(({ childTurnIds: [id] }) => !ended.includes(id))
      .map(({ turnId, childTurnIds: [childTurnId] }) => ({ type: 'child.finished', turnId, childTurnId, ...end })),
  ];
}

export const run = (options) =>
  simulate({
    tools: TOOLS,
    ownTools: OWN_TOOLS,
    features: featuresFor,
    whenParked,
    settings: { setup: 'make' },
    ...options,
  });

export const troubles = fc.array(
  fc.oneof(
    { arbitrary: fc.constant(undefined), weight: 3 },
    fc.constantFrom('crash', 'lose-reply', 'runner-dies', 'steer', 'queue', 'cancel', 'slow', 'no-room'),
    { arbitrary: fc.constantFrom('give-up', undefined, undefined, undefined), weight: 1 },
  ),
  { maxLength: 80, size: 'max' },
);
