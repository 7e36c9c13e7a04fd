export { Sealer } from '@muster/secrets';
export { IS_BACKING_UP, requireFinishedRestore, UNFINISHED_RESTORE, whileBackingUp } from './backups.ts';
export { batched } from './batched.ts';
export { collectBlobs } from './blobs/collect.ts';
export {
  hasOwnMark,
  MARKS,
  markBlobStore,
  moveMarkOf,
  placeOfBlobs,
  RESTORE_MARK,
  readMark,
  recordPlace,
  renewInstallation,
  requireBlobStore,
} from './blobs/mark.ts';
export { unknownAmong } from './blobs/owners.ts';
export {
  atomically,
  Db,
  isBehindPooler,
  isDatabaseAway,
  isDatabaseFull,
  isNotPermitted,
  isReferenceGone,
  isTaken,
  lockName,
  lockRow,
  openDatabase,
  ping,
  type WhenStalled,
} from './database.ts';
export { type LedService, takeLead } from './leaders.ts';
export { type CallNeed, recordCallNeeds } from './ledger/budget-needs.ts';
export {
  createBudget,
  deleteBudget,
  findBudget,
  findNamedBudget,
  listBudgets,
  updateBudget,
} from './ledger/budgets.ts';
export { dropHold, type HoldAnswer, type HoldRequest, takeHold } from './ledger/holds.ts';
export {
  changeTotals,
  followTimeZone,
  INTO_ADJUSTMENT_TOTALS,
  intoTotals,
  knownTimeZone,
  rollUp,
} from './ledger/roll-up.ts';
export {
  asTotals,
  columnList,
  MODEL_ROLL_UP,
  matching,
  type RollUpSpec,
  TOOL_ROLL_UP,
  USAGE,
  ZONE,
} from './ledger/roll-up-specs.ts';
export {
  openStandaloneCall,
  type StandaloneCall,
  settleLostStandaloneCalls,
  settleStandaloneCall,
} from './ledger/standalone-calls.ts';
export { isProgress } from './log/append.ts';
export { offerTurn, type TurnConditions } from './log/append-turn.ts';
export { backlogOf, ledgerLagOf } from './log/backlog.ts';
export {
  type Checkpoint,
  deleteOldCheckpoints,
  type LogStart,
  readLogStart,
  saveCheckpoint,
} from './log/checkpoints.ts';
export {
  abandon,
  type Claim,
  claimDue,
  claimSession,
  type Lease,
  readClaimed,
  type Share,
  sharesOf,
} from './log/claims.ts';
export { CRASH_LIMITS, openStepsOf, setCrashCount } from './log/crash-counts.ts';
export {
  decodeEvent,
  type EventRow,
  pagedLog,
  type RowPage,
  readEvents,
  readLog,
  readRowPage,
  readStepUpTo,
} from './log/events.ts';
export { GroupCommit } from './log/group-commit.ts';
export { endLease, heartbeat, markGone, type OverdueWorker } from './log/heartbeats.ts';
export {
  type Appended,
  appendDecided,
  appendInput,
  type Input,
  lockOpenTurns,
  type OpenTurn,
  toCancel,
} from './log/inbox.ts';
export { SHORT_LOG } from './log/prefetch.ts';
export { Projection } from './log/projection.ts';
export { appliedMigrations, MIGRATION_NAMES, type MigrateOptions, migrate, unknownMigrations } from './migrate.ts';
export { allCatalogProviders, catalogStatus, listCatalogProviders, listingsOf, syncCatalog } from './models/catalog.ts';
export { choiceFor, choiceIn } from './models/model-choice.ts';
export { freeSlot, leaveLine, type SlotHolder, type SlotRequest, takeSlot } from './models/provider-slots.ts';
export {
  createProvider,
  deleteProvider,
  findBalance,
  findModelAt,
  findProvider,
  findProviderRecord,
  listProviders,
  type ModelAt,
  openSecrets,
  type ProviderRow,
  pauseProvider,
  type StoredProvider,
  saveBalance,
  saveLearnedQuirks,
  saveProvider,
  sealSecrets,
} from './models/providers.ts';
export { changeModels, getSettings, lockSettings, saveSettings } from './models/settings.ts';
export { byId, FIRST_ID, LAST_ID, TEAM, toPage } from './paging.ts';
export { isAmongWorkspacesOf, mayWorkInSession, sendersWithoutAccess, usersWithoutAccess } from './people/access.ts';
export { addAuditEntry, listAudit, settleAuditEntry, withdrawAuditEntry } from './people/audit.ts';
export { type FoundCaller, findByToken } from './people/callers.ts';
export { setFirstAdminToken } from './people/first-admin.ts';
export {
  announceApprovals,
  dismissNotification,
  expireNotifications,
  isSubscribedTo,
  listNotifications,
  notify,
  notifyOfBudget,
  sendTestNotification,
  warnOfBudgets,
} from './people/notifications.ts';
export { HIDDEN, toolCallTextFor } from './people/private-text.ts';
export {
  deadlineOf,
  endSsoDeadline,
  findSsoDeadline,
  isOverdue,
  liftSsoDeadlines,
  renewSsoDeadline,
  startSsoDeadlines,
} from './people/sso-deadlines.ts';
export { createToken, listTokens, noteTokenUse, revokeToken, signOutBrowsers, TOKEN_IS_LIVE } from './people/tokens.ts';
export { IS_UNRESOLVED } from './people/unresolved.ts';
export {
  allNames,
  createUser,
  findPasswordHash,
  findUser,
  findUserByEmail,
  isLastAdmin,
  listUsers,
  lockAdmins,
  lockUser,
  removeUser,
  restoreUser,
  savePasswordHash,
  updateUser,
} from './people/users.ts';
export { Policies } from './policies.ts';
export { prepared, type Value } from './prepared.ts';
export {
  expireKeys,
  findKey,
  type IdempotencyKey,
  type Remembered,
  rememberResponse,
  takeKey,
} from './requests/idempotency.ts';
export { countUse, uncountUse } from './requests/rate-counts.ts';
export { CHECK_IN_MS, checkIn, checkOut, lockOutServices, OTHER_CLIENTS } from './running-services.ts';
export type { Created, Schema } from './schema.ts';
export { credentialsOf, secretsAmong } from './secrets/credentials.ts';
export {
  cookieSuffixOf,
  isDatabaseKey,
  lockKey,
  requireDatabaseKey,
  reseal,
  type Unopened,
  unopenedBy,
} from './secrets/encryption-key.ts';
export { type MaskScope, scopeOfTurn } from './secrets/maskers.ts';
export { hashOf, newSecret } from './secrets/random-secrets.ts';
export { SEALED, type SealedColumn } from './secrets/sealed-columns.ts';
export { DATABASE_SERVICES, type DatabaseService, type Login, provisionRoles, roleOf } from './service-roles.ts';
export { decideApproval, getApproval, listApprovals } from './sessions/approvals.ts';
export { endProcess, type OpenProcess, type Origin, openProcesses, originOf } from './sessions/processes.ts';
export { allRoles, roleNamed } from './sessions/roles.ts';
export {
  createSession,
  familyOf,
  hasSession,
  isOwnAndPrivate,
  maySee,
  SESSION_COLUMNS,
  type SessionKey,
  type SessionView,
  sessionsFor,
  shareChildren,
  stillWatching,
  updateSession,
  viewSession,
  type Watcher,
} from './sessions/sessions.ts';
export { countTurnsOf, lockTurnsOf, turnsOf } from './sessions/turn-counts.ts';
export { failedTurnOf, TURN_STATUS } from './sessions/turn-status.ts';
export { inSeconds, NOW } from './time.ts';
export {
  COPY_ID,
  type CopyRow,
  copyOf,
  openCredential,
  type StoredCopy,
  sealCredential,
  sourceRowOf,
  withOpenCredential,
} from './workspaces/copies.ts';
export { Placements } from './workspaces/placements.ts';
export {
  countApproval,
  createRule,
  deleteRule,
  findRule,
  forgetLearned,
  listRules,
  type RuleFields,
  revokeAllowRulesBy,
  rulesIn,
} from './workspaces/rules.ts';
export {
  addAllowedHosts,
  createWorkspace,
  deleteMember,
  findMember,
  findWorkspaceFor,
  forgetModels,
  isLastOwner,
  listMembers,
  listWorkspaces,
  putMember,
  updateWorkspace,
  workspacesWithToolchain,
} from './workspaces/workspaces.ts';
