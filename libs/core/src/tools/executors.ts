import type { DraftOf, ToolResult, ToolSpec } from '@muster/contracts';
import { toResult, weakMemoize } from '@muster/contracts';
import type { Executor, Feature, TurnContext } from '../feature.ts';
import { approvalRequest } from '../gate/approvals.ts';
import type { StepCall } from '../state.ts';
import { resultTokensOf } from '../steps/tokens.ts';

/** For a call that a runner performs. It is the runner that has the working copy. */
export const startOnRunner: Executor['start'] = async ({ world, cancel }, { runner }) => {
  const found = runner ?? (await world.runners.locate(cancel));
  return typeof found === 'string'
    ? { kind: 'run', runner: found }
    : { kind: 'done', result: { status: 'error', text: found.problem } };
};

/** For a call that the worker performs once its start is stored. No runner has the id, so nobody else can be asked for it. */
export const startInWorker: Executor['start'] = async ({ world }) => ({ kind: 'run', runner: world.newId() });

export const ON_RUNNER: Executor = {
  takes: () => true,
  start: startOnRunner,
  run: ({ world }, call, signal) => world.runners.run(call, signal),
};

/** The tool needs nothing but what the worker knows, and has no effect. */
const AT_ONCE: Executor = {
  takes: (_, spec) => spec?.place?.kind === 'worker',
  async start({ world, turn }, { call, spec, args }) {
    if (spec.place?.kind !== 'worker') throw new Error(`${spec.name} is not answered by the worker.`);
    const output = await spec.place.answer(args, {
      now: world.clock.now(),
      editorContext: turn.editorContext,
      maxTokens: resultTokensOf(turn, call),
      log: () => world.archive.log(),
    });
    return { kind: 'done', result: toResult(spec, output, call.parentId !== undefined) };
  },
};

function answerOf({ decision, note }: DraftOf<'approval.decided'>): ToolResult {
  if (decision === 'allow') return { status: 'ok', text: note ?? 'Yes.', structuredContent: { answered: true } };
  if (decision === 'deny')
    return { status: 'denied', text: `The person chose not to answer.${note ? ` They say: ${note}` : ''}` };
  return { status: 'cancelled', text: 'There was no answer in time. Go on as best you can, and say what you assumed.' };
}

/** The turn parks until a person answers. */
const BY_PERSON: Executor = {
  takes: (_, spec) => spec?.place?.kind === 'person',
  goesAlone: true,
  asksPerson: true,
  async start(context, { call, spec, args, judged, verdict }) {
    if (call.asked && call.decided) return { kind: 'done', result: answerOf(call.decided) };
    const question = spec.place?.kind === 'person' ? spec.place.question(args) : undefined;
    return { kind: 'ask', request: approvalRequest(context, call, { judged, verdict, question }) };
  },
};

const executorsOf = weakMemoize((features: readonly Feature[]) => [
  ...features.flatMap(({ executors = [] }) => executors),
  AT_ONCE,
  BY_PERSON,
]);

export const executorFor = ({ features }: TurnContext, call: StepCall, spec: ToolSpec | undefined): Executor =>
  executorsOf(features).find((executor) => executor.takes(call, spec)) ?? ON_RUNNER;
