import type {
  ApprovalStatus,
  Balance,
  CatalogProvider,
  Effect,
  Intent,
  Mode,
  Model,
  ProviderConfig,
  Role,
  Rule,
  RuleMatch,
  Settings,
  Source,
  ToolCallRow,
  TuningFields,
  TurnStatus,
  Visibility,
  WorkspaceModels,
  WorkspaceRole,
  WorkspaceSettings,
} from '@muster/contracts';
import type { Generated, JSONColumnType } from 'kysely';

type Created = { createdAt: Generated<string> };

/** The tables that are reached through the query builder. The migrations have the rest. */
export interface Schema {
  users: { id: string; name: string; role: Role } & Created;
  tokens: { id: string; userId: string; name: string; hash: Buffer } & Created;
  idempotencyKeys: {
    userId: string;
    route: string;
    key: string;
    requestHash: Buffer;
    sealedResponse: Buffer | null;
  } & Created;
  providers: {
    id: string;
    config: JSONColumnType<ProviderConfig>;
    sealedSecrets: Buffer;
    entered: JSONColumnType<Model[]>;
    removed: JSONColumnType<string[]>;
    catalogId: string | null;
    pausedUntil: string | null;
    balance: JSONColumnType<Balance['amounts'], string | null, string | null>;
    balanceAt: string | null;
  } & Created;
  catalogProviders: CatalogProvider;
  catalogModels: { providerId: string; id: string; facts: JSONColumnType<Model>; offered: boolean; released: string };
  settings: { team: JSONColumnType<Partial<Settings>>; catalogSyncedAt: string | null };
  workspaces: {
    id: string;
    name: string;
    source: JSONColumnType<Source>;
    trusted: boolean;
    sealedCredential: Buffer | null;
    models: JSONColumnType<WorkspaceModels>;
    /** Only what was set. The rest are the defaults. */
    settings: JSONColumnType<Partial<WorkspaceSettings>>;
  } & Created;
  memberships: { workspaceId: string; userId: string; role: WorkspaceRole };
  workingCopies: { id: string; runner: string; generation: number };
  deadRunners: { id: string };
  sessions: {
    id: string;
    workspaceId: string;
    userId: string;
    model: string | null;
    mode: Mode;
    maxSteps: number;
    visibility: Visibility;
    ref: string | null;
    /** A turn of another session. A fork always has a working copy of its own. */
    forkedFrom: string | null;
    lastSeq: Generated<number>;
    epoch: Generated<number>;
    /** The worker that has claimed it. */
    owner: string | null;
    /** From when it has work to do; null if it has none. */
    wakeAt: string | null;
  } & TuningFields &
    Created;
  events: { sessionId: string; seq: number; version: number; type: string; payload: string };
  turns: {
    id: string;
    sessionId: string;
    userId: string;
    status: TurnStatus;
    /** Its place in the queue, lowest first. */
    position: number;
    intent: JSONColumnType<Intent>;
    cancelRequested: Generated<boolean>;
    answerSeq: number | null;
    endSeq: number | null;
  } & Created;
  approvals: {
    id: string;
    sessionId: string;
    turnId: string;
    status: ApprovalStatus;
    needsOther: boolean;
    requestSeq: number;
    decisionSeq: number | null;
  };
  processes: { callId: string; sessionId: string; turnId: string; processId: number; runner: string };
  rules: Omit<Rule, 'createdAt' | keyof RuleMatch> & { match: JSONColumnType<RuleMatch> } & Created;
  habits: { workspaceId: string; userId: string; digest: string; count: number };
  toolCalls: Omit<ToolCallRow, 'judged' | 'verdict' | 'durationMs'> & {
    judged: string;
    verdict: string;
    effect: Effect;
  };
  providerSlots: { providerId: string; slot: number; holder: string; epoch: number };
}
