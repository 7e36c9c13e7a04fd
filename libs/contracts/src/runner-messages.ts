import { z } from 'zod';
import { pageOf } from './api/route.ts';
import { CountedPageQuery, FolderEntry, RunningCommand, UndoBody } from './api/work.ts';
import { GitCredential, Source } from './api/workspaces.ts';
import { FileFacts } from './attachments.ts';
import { ChangeSummary, Direction, FileDiff, ForkPoint, Restored, TurnFamily, TurnRef } from './changes.ts';
import { Toolchain } from './environments.ts';
import { FileText } from './file-text.ts';
import { InspectedUse, Target, Withheld } from './gate-values.ts';
import { Instructions, PromptFile } from './instructions.ts';
import { McpAccess, McpNews, McpTool } from './mcp.ts';
import { Nothing, rpc } from './messages.ts';
import { Preconditions } from './preconditions.ts';
import { Author } from './pull-requests.ts';
import { FoundSkill } from './skills.ts';
import { SeenFile, ToolResult } from './tool-values.ts';
import { CallId, Id } from './values.ts';
import { WorkspaceSettings } from './workspace-settings.ts';

export const SourceAccess = z.object({
  source: Source,
  /** An admin named the source, so it may be local or on a private network. */
  trusted: z.boolean(),
  /** For the runner to fetch and push with. */
  credential: GitCredential.optional(),
  /** Where a GitHub App gets its token. */
  settings: WorkspaceSettings.pick({ forgeUrl: true }).partial().optional(),
});
export type SourceAccess = z.infer<typeof SourceAccess>;

export const WorkingCopy = SourceAccess.extend({ id: Id, workspaceId: Id, settings: WorkspaceSettings });
export type WorkingCopy = z.infer<typeof WorkingCopy>;

/** Which runner process has a working copy. The generation rises each time that the copy moves. */
export interface Placement {
  runner: string;
  generation: number;
}

/** `deadForMs` is null while its runner lives. */
export interface LastPlacement extends Placement {
  disk: string | null;
  deadForMs: number | null;
}

export const PlacedCopy = WorkingCopy.extend({ generation: z.int() });
export type PlacedCopy = z.infer<typeof PlacedCopy>;

export const GitState = z.object({
  /** Null if HEAD is detached. */
  branch: z.string().nullable(),
  /** `first` are some of them, as `git status --short` gives them. Undefined if finding them would hold the turn up. */
  changes: z.object({ count: z.int(), first: z.array(z.string()) }).optional(),
});
export type GitState = z.infer<typeof GitState>;

/** `programs` are the interpreters and compilers that commands have without a toolchain. */
export const Surroundings = z.object({ git: GitState.optional(), programs: z.array(z.string()) });
export type Surroundings = z.infer<typeof Surroundings>;

/** What a working copy has to tell the model, before a turn's first step. */
export const Briefing = z.object({
  instructions: z.array(Instructions),
  skills: z.array(FoundSkill),
  roles: z.array(PromptFile).optional(),
  surroundings: Surroundings.optional(),
});
export type Briefing = z.infer<typeof Briefing>;

/** `canConfine` says that the runner can run a command with nothing writable and no secrets. */
export const Inspection = z.object({ targets: z.array(Target), canConfine: z.boolean() });
export type Inspection = z.infer<typeof Inspection>;

const InCopy = z.object({ copy: PlacedCopy });
export const InSession = InCopy.extend({ sessionId: Id });
export const InTurn = InSession.extend({ turnId: Id });
const InFamily = InCopy.extend(TurnFamily.shape);

export const CallInCopy = InTurn.extend({
  callId: CallId,
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  withheld: Withheld,
  /** The turn's sender, whose share of the runner's slots it uses. */
  userId: z.string().optional(),
  /** The most of its result that the model's window has room for. */
  maxTokens: z.int().optional(),
  /** The session whose loopback it shares, if not its own. */
  networkOf: Id.optional(),
  /** In a private session: its author, who has a home folder and a package cache of their own. */
  privateTo: Id.optional(),
});
export type CallInCopy = z.infer<typeof CallInCopy>;

/** Those who share files share a loopback, so that a plan's check reaches the server that its step started. */
export const networkIdOf = (sessionId: string, ancestors: readonly string[], copyId: string): string =>
  [sessionId, ...ancestors].includes(copyId) ? copyId : (ancestors[0] ?? sessionId);

export const SecretValues = z.record(z.string(), z.string());

/** Enough to recognise a secret, and not to learn it. */
export const Fingerprint = z.object({ slot: z.int(), length: z.int(), digest: z.string() });
export type Fingerprint = z.infer<typeof Fingerprint>;

const CallRef = z.object({ sessionId: Id, epoch: z.int(), runner: Id, callId: CallId });
export type CallRef = z.infer<typeof CallRef>;

export const RanCall = CallRef.pick({ callId: true, runner: true });
export type RanCall = z.infer<typeof RanCall>;

export const RunRequest = CallInCopy.extend({
  ...CallRef.shape,
  /** What the gate saw. The runner refuses the call if this no longer holds. */
  targets: z.array(Target),
  /** What the log says that the model last saw of the targets that the call may change. */
  seen: z.array(SeenFile).optional(),
  /** Stop the call, or see that it never starts. */
  cancel: z.boolean(),
  /** It is a read whose start is not stored. Nobody else will attach to it, and its result is not confirmed. */
  isUnlogged: z.boolean().optional(),
  /** The call's span, as a W3C traceparent. */
  trace: z.string().optional(),
  /** For a tool of an MCP server. With a problem, the call can only be attached to. */
  mcp: z
    .union([
      z.object({ access: McpAccess, tool: McpTool.pick({ name: true, stands: true }) }),
      z.object({ problem: z.string() }),
    ])
    .optional(),
  /** For `skill`: the folder under /session in which the worker has put a stored one. */
  skillFolder: z.string().optional(),
  /** For a check on a file, and for what a run presents: the turns whose work counts. */
  family: z.array(TurnRef).optional(),
  /** A process on the runner has asked for it, and no model. */
  hasCaller: z.literal(true).optional(),
  /** Why it may not start. It can only be attached to. */
  problem: z.string().optional(),
  /** What placeholders are made with, in hex. */
  placeholderKey: z.string(),
  /** Those of the workspace's that this call gets. */
  secrets: SecretValues.optional(),
  /** For a pull request. */
  author: Author.optional(),
  /** For a pull request: a person has asked for it, and no model. */
  isPersonsCall: z.boolean().optional(),
  /** Those of the stored credentials, which a pull request or a screenshot must not hold. */
  fingerprints: z.array(Fingerprint).optional(),
});
export type RunRequest = z.infer<typeof RunRequest>;

export const Outcome = z.object({
  result: ToolResult,
  /** Those of the folders that the call worked in. */
  instructions: z.array(Instructions).optional(),
  /** What the model will have seen, once the result is in the log. */
  seen: z.array(SeenFile).optional(),
  /** The background process that it started. */
  processId: z.int().optional(),
  mcp: McpNews.optional(),
});
export type Outcome = z.infer<typeof Outcome>;

export const RunReply = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('running') }),
  Outcome.extend({ kind: z.literal('finished') }),
  /** A newer worker has the session. */
  z.object({ kind: z.literal('fenced') }),
]);
export type RunReply = z.infer<typeof RunReply>;

export const EndedProcess = z.object({
  callId: CallId,
  exitCode: z.int().nullable(),
  /** How it ended and what it last printed. Null if that is no news: the model has seen it, or a person stopped it. */
  news: z.string().nullable(),
});
export type EndedProcess = z.infer<typeof EndedProcess>;

/** A file's bytes: in the message if they are few, else in the blob folder. */
export const Content = z.union([z.object({ base64: z.string() }), z.object({ blob: Id })]);
export type Content = z.infer<typeof Content>;

/** An upload as a runner finds it. `scaled` is what `media` describes, if that is not the file itself. */
export const Examination = FileFacts.extend({ text: z.string().optional(), scaled: z.base64().optional() });
export type Examination = z.infer<typeof Examination>;

/** Someone who works in a session. */
export const SessionUser = z.object({ sessionId: Id, userId: Id });
export type SessionUser = z.infer<typeof SessionUser>;

export const MOST_WARM_WORKSPACES = 64;

/** Enough to tell workspaces apart in a heartbeat, where a mistake costs only a clone. */
export const shortIdOf = (workspaceId: string): string => workspaceId.slice(-8);

/** What a runner says of itself in each heartbeat. */
export const RunnerState = z.object({
  runner: Id,
  /** Names its data folder, which may outlive it. */
  disk: Id,
  /** One that has retired runs nothing any more, and has stored all its copies. */
  status: z.enum(['serving', 'draining', 'retired']),
  /** How much of its scarcest resource is in use, from 0 to 1. */
  load: z.number(),
  /** Those that are open, or that it has just taken. */
  copies: z.int(),
  /** The short ids of the git workspaces that it has cloned most recently. */
  warm: z.array(z.string()).max(MOST_WARM_WORKSPACES),
});
export type RunnerState = z.infer<typeof RunnerState>;

export const CopyToPlace = WorkingCopy.pick({ id: true, workspaceId: true, source: true });
export type CopyToPlace = z.infer<typeof CopyToPlace>;

/** Answered by any runner. */
export const anyRunnerRpc = {
  /** `hasRetired` is about a runner that had the same disk. */
  hello: rpc('hello', z.object({ askAbout: Id.optional() }), RunnerState.extend({ hasRetired: z.boolean() })),
  checkSource: rpc('check-source', SourceAccess, Source),
  /** `path` is where the blob will be. */
  examineUpload: rpc(
    'examine-upload',
    z.object({ blob: Id, path: z.string(), encoding: z.string().optional() }),
    Examination,
  ),
  listToolchains: rpc('list-toolchains', Nothing, z.array(Toolchain)),
};

/** How long a runner holds a request for work that has not ended, before it answers "not yet". */
export const RUNNER_HOLD_MS = 1000;

/** Answered by the one runner that is named. A null means "not yet": ask again. */
export const runnerRpc = {
  checkFolder: rpc('check-folder', SourceAccess, Source),
  /** Asks it to make room for a copy. It is busy if it has more than `mostCopies`, or is draining. */
  take: rpc(
    'take',
    z.object({ copy: CopyToPlace, mostCopies: z.number().optional(), bucket: z.string().optional() }),
    z.object({ answer: z.enum(['taken', 'busy', 'no_folder']), state: RunnerState }),
  ),
  /** It only shows that the runner is there, and makes no copy. */
  locate: rpc('locate', Nothing, Nothing.nullable()),
  /** `losing` are a command's words for what it removes or overwrites. What has no copy among that comes after the uses. */
  inspect: rpc(
    'inspect',
    // Without a session, no path is in a scratch folder.
    InCopy.extend({
      sessionId: Id.optional(),
      uses: z.array(InspectedUse),
      isCommand: z.boolean(),
      losing: z.array(z.string()).optional(),
    }),
    Inspection.nullable(),
  ),
  /** For a call whose handler has to find its targets. */
  findTargets: rpc('find-targets', CallInCopy, z.array(Target).nullable()),
  preview: rpc('preview', CallInCopy.extend({ targets: z.array(Target) }), z.object({ diff: z.string() }).nullable()),
  readText: rpc('read-text', InCopy.extend({ target: Target }), z.object({ text: z.string() })),
  /** Without `withheld`, it looks for no skills, and without a session for no surroundings. */
  brief: rpc('brief', InCopy.extend({ sessionId: Id.optional(), withheld: Withheld.optional() }), Briefing.nullable()),
  /** Run or attach. */
  run: rpc('run', RunRequest, RunReply),
  confirm: rpc('confirm', z.object({ calls: z.array(CallRef) }), Nothing),
  saveOutput: rpc(
    'save-output',
    z.object({ sessionId: Id, callId: Id, text: z.string(), shownChars: z.int() }),
    z.object({ text: z.string(), ref: z.string().optional() }),
  ),
  /** `storing` means "not yet" too: the blob store does not have the files so far, perhaps because of a problem. */
  closeTurn: rpc(
    'close-turn',
    // A turn may go on after a try at ending it, and the answer to that try then says too little.
    InFamily.extend({ tryId: Id }),
    z.union([ChangeSummary, z.object({ storing: z.object({ problem: z.string().optional() }) })]).nullable(),
  ),
  /** Those of a turn's calls on dead runners whose changes the copy may lack. */
  findLostCalls: rpc(
    'find-lost-calls',
    InCopy.extend({ turnId: Id, calls: z.array(RanCall) }),
    z.array(CallId).nullable(),
  ),
  endedProcesses: rpc(
    'ended-processes',
    z.object({ calls: z.array(CallRef.pick({ sessionId: true, callId: true })) }),
    z.array(EndedProcess),
  ),
  retire: rpc('retire', Nothing, Nothing),

  /** Brings the values of the copy's secret files up to date, as a turn's first call does. */
  findSecrets: rpc('find-secrets', InCopy, Nothing),
  getFile: rpc('get-file', InCopy.extend({ target: Target }), Content),
  getFileText: rpc('get-file-text', InCopy.extend({ target: Target, encoding: z.string().optional() }), FileText),
  putFile: rpc(
    'put-file',
    InSession.extend({ target: Target, content: Content, preconditions: Preconditions.optional() }),
    Nothing,
  ),
  listFolder: rpc('list-folder', InCopy.extend({ target: Target, ...CountedPageQuery.shape }), pageOf(FolderEntry)),
  /** Removes what a deleted session left: its processes, its saved files, and the copy if that was its own. Or what a workspace left. */
  discard: rpc(
    'discard',
    z.object({ sessionId: Id, copyId: Id, isWorkspace: z.boolean().optional(), generation: z.int().optional() }),
    Nothing.nullable(),
  ),
  /** The next page of the ids that folders on its own disk are named after, in order. */
  listHeld: rpc('list-held', z.object({ after: z.string() }), z.array(Id)),
  /** These are the ids of things that have been deleted. */
  dropHeld: rpc('drop-held', z.object({ ids: z.array(Id) }), Nothing.nullable()),
  /** Reduces a session's own copy to its snapshots. */
  evict: rpc('evict', InSession, Nothing.nullable()),
  listDiffs: rpc('list-diffs', InFamily.extend(CountedPageQuery.shape), pageOf(FileDiff)),
  undo: rpc('undo', InFamily.extend({ ...UndoBody.shape, direction: Direction }), Restored),
  /** `turns` are the session's, in running order. A clone needs none. */
  patch: rpc('patch', InSession.extend({ turns: z.array(TurnFamily) }), Content),
  /** Gives session `forkId` its files, unless it has them. Without a point, those are the files as they are now. */
  fork: rpc('fork', InSession.extend({ forkId: Id, point: ForkPoint.optional() }), Restored.nullable()),
  listCommands: rpc('list-commands', InSession, z.array(RunningCommand)),
  /** Those who have a background process, an MCP server or an outside agent running on this runner. */
  listSessionUsers: rpc('list-session-users', Nothing, z.array(SessionUser)),
  stopSessionUser: rpc('stop-session-user', SessionUser, Nothing),
  stopCommand: rpc('stop-command', InSession.extend({ callId: CallId }), Nothing),
};
