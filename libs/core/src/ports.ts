import type {
  AppendResult,
  Briefing,
  ChangeSummary,
  Finish,
  Held,
  LiveEvent,
  LoggedEvent,
  Media,
  NativeReply,
  Outcome,
  PathUse,
  RanCall,
  SeenFile,
  Target,
  ToolCall,
  ToolSpec,
  Tuning,
  TurnError,
  Withheld,
  WorkspaceSettings,
} from '@muster/contracts';
import type { HoldAmounts, Metered, Tariff } from '@muster/metering';
import type { ParseShell, WorkspacePolicy } from '@muster/policy';
import type { Message } from './messages.ts';
import type { ActiveTurn, Folded, Reducer } from './state.ts';

export interface Clock {
  now(): Date;
  /** Calls back after a while, unless the returned function is called first. */
  after(ms: number, callback: () => void): () => void;
}

export interface Append {
  afterSeq: number;
  events: readonly LoggedEvent[];
  /** Give the session up in the same write, to be woken at that time or by new input. */
  release?: { wakeAt: string | null } | undefined;
}

/** One session's stored log, as the worker that claimed it sees it. */
export interface Journal {
  /** Folds all that is stored. It may begin at a checkpoint. */
  load(reduce: Reducer): Promise<Folded>;
  read(afterSeq: number): Promise<{ events: LoggedEvent[]; owned: boolean }>;
  /**
   * All or nothing, and only while the claim holds and the log ends at `afterSeq`. If it throws, either may be so.
   * The write that starts a model call also takes the call's hold, unless `Model.hold` has.
   */
  append(append: Append): Promise<AppendResult>;
  /** Hears once of each write that is known to be stored. */
  stored(events: readonly LoggedEvent[]): void;
}

export interface ModelRequest {
  system: string;
  history: readonly Message[];
  tools: readonly ToolSpec[];
  /** The tools stay in the request, for the cache's sake, but may not be called. */
  answerOnly: boolean;
  /** The tool that the reply must call, where the model lets itself be told. */
  forcedTool?: string;
  /** The server has refused tools, so calls go in the text. */
  textMode: boolean;
  /** The most tokens that the answer may have, whatever else is set. */
  outputCap?: number | undefined;
  /** The window has no room for more. It lowers the limit that would be sent. */
  answerRoom?: number | undefined;
}

export interface ModelFailure extends TurnError {
  retryable: boolean;
  retryAfterMs?: number | undefined;
  /** It is a rate limit or an overload, which passes with time. */
  isBusy?: boolean | undefined;
  /** The next request will leave out what was refused. */
  isAvoidable?: boolean | undefined;
  /** The provider refused the request or never got it, so there is nothing to pay. */
  refused: boolean;
  /** The model's window, if an overflow error names it. */
  window?: number | undefined;
}

/** Whatever had arrived when the call ended, however it ended. */
export interface ModelReply extends Metered {
  text: string;
  reasoning: string;
  toolCalls: Omit<ToolCall, 'id'>[];
  finish: Finish;
  native?: NativeReply | undefined;
  failure?: ModelFailure;
}

export type DeltaKind = 'text.delta' | 'reasoning.delta';

/** What one model can be shown. */
export interface Sight {
  takes(media: Pick<Media, 'kind' | 'mediaType'>): boolean;
  /** Of all the media in a request, as base64. */
  mediaBytes: number;
}

export interface Model {
  /** `provider/model`. */
  name: string;
  tariff: Tariff;
  /** As it will be sent. */
  tuning: Tuning;
  contextWindow: number | undefined;
  fullAnswerTokens(inputTokens: number): number;
  sight: Sight;
  /** It is marked as writing its calls in its reply. */
  textMode: boolean;
  programs: boolean;
  /** Undefined leaves it to whether it is in text mode. */
  directTools: boolean | undefined;
  editsByPatch: boolean;
  /**
   * Sets money aside for a call, waiting while only other calls' holds are in its way. `ask` is null without prices.
   * Null means that no budget limits it. Throws if aborted.
   */
  hold(callId: string, ask: HoldAmounts | null): Promise<{ usd: string } | TurnError | null>;
  /** The write of a call's start has taken its hold instead. */
  noteBudgeted(held: Held): void;
  /** Sends exactly one request, and never throws: a failure is a reply, as is an abort of the signal that reserved it. */
  call(request: ModelRequest, onDelta: (kind: DeltaKind, text: string) => void): Promise<ModelReply>;
}

interface Models {
  /** The turn's model once the provider has room for a call, or why it cannot be used. Throws if aborted. */
  reserve(
    turn: ActiveTurn,
    signal: AbortSignal,
    instead?: { model: string; tuning: Tuning },
  ): Promise<Model | TurnError>;
  /** The default model of the turn's workspace, if it has one that can be used. */
  defaultFor(turn: ActiveTurn): Promise<string | undefined>;
}

/** Where what leaves the conversation can be found again. */
export interface Archive {
  /** Paths are under /session. False if any could not be written. */
  save(files: readonly { path: string; text: string }[]): Promise<boolean>;
  log(): AsyncIterable<LoggedEvent>;
}

export interface TurnCall extends ToolCall {
  turnId: string;
  withheld: Withheld;
}

export interface PlacedCall extends TurnCall {
  targets: readonly Target[];
}

export interface StartedCall extends PlacedCall {
  runner: string;
  maxTokens: number | undefined;
  /** What the model last saw of the targets that it may change. */
  seen: SeenFile[];
  /** Another worker stored its start. */
  isResumed: boolean;
  /** Its start is not stored, so nobody will attach to it. */
  isUnlogged: boolean;
  /** The feature that made the call, if no model did. */
  madeBy?: string | undefined;
}

export type Problem = { problem: string };
export type Inspected = { runner: string; targets: Target[]; canConfine?: boolean } | Problem;

/** All text that comes from them has its secrets masked. Those that wait for a runner throw if they are aborted. */
export interface Runners {
  /** The runner that has the working copy, without asking whether it is alive. */
  locate(signal: AbortSignal): Promise<string | Problem>;
  /** A runner that is alive and has the copy ready, and what it finds at the paths. */
  inspect(uses: PathUse[], isCommand: boolean, signal: AbortSignal, losing?: string[]): Promise<Inspected>;
  /** The same, for a call whose handler knows its paths. */
  findTargets(call: TurnCall, signal: AbortSignal): Promise<Inspected>;
  /** Why a call cannot run with the placeholders that it holds, or with a secret in the `url` that it requests. */
  placeholderProblem(
    call: Pick<PlacedCall, 'name' | 'arguments' | 'targets'>,
    url?: string,
  ): Promise<string | undefined>;
  /** The diff that a write would make, or nothing. */
  preview(call: PlacedCall, signal: AbortSignal): Promise<string>;
  /** Run or attach. An abort cancels the call, and its result is still awaited. 'lost' means that the runner died. */
  run(call: StartedCall, cancel: AbortSignal): Promise<Outcome | 'lost'>;
  /** What the working copy has to tell the model. Without `withheld`, no skills are looked for. */
  brief(withheld: (() => Promise<Withheld>) | undefined, signal: AbortSignal): Promise<Briefing | Problem>;
  /** What the turn has changed, once that is stored. If no runner can say, the summary says that. Why storing has to wait is returned once. */
  closeTurn(turnId: string): Promise<ChangeSummary | Problem>;
  /** Those whose changes may have gone with a runner's disk. While the copy stays on its runner, it asks nobody. */
  findLostCalls(turnId: string, calls: readonly RanCall[], signal?: AbortSignal): Promise<string[]>;
}

/** Everything that the core needs of the world. A feature has ports of its own. */
export interface World {
  clock: Clock;
  newId(): string;
  random(): number;
  /** Whether the turn's sender may, as of now, act in the session. */
  mayAct(turn: ActiveTurn): Promise<boolean>;
  sessionId: string;
  /** A host folder's own path, at which commands see the workspace too. */
  hostPath?: string | undefined;
  /** As they last were. */
  settings: WorkspaceSettings;
  /** As of the last second, or with `afresh` as of now. */
  policy(afresh: boolean): Promise<WorkspacePolicy>;
  shellParser(): Promise<ParseShell>;
  models: Models;
  archive: Archive;
  runners: Runners;
  /** The built-in tools that models have, and those for the calls that Muster makes itself. */
  tools: readonly ToolSpec[];
  ownTools: readonly ToolSpec[];
  publish(delta: Omit<LiveEvent, 'offset'>): void;
}
