import { OPEN_PULL_REQUEST } from '@muster/contracts';
import type { FlowOf } from '../contract/values.ts';
import { type FlowEnd, one, type Steps } from './flow.ts';

/** A person's wish goes the way of a model's call, so it is judged, audited and recovered alike. */
export function* runPullRequest({ kind: _, ...request }: FlowOf<'pull_request'>): Steps<FlowEnd> {
  const { status, text, structuredContent } = yield* one({ name: OPEN_PULL_REQUEST, arguments: request });
  return status === 'ok' ? { text, report: structuredContent } : { text, error: 'flow_failed' };
}
