import {
  isNested,
  type McpNews,
  type Outcome,
  type RunRequest,
  serverUnusable,
  type ToolResult,
  toResult,
} from '@muster/contracts';
import { Connection, type Failure, type McpResult, withoutQuote } from '@muster/mcp';
import type { ExternalCall, RetryRule } from '@muster/runner-kit';
import { limitOutput, type ToolContext } from '@muster/tools';
import { outputOfServer } from './server-result.ts';
import { type McpServers, newsOf } from './servers.ts';

type Target = Extract<NonNullable<RunRequest['mcp']>, { access: unknown }>;

const PROGRESS_CHARS = 300;
const NEVER_SENT: Outcome = { result: { status: 'cancelled', text: 'Not run: it was cancelled.' } };

const notRun = (name: string, problem: string): ToolResult =>
  serverUnusable(`Not run: the MCP server ${name} cannot be used. ${problem}`);

function failed(name: string, failure: Failure, isCancelled: boolean): Outcome {
  const { kind, problem } = failure;
  if (isCancelled)
    return { result: { status: 'cancelled', text: 'Cancelled. The server was told, and may have done part of it.' } };
  if (kind === 'answered') return { result: { status: 'error', text: problem }, mcp: { problem: null } };
  const text = `The outcome is unknown: the MCP server ${name} gave no result. ${problem}\nCheck the call's effects before you repeat it.`;
  // Its last error is for all to read, and what it says in a call may repeat a private session's arguments or files.
  const mcp = newsOf({ kind, problem: withoutQuote(problem) });
  return { result: kind === 'lost' ? { status: 'unknown', text } : notRun(name, problem), mcp };
}

async function answered(answer: McpResult, context: ToolContext): Promise<ToolResult> {
  const output = await limitOutput(await outputOfServer(answer, context), context);
  // The text says the same, as the protocol asks.
  return toResult({ bulk: Object.keys(answer.structuredContent ?? {}) }, output, isNested(context.callId));
}

/** It is sent a second time only if the server has refused it unread, for a session that it had forgotten. */
async function callServer(
  servers: McpServers,
  request: RunRequest,
  target: Target,
  context: ToolContext,
): Promise<Outcome> {
  const { access, tool } = target;
  const { signal } = context;
  const isLocal = access.config.transport === 'stdio';
  const local = isLocal ? { copy: request.copy, privateTo: request.privateTo } : { copy: undefined };
  const surroundings = {
    ...local,
    withheld: request.withheld,
    readOnly: false,
    account: request.networkOf ?? request.sessionId,
  };
  using held = servers.hold(request.sessionId, access, surroundings, request.userId);
  const stopped = new Promise<void>((resolve) => signal.addEventListener('abort', () => resolve()));
  const connection = signal.aborted ? undefined : await Promise.race([held.opening, stopped]);
  if (!connection) return NEVER_SENT;
  if (!(connection instanceof Connection))
    return { result: notRun(access.name, connection.problem), mcp: newsOf(connection) };

  const call = (): Promise<McpResult | Failure> =>
    connection.call(tool, request.arguments, {
      signal,
      timeoutSeconds: access.timeoutSeconds,
      onProgress: ({ progress, total, message = '' }) =>
        context.show(`${`${progress}${total ? ` of ${total}` : ''} ${message.slice(0, PROGRESS_CHARS)}`.trim()}\n`),
    });
  // A server in the sandbox may change files, as a command does.
  const answer = await (isLocal ? context.tracker.trackCommand(context.turn, call) : call());
  if ('kind' in answer && answer.kind === 'stale') {
    await connection.close(answer.problem);
    if (held.isReused) return await callServer(servers, request, target, context);
  }
  const outcome: Outcome =
    'kind' in answer
      ? failed(access.name, answer, signal.aborted)
      : { result: await answered(answer, context), mcp: { problem: null } };
  const listing = await connection.current();
  const news: McpNews | undefined = outcome.mcp && {
    ...outcome.mcp,
    ...(listing.digest !== access.digest && { listing }),
  };
  return { ...outcome, mcp: news };
}

const tokenVersionOf = ({ mcp }: RunRequest): number => (mcp && 'access' in mcp && mcp.access.token?.version) || 0;

const hasTokenAfter =
  (version: number): RetryRule =>
  (later) =>
    tokenVersionOf(later) > version;

/** Undefined for a call that is not of an MCP server's tool. */
export function serverCall(servers: McpServers, request: RunRequest): ExternalCall | undefined {
  const { mcp } = request;
  if (!mcp) return undefined;
  if ('problem' in mcp) return { refusal: serverUnusable(`Not run: ${mcp.problem}`) };
  const version = tokenVersionOf(request);
  return {
    run: (context) => callServer(servers, request, mcp, context),
    // A server that refuses the token has not read the call, so a newer token may send it again.
    retryRule: (outcome) => (outcome.mcp?.isUnauthorized && version ? hasTokenAfter(version) : undefined),
  };
}
