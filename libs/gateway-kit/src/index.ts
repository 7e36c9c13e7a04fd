export { type CommandScope, type CommandSource, CommandSources } from './command-sources.ts';
export { GatewayKitModule } from './gateway-kit.module.ts';
export { authorise, notFound, requireWorkspace } from './http/access.ts';
export type { Call } from './http/call.ts';
export { bearerOf, type Caller, refuseSsoOverdue, requireTokenScope } from './http/caller.ts';
export { asDownload, type Download } from './http/download.ts';
export { asksForEventStream, EVENT_STREAM_HEADERS } from './http/event-streams.ts';
export { Handle } from './http/handle.ts';
export { Idempotency } from './http/idempotency.ts';
export { bodyWithin, check, invalid } from './http/input.ts';
export { loopbackCaller } from './http/loopback-caller.ts';
export { namedEncoding } from './http/named-encoding.ts';
export { type OtherOrigin, OtherOrigins } from './http/other-origins.ts';
export { ErrorFormats, problemFor } from './http/problems.ts';
export {
  admitStream,
  checkTurnLimits,
  countSignIn,
  countTurn,
  RateLimited,
  withinTurnLimits,
} from './http/rate-limits.ts';
export { traceRequest } from './http/request-span.ts';
export { startHttpService } from './http/server.ts';
export { addressOf, Site } from './http/site.ts';
export { asksForWebSocket, isUpgrade, routeUpgrades, takeSocket } from './http/upgrades.ts';
export { preconditionsOf, setVersion, unlessStale } from './http/versions.ts';
export { maskScopeOf } from './mask-scope.ts';
export { PolicyChanges } from './policy-changes.ts';
export { type EventFilter, ReaderFilter, showsSecretFile } from './reader-filter.ts';
export { ScheduleAccess } from './schedule-access.ts';
export { RightsWatch } from './streams/rights-watch.ts';
export { RunnerStreams } from './streams/runner-streams.ts';
export { Sockets } from './streams/sockets.ts';
export { Streams } from './streams/streams.ts';
export { WorkingCopies } from './working-copies.ts';
