import { z } from 'zod';
import { SentAttachment } from './attachments.ts';
import { ChangeSummary, Direction } from './changes.ts';
import { Check } from './checks.ts';
import { Compaction, ContextSavings, ContextUse, SummaryPiece } from './context.ts';
import { EarlierMessage } from './earlier-messages.ts';
import { Flow, FromAgent } from './flows.ts';
import { Intent, Judged, RuleMatch, Verdict } from './gate-values.ts';
import { HookPoint } from './hooks.ts';
import { Execution } from './outside.ts';
import { Held, Rates, Terms } from './prices.ts';
import { TurnError } from './problems.ts';
import { StoreChanges } from './programs.ts';
import { RoundTerms } from './pull-requests.ts';
import { RoleTerms } from './roles.ts';
import { RunTerms } from './runs.ts';
import { EditorContext, Finding, Question, SeenFile, ToolResult } from './tool-values.ts';
import {
  AfterFailure,
  CallId,
  Id,
  MaxSteps,
  Mode,
  OnAsk,
  Priority,
  Time,
  Tuning,
  Usage,
  Usd,
  WhenBusy,
} from './values.ts';
import { weakMemoize } from './weak-memoize.ts';

/** Stored beside each event. Raise it when an event changes meaning, and upgrade older events as they are read. */
export const EVENT_VERSION = 1;

export const ToolCall = z.object({
  id: CallId,
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  malformed: z.string().optional().meta({ description: 'Why the arguments that the model sent could not be read' }),
  execution: Execution.optional(),
});
export type ToolCall = z.infer<typeof ToolCall>;

const Fields = z.record(z.string(), z.unknown());

export const NativeReply = z
  .object({
    madeBy: z.string(),
    /** The provider's id of the reply, if Muster kept all of it. */
    id: z.string().optional(),
    /** In the order in which they came. `call` counts into the reply's tool calls, and `callId` is the provider's own. */
    parts: z.array(z.object({ call: z.int().optional(), callId: z.string().optional(), fields: Fields })),
  })
  .meta({ description: 'What only the model that made a reply can take back, such as signed reasoning' });
export type NativeReply = z.infer<typeof NativeReply>;

export const Finish = z.enum([
  'stop',
  'tool_calls',
  'length',
  'content_filter',
  'pause',
  'error',
  'cancelled',
  'other',
  'unknown',
]);
export type Finish = z.infer<typeof Finish>;

export const Decision = z.enum(['allow', 'deny', 'expired', 'cancelled']);
export type Decision = z.infer<typeof Decision>;

export const EndStatus = z.enum(['completed', 'failed', 'cancelled']);
export const StopReason = z.enum(['max_steps', 'repeated_calls', 'max_pauses', 'length', 'content_filter', 'other']);
export type StopReason = z.infer<typeof StopReason>;

export const loggedEvent = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), seq: z.int(), at: Time, turnId: Id, ...shape });

const Decided = z
  .object({ decision: Decision, userId: Id.nullable() })
  .optional()
  .meta({ description: 'If a person was asked' });

const Typed = z
  .string()
  .optional()
  .meta({ description: 'The slash command that was sent, if `text` is its expansion' });

const toolCallFields = { callId: CallId, name: z.string(), parentId: Id.nullable(), execution: Execution.optional() };

/** The events of the loop itself. */
export const CORE_EVENTS = [
  loggedEvent('turn.queued', {
    userId: Id,
    text: z.string(),
    typed: Typed,
    attachments: z.array(SentAttachment).optional(),
    history: z.array(EarlierMessage).optional().meta({ description: 'These enter the history before it' }),
    system: z.string().optional().meta({ description: "Its sender's addition to the system prompt" }),
    maxOutputTokens: z.int().optional(),
    whenBusy: WhenBusy,
    afterFailure: AfterFailure.optional(),
    retries: Id.optional().meta({ description: 'In a retry: the turn that first had its message' }),
    model: z.string(),
    fallbacks: z.array(z.string()),
    tuning: Tuning,
    priority: Priority,
    onAsk: OnAsk.optional(),
    mode: Mode,
    maxSteps: MaxSteps,
    editorContext: EditorContext.optional(),
    intent: Intent,
    tools: z
      .array(z.string())
      .nullable()
      .meta({ description: 'Those that were enabled when it was accepted. Null is all.' }),
    programs: z.boolean(),
    run: RunTerms.optional(),
    round: RoundTerms.optional(),
    role: RoleTerms.optional().meta({ description: 'Left out for the default role as it is built in' }),
    flow: Flow.optional(),
    agent: z.string().optional().meta({ description: 'The outside agent that it is handed to' }),
    checks: z.array(Check).optional().meta({ description: 'Completion checks that a person wrote' }),
    reviews: z.boolean().optional().meta({ description: "It is a pipeline's review, and has give_verdict" }),
    from: FromAgent.optional().meta({ description: 'Set if an agent wrote it, and no person' }),
    ancestors: z.array(Id).optional().meta({ description: 'In a child session: those above it, the root first' }),
    compact: z.object({ focus: z.string() }).optional().meta({ description: 'Set if it is /compact' }),
    trace: z.string().optional().meta({ description: "The request's span, as a W3C traceparent" }),
    wakes: z
      .int()
      .optional()
      .meta({ description: 'Set if the end of a process began it: how many such turns in a row' }),
  }),
  loggedEvent('turn.steered', {
    userId: Id,
    text: z.string(),
    typed: Typed,
    attachments: z.array(SentAttachment).optional(),
    editorContext: EditorContext.optional(),
    intent: Intent.meta({ description: "The turn's, from now on" }),
  }),
  loggedEvent('turn.cancel_requested', { userId: Id }),
  loggedEvent('turn.mode_changed', {
    userId: Id,
    mode: Mode,
    onlyIfStricter: z.boolean().meta({ description: "The turn's rights are not this person's to raise" }),
  }),
  loggedEvent('turn.held', { until: Time.meta({ description: 'When it is cancelled, unless it has gone on' }) }),
  loggedEvent('turn.started', {}),
  loggedEvent('notice', {
    code: z.enum(['model_replaced', 'fallback', 'text_mode', 'reasoning_dropped', 'changes_lost', 'storing_delayed']),
    model: z.string().meta({ description: 'The model that the turn goes on with' }),
    text: z.string(),
    callIds: z
      .array(CallId)
      .optional()
      .meta({ description: 'For `changes_lost`: the calls whose changes may be gone' }),
  }),
  loggedEvent('context.added', {
    source: z.enum(['step_limit', ...HookPoint.options]),
    text: z.string(),
  }),
  loggedEvent('context.compacted', Compaction.shape),
  loggedEvent('model.started', {
    callId: CallId,
    model: z.string(),
    tuning: Tuning.meta({ description: 'As it is sent' }),
    holdUsd: Usd.nullable(),
    held: Held.optional(),
    capped: z.literal(true).optional().meta({ description: 'A budget has lowered the length of its answer' }),
    messages: z.int().optional().meta({ description: 'How many the request has' }),
    context: ContextUse.optional(),
    media: z.array(z.string()).optional().meta({ description: 'The attachments that it shows as media' }),
    summary: SummaryPiece.optional().meta({ description: 'Set if it asks for a summary, and is no step' }),
    idleTools: z.array(z.string()).optional().meta({
      description: "In a session's first step: the tools that are of no use in it, and are not offered directly",
    }),
    programs: z.literal(false).optional().meta({ description: 'This model is set to have no programs' }),
    outside: z.object({ promptId: Id, runner: Id }).optional().meta({
      description: "Set for a segment of an outside agent's answer. The first has the prompt's id as its own.",
    }),
  }),
  loggedEvent('model.finished', {
    callId: CallId,
    text: z.string(),
    reasoning: z.string(),
    toolCalls: z.array(ToolCall),
    native: NativeReply.optional(),
    finish: Finish,
    usage: Usage.nullable(),
    rates: Rates.nullable(),
    terms: Terms.optional(),
    costUsd: Usd.nullable(),
    estimated: z.boolean(),
    estimatedUsage: Usage.optional().meta({ description: 'What the cost rests on, where it is an estimate' }),
    durationMs: z.int().nullable(),
    firstTokenMs: z.int().nullable(),
    error: TurnError.optional(),
    retryAt: Time.optional(),
    window: z.int().optional().meta({ description: "The model's window, if an overflow error named it" }),
    summary: z
      .string()
      .nullable()
      .optional()
      .meta({ description: 'In place of `text`, if a summary was asked for. Null if it is of no use.' }),
    outside: z
      .object({
        promptId: Id,
        ended: z.boolean(),
        session: z.string().optional(),
        defaultModel: z.string().optional(),
        totalUsd: Usd.optional(),
      })
      .optional()
      .meta({
        description: "Of an outside agent's segments, only the one that has `ended` has the usage and the cost",
      }),
  }),
  loggedEvent('tool.started', {
    ...toolCallFields,
    runner: Id.nullable(),
    judged: Judged,
    verdict: Verdict,
    decided: Decided,
  }),
  loggedEvent('tool.finished', {
    ...toolCallFields,
    ...ToolResult.shape,
    seen: z.array(SeenFile).optional(),
    judged: Judged.optional(),
    verdict: Verdict.optional(),
    always: z
      .array(RuleMatch)
      .optional()
      .meta({ description: 'If nobody was there to ask: the rules that would allow it' }),
    decided: Decided,
  }),
  loggedEvent('tool.resolved', {
    callId: CallId,
    name: z.string(),
    target: z.string(),
    userId: Id,
    finding: Finding,
    note: z.string().optional(),
  }),
  loggedEvent('approval.requested', {
    approvalId: Id,
    callId: CallId,
    name: z.string(),
    arguments: Fields,
    judged: Judged,
    verdict: Verdict,
    question: Question.optional(),
    diff: z.string().optional(),
    always: z.array(RuleMatch).optional().meta({ description: 'The allow rules that "Always" saves' }),
    exact: z.array(RuleMatch).optional().meta({ description: 'The same for this very call, where those are wider' }),
    learnable: z
      .boolean()
      .optional()
      .meta({ description: 'Only the mode asks, so repeated approval may become a rule' }),
    needsOtherApprover: z.boolean().optional(),
    expiresAt: Time,
  }),
  loggedEvent('approval.decided', {
    approvalId: Id,
    decision: Decision,
    userId: Id.nullable(),
    note: z.string().optional(),
    saved: z.array(RuleMatch).optional(),
    madeScheduleId: Id.optional(),
  }),
  loggedEvent('session.continued', {
    workspace: z.string().meta({ description: 'Where the conversation goes on from here' }),
  }),
  loggedEvent('program.waiting', {
    callId: CallId,
    seed: z.int(),
    now: z.number().meta({ description: 'What its clock showed, in milliseconds' }),
    delivered: z.array(z.int()).meta({ description: 'The ordinals of the calls whose results it had just been given' }),
    calls: z.array(ToolCall),
    printed: z.string(),
  }),
  loggedEvent('program.stored', { callId: CallId, changes: StoreChanges }),
  loggedEvent('process.started', { callId: CallId, processId: z.int(), runner: Id }),
  loggedEvent('process.ended', {
    callId: CallId,
    processId: z.int(),
    exitCode: z.int().nullable(),
    text: z.string().optional().meta({ description: 'What the model is told, unless a new turn says it' }),
  }),
  loggedEvent('changes.restored', { userId: Id, direction: Direction, paths: z.array(z.string()) }),
  loggedEvent('turn.finished', {
    status: EndStatus,
    stopReason: StopReason.optional(),
    error: TurnError.optional(),
    changes: ChangeSummary.optional(),
    instructions: z.array(z.string()).optional(),
    context: ContextSavings.optional(),
  }),
] as const;

export type EventOf<Schemas extends readonly z.ZodType[]> = z.infer<Schemas[number]>;

/** Each feature that has events adds them here, in its contract. The schema of them all is in libs/api. */
export interface FeatureEvents {
  core: EventOf<typeof CORE_EVENTS>;
}

export type LoggedEvent = FeatureEvents[keyof FeatureEvents];

type Unstamped<Event> = Event extends unknown ? Omit<Event, 'seq' | 'at'> : never;

/** An event before the log has given it a place and a time. */
export type EventDraft = Unstamped<LoggedEvent>;
export type DraftOf<Type extends EventDraft['type']> = Extract<EventDraft, { type: Type }>;

export const stamp = (drafts: readonly EventDraft[], afterSeq: number, at: string): LoggedEvent[] =>
  drafts.map((draft, index) => ({ ...draft, seq: afterSeq + index + 1, at }));

/** An event as it is stored and published. The seq is kept apart, so that the gateway can write one before it knows where the log ends. */
export const encodeEvent = weakMemoize((event: Omit<LoggedEvent, 'seq'>) =>
  JSON.stringify({ ...event, seq: undefined }),
);

/**
 * How a worker's write to a log ended. `budgeted` is stored too, and a budget binds the model call that it starts.
 * With `over-budget`, a budget has no room for that call's hold, and nothing is stored.
 */
export type AppendResult = 'stored' | 'budgeted' | 'conflict' | 'over-budget';

export const isStored = (result: AppendResult): boolean => result === 'stored' || result === 'budgeted';

/** Whose budgets bind a turn beside its own: the sessions that asked for it, and the round that it is or works for. */
export const askersOf = ({ turnId, round, from }: DraftOf<'turn.queued'>): string[] | undefined =>
  round ? [turnId] : from?.askedBy;

/** No schedule, pull request or agent sent it. */
export const isPersonsTurn = ({ run, round, from }: Pick<DraftOf<'turn.queued'>, 'run' | 'round' | 'from'>): boolean =>
  !run && !round && !from;

export const modelReplaced = (turnId: string, gone: string, model: string): DraftOf<'notice'> => ({
  type: 'notice',
  turnId,
  code: 'model_replaced',
  model,
  text: `There is no longer a model ${gone}, so this session goes on with the default, ${model}.`,
});

export const LiveEvent = z
  .object({
    type: z.enum(['text.delta', 'reasoning.delta', 'tool.output']),
    turnId: z.string(),
    callId: z.string(),
    offset: z.int().nonnegative(),
    text: z.string(),
  })
  .meta({ id: 'LiveEvent', description: 'Never stored. A client keeps `soFar.slice(0, offset) + text`.' });
export type LiveEvent = z.infer<typeof LiveEvent>;

export type SessionEvent = LoggedEvent | LiveEvent;

/** Whether it settles a row of the ledger. */
export const isBilled = ({ outside }: Pick<DraftOf<'model.finished'>, 'outside'>): boolean => outside?.ended ?? true;
