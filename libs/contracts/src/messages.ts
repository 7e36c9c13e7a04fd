import { z } from 'zod';
import { ConnectionTest } from './api/providers.ts';
import { pageOf } from './api/route.ts';
import { DailyUsage, DailyUsageQuery, ModelCall, ModelCallQuery } from './api/usage.ts';
import { Source } from './api/workspaces.ts';
import { Target, ToolStatus } from './events.ts';
import { Connection, Model } from './provider-config.ts';
import { FilePath, Id } from './values.ts';

/** A request and its reply, between services. */
export interface Rpc<Request extends z.ZodType = z.ZodType, Reply extends z.ZodType = z.ZodType> {
  name: string;
  request: Request;
  reply: Reply;
}
export type RequestOf<R extends Rpc> = z.output<R['request']>;
export type ReplyOf<R extends Rpc> = z.output<R['reply']>;

const rpc = <Request extends z.ZodType, Reply extends z.ZodType>(
  name: string,
  request: Request,
  reply: Reply,
): Rpc<Request, Reply> => ({ name, request, reply });

const Nothing = z.object({});

export const WorkingCopy = z.object({
  id: Id,
  source: Source,
  /** An admin named the source, so it may be local or on a private network. */
  trusted: z.boolean(),
});
export type WorkingCopy = z.infer<typeof WorkingCopy>;

/** Which runner process has a working copy. The generation rises each time that the copy moves. */
export interface Placement {
  runner: string;
  generation: number;
}

export const PlacedCopy = WorkingCopy.extend({ generation: z.int() });
export type PlacedCopy = z.infer<typeof PlacedCopy>;

export const ToolResult = z.object({ status: ToolStatus, text: z.string() });
export type ToolResult = z.infer<typeof ToolResult>;

const CallRef = z.object({ sessionId: Id, epoch: z.int(), runner: Id, callId: Id });
export type CallRef = z.infer<typeof CallRef>;

export const RunRequest = CallRef.extend({
  turnId: Id,
  copy: PlacedCopy,
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  /** What the gate saw. The runner refuses the call if this no longer holds. */
  targets: z.array(Target),
  /** Stop the call, or see that it never starts. */
  cancel: z.boolean(),
});
export type RunRequest = z.infer<typeof RunRequest>;

export const RunReply = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('running') }),
  z.object({ kind: z.literal('finished'), result: ToolResult }),
  /** A newer worker has the session. */
  z.object({ kind: z.literal('fenced') }),
]);
export type RunReply = z.infer<typeof RunReply>;

/** A file's bytes: in the message if they are few, else in the blob folder. */
export const Content = z.union([z.object({ base64: z.string() }), z.object({ blob: Id })]);
export type Content = z.infer<typeof Content>;

/** Answered by any runner. */
export const anyRunnerRpc = {
  hello: rpc('hello', z.object({ askAbout: Id.optional() }), z.object({ runner: Id, hasRetired: z.boolean() })),
  checkSource: rpc('check-source', WorkingCopy.omit({ id: true }), Source),
};

/** How long a runner holds a request for work that has not ended, before it answers "not yet". */
export const RUNNER_HOLD_MS = 1000;

/** Answered by the one runner that is named. */
export const runnerRpc = {
  /** Null while the copy is still being made: ask again. */
  inspect: rpc('inspect', z.object({ copy: PlacedCopy, paths: z.array(FilePath) }), z.array(Target).nullable()),
  /** Run or attach. */
  run: rpc('run', RunRequest, RunReply),
  confirm: rpc('confirm', CallRef, Nothing),
  getFile: rpc('get-file', z.object({ copy: PlacedCopy, target: Target }), Content),
  putFile: rpc('put-file', z.object({ copy: PlacedCopy, target: Target, content: Content }), Nothing),
  retire: rpc('retire', Nothing, Nothing),
};

/** Only workers talk to providers. */
export const workerRpc = {
  ping: rpc('ping', Nothing, Nothing),
  testModel: rpc('test-model', z.object({ model: z.string(), userId: Id }), ConnectionTest),
  /** The provider comes with the request, since it may not be stored yet. */
  listModels: rpc(
    'list-models',
    z.object({ id: z.string(), config: Connection, sealedSecrets: z.base64() }),
    z.array(Model),
  ),
  /** The answer is stored with the provider. */
  refreshBalance: rpc(
    'refresh-balance',
    z.object({ providerId: z.string() }),
    z.object({ problem: z.string().nullable() }),
  ),
};

export const ledgerRpc = {
  modelCalls: rpc('model-calls', ModelCallQuery, pageOf(ModelCall)),
  dailyUsage: rpc('daily-usage', DailyUsageQuery, pageOf(DailyUsage)),
};
