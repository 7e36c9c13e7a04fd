import { Id, prose, route, rpc, Usd } from '@muster/contracts';
import { z } from 'zod';

export const SIDE_QUESTION_LIMITS = {
  chars: 10_000,
  /** Under the two minutes after which the ledger takes such a call for lost. */
  seconds: 100,
  /** Of the conversation's end. */
  contextTokens: 32_000,
} as const;

const SideAnswer = z
  .object({ text: z.string(), model: z.string(), costUsd: Usd.nullable() })
  .meta({ id: 'SideAnswer' });
export type SideAnswer = z.infer<typeof SideAnswer>;

export const sideQuestionRoutes = {
  askSideQuestion: route({
    method: 'POST',
    path: '/v1/sessions/{id}/side-questions',
    summary:
      "Ask the session's model about the conversation, also while a turn runs. It has no tools, and nothing enters the log.",
    access: { kind: 'session', right: 'write' },
    status: 200,
    body: z.strictObject({ text: prose(SIDE_QUESTION_LIMITS.chars) }),
    response: SideAnswer,
  }),
};

export const sideQuestionRpc = rpc(
  'side-question',
  z.object({ sessionId: Id, workspaceId: Id, userId: Id, model: z.string(), text: z.string() }),
  SideAnswer,
);
