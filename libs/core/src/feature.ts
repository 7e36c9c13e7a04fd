import type {
  DraftOf,
  EventDraft,
  Judged,
  Outcome,
  ToolCall,
  ToolResult,
  ToolSpec,
  TurnError,
  Verdict,
} from '@muster/contracts';
import type { UserMessage } from './messages.ts';
import type { Move, Plan } from './move.ts';
import type { Model, ModelReply, ModelRequest, StartedCall, World } from './ports.ts';
import type { ActiveTurn, NestedCalls, SessionState, StepCall, TurnState, TurnTerms } from './state.ts';

/**
 * What a feature gives the loop. Every member is optional, and the loop asks the features in the order of their list.
 * A hook acts only through the events that it returns, and is asked again if those were never stored.
 * To have Muster make calls that no model asked for, a feature logs an event that has a field `calls`. Their `madeBy` is
 * the first word of that event's type, and when they have ended the turn goes on where it stood.
 */
export interface Feature extends Reducers, Decisions, Hooks {
  /** Takes the model's place in the turns that it serves. */
  source?: StepSource;
  /** They are asked before the core's own. */
  executors?: readonly Executor[];
}

/** Pure: they fold the log into the state. */
interface Reducers {
  /** Takes an event of the turn under way, so that neither the core nor another feature sees it. */
  intercept?(state: TurnState, event: EventDraft): TurnState | undefined;
  /** After the core's reducer, for the events of the turn under way, between its start and its end. */
  reduceTurn?(state: TurnState, event: EventDraft, before: TurnState): TurnState;
  /** After the core's reducer, for every event. */
  reduce?(state: SessionState, event: EventDraft, before: SessionState): SessionState;
  /** What the model is told before a turn's own message. */
  introduce?(state: SessionState, terms: TurnTerms): string[];
}

/** Pure: they read the state. */
interface Decisions {
  /** A move that goes before the core's. */
  next?(state: TurnState, now: string, features: readonly Feature[]): Move | undefined;
  /** Gives parked calls their results, or parks the turn. */
  resume?(state: TurnState, parked: readonly StepCall[], now: string): Move;
  /** Another way to go on after a model has failed for good. */
  recover?(state: TurnState, error: TurnError): EventDraft | undefined;
  /** Set while the turn only has the feature work on its history, so that no step is prepared. It gives the person's words about that work. */
  maintenance?(turn: ActiveTurn): { text: string } | undefined;
  /** Whether a note must stay when the history is shortened. */
  isPinned?(state: SessionState, message: UserMessage): boolean;
  /** Whether one of Muster's own calls is what a person wrote, word for word. */
  isPersonsCall?(call: Omit<StepCall, 'id'>): boolean;
  /** Turns a question of the gate into an allowance, where a person has already answered it. */
  approve?(turn: ActiveTurn, call: StepCall, ruling: Ruling): Verdict;
  /** Why the model cannot make this call at all. It is told so, and the gate is not asked. */
  unreachable?(context: TurnContext, call: StepCall): string | undefined;
}

/** In the order in which a turn meets them. Plugins have the five that are marked. */
interface Hooks {
  /** Before each step, with no calls, and before each batch of calls. If it returns events, they are logged and the loop decides again. */
  prepare?(context: TurnContext, calls: readonly StepCall[]): Promise<EventDraft[]>;
  /** Before the step that answers a message. If it returns events, they are logged and the loop decides again. */
  onMessage?(context: TurnContext, text: string): Promise<EventDraft[]>;
  /** The tools that the turn has. The same inputs must give the same array, since much is cached by it. */
  tools?(context: TurnContext): readonly ToolSpec[] | Promise<readonly ToolSpec[]>;
  /** For plugins too. */
  beforeModel?(context: TurnContext): Promise<HookResult | undefined>;
  /** Those of its tools that are of no use in this session, so that the model is not shown them. */
  idleTools?(context: TurnContext): readonly string[] | Promise<readonly string[]>;
  /** Those of the tools that a model is shown. */
  offer?(context: TurnContext, tools: readonly ToolSpec[], model: Model): readonly ToolSpec[];
  /** Changes a step's request, or returns a plan that has to come before it. */
  request?(context: TurnContext, attempt: Attempt): Attempt | Promise<Attempt | Plan>;
  /** For plugins too. */
  afterModel?(context: TurnContext, finished: DraftOf<'model.finished'>): Promise<EventDraft[]>;
  /** For plugins too. It comes after the gate, so it can deny a call and never allow one. */
  beforeTool?(context: TurnContext, call: ToolCall): Promise<{ events: EventDraft[]; deny?: string | undefined }>;
  /** A call is about to wait long, so whatever is held for it should go. */
  beforeWait?(): void;
  /** For plugins too. */
  afterTool?(context: TurnContext, finished: DraftOf<'tool.finished'>): Promise<EventDraft[]>;
  /** Once a batch of calls has ended. */
  afterCalls?(context: TurnContext, outcomes: readonly Outcome[]): Promise<EventDraft[]>;
  /** For plugins too. The turn is about to complete, and goes on if the result is `instead`. */
  turnEnd?(context: TurnContext): Promise<HookResult | undefined>;
  /** The turn ends, however it went. Returns what its last event is to say besides. */
  finished?(context: TurnContext, end: DraftOf<'turn.finished'>): Promise<Partial<DraftOf<'turn.finished'>>>;
}

export interface HookResult {
  events: readonly EventDraft[];
  /** They take the move's place, and the loop decides again. Otherwise they are logged along with it. */
  instead?: boolean;
}

/** All that one move is planned from. */
export interface TurnContext {
  world: World;
  features: readonly Feature[];
  source: StepSource;
  state: TurnState;
  turn: ActiveTurn;
  /** The built-in ones, until `withFeatureTools` has asked the features. */
  tools: readonly ToolSpec[];
  /** Fires when the turn is cancelled. */
  cancel: AbortSignal;
  /** Identifies the move, for what is to be worked out only once in it. */
  move: Move;
  budgets: Readonly<Budgets>;
}

/** What the log's writes have shown of the session's budgets. */
export interface Budgets {
  /** One had no room for a whole hold, so each call now asks for its hold before its start is stored. */
  areTight: boolean;
  /** One binds the model call whose start was stored last. */
  bindLastCall: boolean;
}

/** Where a turn's steps come from: a model, or something in its place. */
export interface StepSource {
  serves(turn: ActiveTurn): boolean;
  /** It has its own tools, reads files by itself and decides when it is done. Muster adds no context and no step limit. */
  isAutonomous: boolean;
  /** It is in the middle of an answer, which is read to its end even after a crash or a cancel. */
  isAnswering?(turn: ActiveTurn): boolean;
  plan(context: TurnContext): Promise<Plan>;
}

/** One request to a provider. */
export interface Attempt {
  model: Model;
  request: ModelRequest;
  started: Partial<DraftOf<'model.started'>>;
  /** If the provider finds it too long, the loop goes on at once, so that it can be made shorter. */
  retriesOverflow?: boolean;
  /** Set if it is no step. Nobody watches its text, and this says what the log keeps of the reply. */
  loggedReply?(reply: ModelReply): Partial<DraftOf<'model.finished'>>;
}

export interface Ruling {
  judged: Judged;
  verdict: Verdict;
}

/** A call that the gate has allowed. */
export interface AllowedCall extends Ruling {
  call: StepCall;
  spec: ToolSpec;
  args: unknown;
  /** Set if a runner has just answered about it. */
  runner: string | undefined;
}

export type Start =
  /** Its start is stored with this id, and then `run` is called. */
  | { kind: 'run'; runner: string }
  /** It has no effect, and already has its result. */
  | { kind: 'done'; result: ToolResult }
  /** It makes calls of its own, through `advance`. */
  | { kind: 'begin' }
  | { kind: 'ask'; request: DraftOf<'approval.requested'> };

/** A call may park instead of ending. `events` are logged with either. */
export type CallOutcome = (Outcome | { isParked: true }) & { events?: readonly EventDraft[] };

/** A place where tools run. */
export interface Executor {
  /** There is no spec if the tool has gone since the call began. */
  takes(call: StepCall, spec: ToolSpec | undefined): boolean;
  /** Its calls are not batched with others, even if they only read. */
  goesAlone?: boolean;
  /** Each call is put to a person, so the gate does not ask as well. */
  asksPerson?: boolean;
  /** Who would read it, if this call would take a private session's text to other people. */
  disclosure?(context: TurnContext, call: StepCall): Promise<string | undefined>;
  start(context: TurnContext, allowed: AllowedCall): Promise<Start>;
  /** Run or attach. An abort cancels the call, and its result is still awaited. 'lost' means that its process died. */
  run?(context: TurnContext, call: StartedCall, signal: AbortSignal): Promise<CallOutcome | 'lost'>;
  advance?(context: TurnContext, call: StepCall, nested: NestedCalls): Promise<EventDraft[]>;
}
