import type { ChildEnd, Review } from '@muster/contracts';
import { type FlowOf, GIVE_VERDICT } from '../contract/values.ts';
import {
  type AgentTask,
  type Answer,
  answerOf,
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
} from './flow.ts';

type Stage = FlowOf<'pipeline'>['stages'][number] & { last?: ChildEnd; runs: number };

function askForVerdict(earlier: readonly Stage[], maySendBack: boolean): string {
  const roles = [...new Set(earlier.map(({ role }) => role))].join(', ');
  const objecting = maySendBack
    ? `If it must be changed, reject it, say exactly what, and name the role that must change it (${roles}). You can do that once.`
    : 'If not, reject it and say what is still wrong. It cannot be sent back again.';
  return `Before you answer, call ${GIVE_VERDICT}. If the work will do, approve it. ${objecting}`;
}

const REMINDER = `You gave no verdict: what you write does not count as one. Call ${GIVE_VERDICT} now.`;

/** One that has given no verdict is asked once more. What it said at first stays its review. */
function* review(task: AgentTask): Steps<Answer> {
  const first = yield* one(runAgent({ ...task, reviews: true }));
  if (!first.end || first.end.review || troubleOf(first)) return first;
  const again = yield* one(runAgent({ ...task, reviews: true, prompt: REMINDER, session_id: first.end.childId }));
  return { ...again, end: again.end && { ...again.end, said: [...again.end.said, ...first.end.said] } };
}

/** The stage that a review names, or else the last that did any work. */
function stageToRedo(earlier: readonly Stage[], { send_back_to = '' }: Review): number {
  const wanted = send_back_to.trim().toLowerCase().replace(/[ _]/g, '-');
  const named = earlier.findLastIndex(({ role }) => role === wanted);
  if (named >= 0) return named;
  return Math.max(
    earlier.findLastIndex(({ reviews }) => !reviews),
    0,
  );
}

const findingsOf = (end: ChildEnd): string => [answerOf(end), end.review?.comments].filter(Boolean).join('\n\n');

const blocksOf = (stages: readonly Stage[]): string[] =>
  stages.flatMap(({ role, last }) => (last ? tagged('stage', `The ${role} produced:\n\n${productOf(last)}`) : []));

/** Runs the roles in order. After a send-back, each goes on in its own session from the stage that must change its work. */
export function* runPipeline(goal: Goal, pipeline: FlowOf<'pipeline'>): Steps<FlowEnd> {
  const stages: Stage[] = pipeline.stages.map((stage) => ({ ...stage, runs: 0 }));
  const remarks: string[] = [];
  let sentBack: { to: number; by: Stage } | undefined;
  const ending = (text: string, error?: FlowEnd['error']): FlowEnd => ({
    text: [text, ...remarks].filter(Boolean).join('\n\n'),
    error,
    report: {
      sentBack: Boolean(sentBack),
      stages: stages.map(({ role, runs, last }) => ({ role, runs, sessionId: last?.childId ?? null })),
    },
  });

  for (let at = 0, stage = stages[0]; stage; stage = stages[++at]) {
    const { role, last } = stage;
    const earlier = stages.slice(0, at);
    const reviews = stage.reviews && at > 0;
    const opening =
      last && sentBack
        ? [
            'The work was sent back. Do your part again, in the light of this.',
            ...(sentBack.by === stage ? [] : blocksOf([sentBack.by])),
            ...blocksOf(earlier.slice(sentBack.to)),
          ]
        : [
            `You are the ${role}, stage ${at + 1} of: ${stages.map((each) => each.role).join(', ')}. Do your part towards this goal.`,
            ...goalBlocks(goal),
            ...blocksOf(earlier),
          ];
    const prompt = [...opening, ...(reviews ? [askForVerdict(earlier, !sentBack)] : [])].join('\n\n');
    const task = { title: role, role, prompt, session_id: last?.childId };
    const answer = yield* reviews ? review(task) : one(runAgent(task));
    stage.runs++;
    stage.last = answer.end;
    const trouble = troubleOf(answer);
    if (trouble || !answer.end) return ending(`The pipeline was stopped at the ${role}. ${trouble}`, codeFor(answer));

    const verdict = answer.end.review;
    if (!reviews || verdict?.verdict === 'approve') continue;
    if (!verdict || sentBack) {
      const why = verdict ? 'does not approve, and the work can be sent back only once' : 'gave no verdict';
      return ending(`The work is not approved: the ${role} ${why}.\n\n${findingsOf(answer.end)}`, 'flow_failed');
    }
    sentBack = { by: stage, to: stageToRedo(earlier, verdict) };
    remarks.push(`The ${role} sent the work back to the ${stages[sentBack.to]?.role} once.`);
    at = sentBack.to - 1;
  }
  const final = stages.at(-1)?.last;
  return ending(final ? findingsOf(final) : '');
}
