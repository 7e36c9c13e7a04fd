import type {
  ApprovalStatus,
  AuditEntry,
  Balance,
  Budget,
  CatalogProvider,
  Delivery,
  Effect,
  Intent,
  Invitation,
  Mode,
  Model,
  Notification,
  ProviderConfig,
  Repricing,
  RoleFields,
  Rule,
  RuleMatch,
  SavedFile,
  Settings,
  Source,
  SsoConfig,
  Token,
  ToolCallRow,
  TuningFields,
  TurnStatus,
  User,
  Visibility,
  Webhook,
  WorkspaceModels,
  WorkspaceRole,
  WorkspaceSettings,
} from '@muster/contracts';
import type { ProviderRecord } from '@muster/models';
import type { Generated, JSONColumnType } from 'kysely';

export type Created = { createdAt: Generated<string> };

/**
 * The tables that are reached through the query builder. The migrations have the rest.
 * An optional feature adds its own to this interface, in its `queries/tables.ts`.
 */
export interface Schema {
  users: Omit<User, 'createdAt'> & Created;
  installation: { keyFingerprint: string; cookieSuffix: string };
  blobStore: { installationId: string; place: string | null; collections: number };
  passwords: { userId: string; hash: string };
  sso: { config: JSONColumnType<SsoConfig>; sealedSecret: Buffer | null };
  identities: { issuer: string; subject: string; userId: string };
  tokens: Omit<Token, 'createdAt'> & {
    hash: Buffer;
    revokedAt: string | null;
    isOperators: Generated<boolean>;
  } & Created;
  invitations: Omit<Invitation, 'createdAt'> & { hash: Buffer } & Created;
  signInLinks: { id: string; hash: Buffer; userId: string; createdBy: string; expiresAt: string };
  deviceLogins: {
    code: string;
    hash: Buffer;
    name: string;
    address: string;
    userId: string | null;
    expiresAt: string;
  } & Created;
  rateCounts: { key: string; count: number; expiresAt: string };
  audit: Omit<AuditEntry, 'details' | 'about' | 'createdAt'> & { details: string; about: string } & Created;
  attachments: { sessionId: string; id: string; size: number; facts: string | null };
  savedFiles: SavedFile & { stamp: string };
  pins: { sessionId: string; userId: string };
  billedWorkspaces: { id: string; name: string; label: string | null };
  discards: {
    sessionId: string;
    copyId: string;
    workspaceId: string | null;
    onlyIgnored: Generated<boolean>;
    dueAt: Generated<string>;
  };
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
    learned: JSONColumnType<NonNullable<ProviderRecord['learned']>, undefined>;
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
  workingCopies: { id: string; runner: string; generation: number; disk: string | null };
  deadRunners: { id: string };
  sessions: {
    id: string;
    workspaceId: string;
    userId: string;
    title: string | null;
    archived: Generated<boolean>;
    lastTurn: string | null;
    activeAt: Generated<string>;
    model: string | null;
    mode: Mode;
    maxSteps: number;
    visibility: Visibility;
    ref: string | null;
    /** A turn of another session. A fork always has a working copy of its own. */
    forkedFrom: string | null;
    scheduleId: string | null;
    lastSeq: Generated<number>;
    epoch: Generated<number>;
    /** The worker that has claimed it. */
    owner: string | null;
    role: string | null;
    agent: string | null;
    parentId: string | null;
    ancestors: string[] | null;
    copyId: string | null;
    hasPersonalMemory: Generated<boolean>;
    /** From when it has work to do; null if it has none. */
    wakeAt: string | null;
  } & TuningFields &
    Created;
  events: { sessionId: string; seq: number; version: number; type: string; payload: string };
  turns: {
    id: string;
    sessionId: string;
    userId: string;
    scheduleId: string | null;
    /** A turn that has waited behind a failed one is `held` until it starts. The API calls it queued. */
    status: TurnStatus | 'held';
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
    tool: string;
    status: ApprovalStatus;
    needsOther: boolean;
    requestSeq: number;
    decisionSeq: number | null;
    announcedAt: string | null;
  };
  processes: { callId: string; sessionId: string; turnId: string; processId: number; runner: string };
  rules: Omit<Rule, 'createdAt' | keyof RuleMatch> & { match: JSONColumnType<RuleMatch> } & Created;
  habits: { workspaceId: string; userId: string; digest: string; count: number };
  toolCalls: Omit<ToolCallRow, 'judged' | 'verdict' | 'durationMs'> & {
    judged: string;
    verdict: string;
    effect: Effect;
    startedAt: string | null;
    foundBy: string | null;
    foundAt: string | null;
  };
  budgets: Omit<
    Budget,
    'spentUsd' | 'heldUsd' | 'neededUsd' | 'unpricedCalls' | 'status' | 'resetsAt' | 'createdAt'
  > & {
    warned: string | null;
    /** It has the id of a round's turn, and binds only that round's calls. */
    ofRound: Generated<boolean>;
  } & Created;
  budgetStanding: Omit<Budget, 'status' | 'neededUsd'> & { periodStart: string };
  repricings: Pick<Repricing, 'id' | 'model' | 'from' | 'to' | 'reason' | 'createdBy'> & {
    prices: JSONColumnType<Repricing['prices']>;
    status: Generated<Repricing['status']>;
    reached: string | null;
  } & Created;
  notifications: Notification;
  inbox: { userId: string; notificationId: string };
  webhooks: Omit<Webhook, 'createdAt'> & {
    origin: string;
    sealed: Buffer;
    scheduleId: string | null;
    trusted: Generated<boolean>;
  } & Created;
  deliveries: Pick<Delivery, 'status' | 'tries' | 'problem'> & {
    webhookId: string;
    notificationId: string;
    dueAt: string;
  };
  agentRoles: { name: string; fields: JSONColumnType<Partial<RoleFields>> };
  providerSlots: { providerId: string; slot: number; holder: string; epoch: number };
}
