import { z } from 'zod';
import { Issue } from './issues.ts';

export const PROBLEM_STATUS = {
  invalid_request: 400,
  invalid_source: 400,
  model_not_found: 400,
  invalid_catalog: 400,
  unauthorized: 401,
  sso_required: 401,
  forbidden: 403,
  model_not_allowed: 403,
  not_found: 404,
  too_slow: 408,
  conflict: 409,
  replacement_needed: 409,
  session_busy: 409,
  workspace_archived: 409,
  idempotency_conflict: 409,
  confirmation_needed: 409,
  changes_expired: 410,
  link_expired: 410,
  attachment_expired: 410,
  precondition_failed: 412,
  too_large: 413,
  rate_limited: 429,
  headers_too_large: 431,
  internal: 500,
  unavailable: 503,
} as const;
export type ProblemCode = keyof typeof PROBLEM_STATUS;

export const Problem = z
  .object({
    title: z.string(),
    status: z.int(),
    code: z.string(),
    detail: z.string(),
    issues: z
      .array(Issue)
      .optional()
      .meta({ description: 'The first five fields at fault, if the refusal is about fields' }),
  })
  .meta({ id: 'Problem' });
export type Problem = z.infer<typeof Problem>;

/** A request that cannot be served, worded for whoever sent it. */
export class Refusal extends Error {
  readonly code: ProblemCode;
  readonly issues: Issue[] | undefined;

  constructor(code: ProblemCode, detail: string, options?: ErrorOptions & { issues?: Issue[] }) {
    super(detail, options);
    this.code = code;
    this.issues = options?.issues;
  }
}

export const TurnError = z
  .object({
    code: z.enum([
      'model_not_found',
      'model_unsuitable',
      'model_refused',
      'tools_unsupported',
      'reasoning_refused',
      'provider_auth',
      'provider_credit',
      'provider_rate_limit',
      'provider_unavailable',
      'provider_rejected',
      'provider_bad_answer',
      'context_overflow',
      'budget_exceeded',
      'forbidden',
      'workspace_unavailable',
      'too_many_crashes',
      'plan_invalid',
      'flow_failed',
      'agent_failed',
      'hook_failed',
      'tool_missing',
    ]),
    detail: z.string(),
  })
  .meta({ id: 'TurnError' });
export type TurnError = z.infer<typeof TurnError>;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** What a program that failed under `execFile` printed, on one line. The message's first line is its command. */
export const stderrOf = (error: unknown): string => messageOf(error).replace(/.*/, '').replace(/\s+/g, ' ').trim();

/** The `code` of a system or driver error, such as ENOENT. */
export const codeOf = (error: unknown): string | undefined =>
  typeof error === 'object' && error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

export const isDiskFull = (error: unknown): boolean =>
  ['ENOSPC', 'EDQUOT'].includes(codeOf(error instanceof Refusal ? error.cause : error) ?? '');

/** Words a full disk for whoever asked, without the host's paths. Any other error stays as it is. */
export const explainFullDisk = (error: unknown): unknown =>
  isDiskFull(error) && !(error instanceof Refusal)
    ? new Refusal('unavailable', "The server's disk is full. Try again once there is room.", { cause: error })
    : error;

const SHORTAGES = new Map([
  ['EMFILE', 'open files'],
  ['ENFILE', 'open files'],
  ['EAGAIN', 'processes'],
  ['ENOMEM', 'memory'],
  ['ERR_WORKER_INIT_FAILED', 'threads or open files'],
]);

export const isShortage = (error: unknown): boolean => SHORTAGES.has(codeOf(error) ?? '');

/** The same for whatever else a server can run out of. */
export function explainShortage(error: unknown): unknown {
  const what = SHORTAGES.get(codeOf(error) ?? '');
  if (!what) return explainFullDisk(error);
  const detail = `The server has run out of ${what}. Stop background processes that are not needed, or try again later.`;
  return new Refusal('unavailable', detail, { cause: error });
}
