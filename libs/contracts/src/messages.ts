import { z } from 'zod';
import { ConnectionTest, FullTest } from './api/providers.ts';
import { pageOf } from './api/route.ts';
import {
  ModelCall,
  ModelCallQuery,
  Month,
  Statement,
  ToolTotals,
  TotalsQuery,
  UsageFilter,
  UsageReport,
} from './api/usage.ts';
import { Connection, Model } from './provider-config.ts';
import { Id } from './values.ts';

/** A request and its reply, between services. */
export interface Rpc<Request extends z.ZodType = z.ZodType, Reply extends z.ZodType = z.ZodType> {
  name: string;
  request: Request;
  reply: Reply;
}
export type RequestOf<R extends Rpc> = z.output<R['request']>;
export type ReplyOf<R extends Rpc> = z.output<R['reply']>;

export const rpc = <Request extends z.ZodType, Reply extends z.ZodType>(
  name: string,
  request: Request,
  reply: Reply,
): Rpc<Request, Reply> => ({ name, request, reply });

export const Nothing = z.object({});

/** Only workers talk to providers. */
export const workerRpc = {
  ping: rpc('ping', Nothing, z.object({ isDraining: z.boolean() })),
  /** Names only. */
  keyVariables: rpc('key-variables', Nothing, z.array(z.string())),
  testModel: rpc('test-model', z.object({ model: z.string(), userId: Id }), ConnectionTest),
  testModelFully: rpc(
    'test-model-fully',
    z.object({ model: z.string(), userId: Id, exchanges: z.boolean() }),
    FullTest,
  ),
  /** The provider comes with the request, since it may not be stored yet. */
  listModels: rpc(
    'list-models',
    z.object({ id: z.string(), config: Connection, sealedSecrets: z.base64() }),
    z.array(Model),
  ),
  describeModels: rpc(
    'describe-models',
    z.object({ id: z.string(), config: Connection, sealedSecrets: z.base64(), ids: z.array(z.string()) }),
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
  totals: rpc('totals', TotalsQuery, UsageReport),
  toolTotals: rpc('tool-totals', UsageFilter, pageOf(ToolTotals)),
  statement: rpc('statement', z.object({ month: Month }), Statement),
};

/** The diagnostics channel on which a service names each narrow window that it passes. Only the chaos suite listens. */
export const FAULT_POINTS = 'muster:fault-points';
