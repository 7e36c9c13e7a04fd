import type { ChildEnd, FlowOf } from '@muster/contracts';
import {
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

const VERDICT =
  /verdict\W{1,8}(?:(approve)|(?:sen[dt][ _-]?back|reject|changes?[ _]requested|request[ _]changes))([^\n]{0,80})/gi;

/** Undefined if a review gives no verdict. Of several, the last counts. */
export function verdictIn(review: string): { approves: boolean; to: string } | undefined {
  const found = [...review.matchAll(VERDICT)].at(-1);
  return found && { approves: Boolean(found[1]), to: (found[2] ?? '').toLowerCase().replace(/[ _]/g, '-') };
}

function askForVerdict(earlier: readonly Stage[], maySendBack: boolean): string {
  const roles = [...new Set(earlier.map(({ role }) => role))].join(', ');
  const objecting = maySendBack
    ? `If it must be changed, say exactly what, and end with "VERDICT: SEND BACK TO" and the role that must change it (${roles}). You can do that once.`
    : 'If not, say what is still wrong, and end with "VERDICT: REJECT". It cannot be sent back again.';
  return `If the work will do, end your answer with the line "VERDICT: APPROVE". ${objecting}`;
}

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
    const [{ role, last }, earlier] = [stage, stages.slice(0, at)];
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
    const answer = yield* one(runAgent({ title: role, role, prompt, session_id: last?.childId }));
    stage.runs++;
    stage.last = answer.end;
    const trouble = troubleOf(answer);
    if (trouble || !answer.end) return ending(`The pipeline was stopped at the ${role}. ${trouble}`, codeFor(answer));

    const verdict = reviews ? verdictIn(answerOf(answer.end)) : { approves: true, to: '' };
    if (!verdict) remarks.push(`The ${role} gave no verdict.`);
    if (!verdict || verdict.approves) continue;
    if (sentBack) {
      remarks.push(`The ${role} does not approve, and the work can be sent back only once.`);
      continue;
    }
    const named = earlier.findLastIndex((each) => verdict.to.includes(each.role));
    sentBack = {
      by: stage,
      to:
        named < 0
          ? Math.max(
              earlier.findLastIndex((each) => !each.reviews),
              0,
            )
          : named,
    };
    remarks.push(`The ${role} sent the work back to the ${stages[sentBack.to]?.role} once.`);
    at = sentBack.to - 1;
  }
  const final = stages.at(-1)?.last;
  return ending(final ? answerOf(final) : '');
}
