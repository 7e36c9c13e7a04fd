import { type ChildEnd, FLOW_LIMITS } from '@muster/contracts';
import type { PlanStep } from '../../contract/values.ts';
import { answerOf, type FlowEnd } from '../flow.ts';

export interface Progress extends PlanStep {
  isDone: boolean;
  runs: number;
  failures: number;
  hadEffects: boolean;
  last?: ChildEnd;
  /** Why it has to be run again. */
  why?: string;
}

export const begun = (step: PlanStep): Progress => ({
  ...step,
  isDone: false,
  runs: 0,
  failures: 0,
  hadEffects: false,
});

/** Steps that only read go together. Any other goes alone, since they all share the files. */
export function nextSteps(steps: readonly Progress[]): Progress[] {
  const ready = steps.filter(
    ({ isDone, dependsOn }) => !isDone && steps.every((other) => other.isDone || !dependsOn.includes(other.id)),
  );
  return ready[0]?.readOnly
    ? ready.filter(({ readOnly }) => readOnly).slice(0, FLOW_LIMITS.stepsAtOnce)
    : ready.slice(0, 1);
}

/** All that rests on a step, however indirectly. `steps` are in running order. */
export function dependentsOf(steps: readonly Progress[], { id }: Progress): Progress[] {
  const found: Progress[] = [];
  for (const step of steps)
    if (step.dependsOn.some((other) => other === id || found.some((one) => one.id === other))) found.push(step);
  return found;
}

function lineOf({ title, isDone, runs, checks }: Progress): string {
  const checked = checks.length
    ? `${checks.length === 1 ? 'its check holds' : `its ${checks.length} checks hold`}`
    : 'it has no checks';
  return `- ${title}: ${isDone ? `done, and ${checked}` : runs ? 'not done' : 'not run'}${runs > 1 ? ` (run ${runs} times)` : ''}`;
}

/** The answers are those of the steps that no other follows. */
export function reportOn(
  steps: readonly Progress[],
  rollbacks: number,
  stop?: Pick<FlowEnd, 'error'> & { why: string },
): FlowEnd {
  const answers = steps.flatMap(
    (step) => (step.isDone && step.last && !dependentsOf(steps, step).length && answerOf(step.last)) || [],
  );
  const opening = stop ? `The plan was stopped. ${stop.why}` : 'The plan is done.';
  return {
    text: [opening, steps.map(lineOf).join('\n'), ...answers].join('\n\n'),
    error: stop?.error,
    report: {
      rollbacks,
      steps: steps.map(({ id, isDone, runs, last }) => ({ id, done: isDone, runs, sessionId: last?.childId ?? null })),
    },
  };
}
