export { drive, type MustLeave } from './drive.ts';
export { toolFinished, turnFailed } from './events.ts';
export type { Executor, Feature, Ruling, TurnContext } from './feature.ts';
export { allCalls, changeCall, findCall, withWait } from './fold/calls.ts';
export { reducerOf, seenIn } from './fold/fold.ts';
export { messagesIn, withInputsTaken, withNews, withNotesFirst } from './fold/inputs.ts';
export { isAnswered } from './fold/model-calls.ts';
export { approvalRequest, withApproval } from './gate/approvals.ts';
export { policyOf } from './gate/call-policy.ts';
export { byNameAlone, type Examiner, examine, judgedUnder, withheldFor } from './gate/examine.ts';
export { readCall } from './gate/read-call.ts';
export { giveUp } from './give-up.ts';
export type { Origins } from './messages.ts';
export {
  type HeldAttachment,
  isFromPerson,
  isSentIn,
  type LoadedMedia,
  type Message,
  note,
  type ShownMedia,
  type UserMessage,
  unsigned,
} from './messages.ts';
export { append, type Move, type Plan } from './move.ts';
export type {
  Archive,
  Clock,
  DeltaKind,
  Inspected,
  Journal,
  Model,
  ModelFailure,
  ModelReply,
  ModelRequest,
  PlacedCall,
  Problem,
  Runners,
  Sight,
  StartedCall,
  TurnCall,
  World,
} from './ports.ts';
export { recentConversation } from './recent-conversation.ts';
export { LeaseLostError, SessionLog } from './session-log.ts';
export { sessionSlice, turnSlice } from './slice.ts';
export {
  type ActiveTurn,
  addToHistory,
  changeTurn,
  EMPTY_SESSION,
  type Folded,
  hasTurn,
  type NestedCalls,
  type Phase,
  type Reducer,
  type SessionState,
  type StepCall,
  type TurnState,
  type TurnTerms,
  withToolInUse,
} from './state.ts';
export { planAttempt } from './steps/attempt.ts';
export { chargeOf, fund } from './steps/billing.ts';
export { FALLS_BACK } from './steps/fallback.ts';
export { briefingOf, isFirstStep, maintenanceOf } from './steps/first-step.ts';
export { withFailure } from './steps/retry.ts';
export { replacedIn } from './steps/rewrite.ts';
export { systemPrompt } from './steps/system-prompt.ts';
export { estimateInputTokens, fixedTokens, resultTokensOf, sum, tokensAsShown } from './steps/tokens.ts';
export { coroutineFeature, undelivered } from './tools/coroutine.ts';
export { startInWorker, startOnRunner } from './tools/executors.ts';
export { repairCall } from './tools/repair/repair-call.ts';
export { endCall } from './tools/run-tools.ts';
export { derivedTools, specOf, toolsOfTurn, withFeatureTools, withoutTool } from './tools/toolset.ts';
