import { FLOW_LIMITS } from '@muster/contracts';
import { type PlanStep, REVIEW_PLAN, SHOW_PLAN } from '../../contract/values.ts';
import {
  type Answer,
  answerOf,
  codeFor,
  type FlowEnd,
  type Goal,
  goalBlocks,
  one,
  runAgent,
  type Steps,
  troubleOf,
} from '../flow.ts';
import { PLAN_FORMAT, readPlan } from './read-plan.ts';

const nothingRan = (why: string, error?: FlowEnd['error']): FlowEnd => ({ text: `No step was run. ${why}`, error });

/** Has a plan written, put right once if it cannot be used, and revised as the person asks. */
export function* agreeOnPlan(goal: Goal, review: boolean): Steps<PlanStep[] | FlowEnd> {
  let prompt = ['Break this goal into a plan.', ...goalBlocks(goal), PLAN_FORMAT].join('\n\n');
  let session_id: string | undefined;
  let isRepair: boolean = false;
  let revisions: number = 0;
  for (;;) {
    const answer: Answer = yield* one(
      runAgent({ title: 'Planning', role: 'planner', read_only: true, prompt, session_id }),
    );
    if (answer.end?.status !== 'completed')
      return nothingRan(`The planner did not finish. ${troubleOf(answer)}`, codeFor(answer));
    session_id = answer.end.childId;
    const steps = readPlan(answerOf(answer.end));
    if ('problem' in steps) {
      if (isRepair) return nothingRan(`The plan cannot be used. ${steps.problem}`, 'plan_invalid');
      prompt = `That plan cannot be used. ${steps.problem} Answer with the whole plan again, corrected.`;
      isRepair = true;
      continue;
    }

    const { status, text, decided } = yield* one({ name: review ? REVIEW_PLAN : SHOW_PLAN, arguments: { steps } });
    const note = decided?.note;
    if (status === 'ok')
      return note
        ? steps.map((step) => ({ ...step, task: `${step.task}\nThe person adds, for all steps: ${note}` }))
        : steps;
    if (decided?.decision !== 'deny') return nothingRan(text, 'flow_failed');
    if (!note) return nothingRan('The plan was declined.');
    if (++revisions > FLOW_LIMITS.revisions)
      return nothingRan(`The plan was declined after ${FLOW_LIMITS.revisions} revisions.`);
    prompt = `The person wants the plan changed: ${note}\nAnswer with the whole plan again.`;
    isRepair = false;
  }
}
