import { describeCheck, FLOW_LIMITS } from '@muster/contracts';
import { checkCall } from '@muster/features/checks/contract';
import { type FlowOf, REDO_STEP } from '../../contract/values.ts';
import {
  type Answer,
  type Asked,
  codeFor,
  type FlowEnd,
  type Goal,
  goalBlocks,
  one,
  productOf,
  runAgent,
  type Steps,
  tagged,
  troubleOf,
} from '../flow.ts';
import { agreeOnPlan } from './agree.ts';
import { begun, dependentsOf, nextSteps, type Progress, reportOn } from './progress.ts';

const DETAIL_CHARS = 1500;

/** `isFinal` means that another try would not help. */
type Fault = { why: string; isFinal: boolean } | undefined;

function taskFor(step: Progress, steps: readonly Progress[], goal: Goal): Asked {
  const earlier = steps.flatMap(({ id, title, last }) =>
    last && step.dependsOn.includes(id) ? tagged('earlier_step', `${title}\n\n${productOf(last)}`) : [],
  );
  const blocks = [
    ...(step.last
      ? [`Do your step again. ${step.why}`]
      : ['You have one step of a plan towards this goal. Do that step, and no other.', ...goalBlocks(goal)]),
    ...earlier,
    ...tagged('your_step', `${step.title}\n\n${step.task}`),
    ...(step.checks.length
      ? [['It counts as done only if:', ...step.checks.map((check) => `- ${describeCheck(check)}`)].join('\n')]
      : []),
  ];
  return runAgent({
    title: step.title,
    prompt: blocks.join('\n\n'),
    read_only: step.readOnly,
    session_id: step.last?.childId,
  });
}

/** A check is made after every step anyway, so one whose outcome a crash has hidden can be made again. */
function* outcomeOf(call: Asked, triesLeft: number = FLOW_LIMITS.checkTries): Steps<Answer> {
  const answer = yield* one(call);
  return answer.status === 'unknown' && triesLeft > 1 ? yield* outcomeOf(call, triesLeft - 1) : answer;
}

/** A check that was refused, or whose outcome is unknown, says nothing about the step. */
function* faultOf({ checks, readOnly }: Progress): Steps<Fault> {
  for (const check of checks) {
    const { status, text } = yield* outcomeOf(checkCall(check, { anyAge: readOnly }));
    const what = `The check that ${describeCheck(check)}`;
    if (status === 'error') return { why: `${what} failed: ${text.slice(-DETAIL_CHARS)}`, isFinal: false };
    if (status !== 'ok') return { why: `${what} could not be made. ${text}`, isFinal: true };
  }
  return undefined;
}

function* judged(step: Progress, answer: Answer): Steps<Fault> {
  const { end } = answer;
  step.runs++;
  step.last = end ?? step.last;
  step.hadEffects ||= end?.hadEffects ?? false;
  const trouble = troubleOf(answer);
  if (trouble)
    return { why: trouble, isFinal: !end || end.status === 'cancelled' || codeFor(answer) !== 'flow_failed' };
  // With no check to show that it was done anyway, a refusal decides. Another try would only ask for the same.
  const [refusal] = step.checks.length || step.readOnly ? [] : (end?.refused ?? []);
  return refusal ? { why: refusal, isFinal: true } : yield* faultOf(step);
}

function* firstBroken(earlier: readonly Progress[]): Steps<[Progress, NonNullable<Fault>] | undefined> {
  for (const step of earlier) {
    const fault = yield* faultOf(step);
    if (fault) return [step, fault];
  }
  return undefined;
}

export function* runPlan(goal: Goal, { review }: FlowOf<'plan'>): Steps<FlowEnd> {
  const agreed = yield* agreeOnPlan(goal, review);
  if (!Array.isArray(agreed)) return agreed;
  const steps = agreed.map(begun);
  let rollbacks = 0;
  const stop = ({ title }: Progress, why: string, answer?: Answer): FlowEnd =>
    reportOn(steps, rollbacks, { why: `“${title}”: ${why}`, error: codeFor(answer) });

  for (let now = nextSteps(steps); now.length; now = nextSteps(steps)) {
    for (const step of now.filter(({ hadEffects }) => hadEffects)) {
      const { status, text, decided } = yield* one({ name: REDO_STEP, arguments: { step: step.title, why: step.why } });
      if (status !== 'ok') return stop(step, `it had to be run again. ${step.why} ${text}`);
      if (decided?.note) step.why += `\nThe person adds: ${decided.note}`;
    }

    const earlier = steps.filter(({ isDone }) => isDone);
    const answers = yield now.map((step) => taskFor(step, steps, goal));
    for (const [at, answer] of answers.entries()) {
      const step = now[at];
      if (!step) continue;
      const fault = yield* judged(step, answer);
      step.isDone = !fault;
      step.why = fault?.why;
      if (fault && (fault.isFinal || ++step.failures > FLOW_LIMITS.retries)) return stop(step, fault.why, answer);
    }

    // Only a step that may write can have undone another's work.
    const [broken, fault] = (now.some(({ readOnly }) => !readOnly) && (yield* firstBroken(earlier))) || [];
    if (!broken || !fault) continue;
    broken.isDone = false;
    broken.why = `Its result no longer holds, since “${now[0]?.title}” was run. ${fault.why}`;
    if (fault.isFinal) return stop(broken, fault.why);
    if (rollbacks === FLOW_LIMITS.rollbacks)
      return stop(broken, `${broken.why} The plan has gone back ${rollbacks} times, which is the limit.`);
    rollbacks++;
    for (const step of dependentsOf(steps, broken)) {
      step.isDone = false;
      step.why = `It broke or rests on “${broken.title}”, which had to be run again. ${fault.why}`;
    }
  }
  return reportOn(steps, rollbacks);
}
