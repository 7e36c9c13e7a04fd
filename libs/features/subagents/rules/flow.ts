import type { Check, ChildEnd, DraftOf, ToolCall, ToolResult, TurnError } from '@muster/contracts';
import { RUN_AGENT } from '../contract/values.ts';

// A flow is a generator that yields calls, and is given their answers. It is run again from its start over the answers in
// the log, so it must depend on nothing else.

export type Asked = Pick<ToolCall, 'name' | 'arguments'>;

export interface Answer extends ToolResult {
  decided?: DraftOf<'approval.decided'> | undefined;
  /** For a call that ran an agent. */
  end?: ChildEnd | undefined;
}

export type Steps<Result> = Generator<Asked[], Result, Answer[]>;

export interface Goal {
  text: string;
  /** The end of the conversation before it. */
  background: string;
}

export interface FlowEnd {
  text: string;
  error?: TurnError['code'];
  report?: Record<string, unknown>;
  /** For the session's saved files. */
  files?: { path: string; text: string }[];
}

export interface AgentTask {
  title: string;
  prompt: string;
  role?: string | undefined;
  model?: string | undefined;
  read_only?: boolean;
  /** A child to go on in. */
  session_id?: string | undefined;
  own_copy?: boolean;
  checks?: Check[];
  /** It gets the tool for a verdict. */
  reviews?: boolean;
}

const NO_ANSWER: Answer = { status: 'error', text: 'The call has no result.' };

export function* one(asked: Asked): Steps<Answer> {
  const [answer = NO_ANSWER] = yield [asked];
  return answer;
}

export const runAgent = (task: AgentTask): Asked => ({ name: RUN_AGENT, arguments: { ...task } });

export const answerOf = ({ said }: ChildEnd): string => said.at(-1) ?? '';

/** Why an agent did not get through its task, if it did not. */
export function troubleOf({ end, text }: Answer): string | undefined {
  if (!end) return text;
  if (end.status === 'cancelled') return 'It was cancelled.';
  return end.error?.detail ?? (end.isCutShort ? 'It ran out of steps, or its answer was cut off.' : undefined);
}

/** A budget's refusal keeps its code, so that a client can tell it from work that went wrong. */
export const codeFor = (answer: Answer | undefined): TurnError['code'] =>
  answer?.end?.error?.code === 'budget_exceeded' ? 'budget_exceeded' : 'flow_failed';

export const tagged = (tag: string, text: string): string[] => (text ? [`<${tag}>\n${text}\n</${tag}>`] : []);

export const goalBlocks = ({ text, background }: Goal): string[] => [
  ...tagged('earlier_conversation', background),
  ...tagged('goal', text),
];

/** All that an agent said, and the files that it changed. */
export function productOf(end: ChildEnd): string {
  const { files = [], fileCount = 0 } = end.changes ?? {};
  const more = fileCount > files.length ? `, and ${fileCount - files.length} more` : '';
  return [
    ...end.said,
    ...(end.review?.comments ? [end.review.comments] : []),
    ...(fileCount ? [`Files changed: ${files.map(({ path }) => path).join(', ')}${more}`] : []),
  ].join('\n\n');
}
