import { z } from 'zod';
import { ATTACHMENT_LIMITS } from '../attachments.ts';
import { ChangeSummary } from '../changes.ts';
import { ContextSavings, compactCommand } from '../context.ts';
import { EARLIER_LIMITS, NewEarlierMessage } from '../earlier-messages.ts';
import { EndStatus, StopReason } from '../events.ts';
import { Experiment, FLOW_LIMITS } from '../flows.ts';
import { Intent } from '../gate-values.ts';
import { LIMITS } from '../limits.ts';
import { TurnError } from '../problems.ts';
import { Tokens } from '../provider-config.ts';
import { PullRequest } from '../pull-requests.ts';
import { RoleName } from '../roles.ts';
import { EditorContext } from '../tool-values.ts';
import { AfterFailure, Id, OnAsk, Priority, Time, Tuning, WhenBusy } from '../values.ts';
import { PageQuery, pageOf, route } from './route.ts';

export const TurnStatus = z.enum(['queued', 'running', 'waiting', ...EndStatus.options]);
export type TurnStatus = z.infer<typeof TurnStatus>;

export const Turn = z
  .object({
    id: Id,
    sessionId: Id,
    userId: Id,
    status: TurnStatus,
    text: z.string().meta({ description: "The model's last answer" }),
    error: TurnError.nullable(),
    stopReason: StopReason.nullable().meta({ description: 'Why a completed turn stopped before the model was done' }),
    intent: Intent,
    changes: ChangeSummary.nullable().meta({ description: 'Null until it has ended, and if it changed no file' }),
    instructions: z
      .array(z.string())
      .meta({ description: 'The files of instructions that it followed, once it has ended' }),
    context: ContextSavings.meta({ description: 'What it took out of the conversation, once it has ended' }),
    createdAt: Time,
  })
  .meta({ id: 'Turn' });
export type Turn = z.infer<typeof Turn>;

const FOCUS_CHARS = 2000;

const NewTurn = z
  .strictObject({
    text: z.string().max(LIMITS.turnTextChars).default('').meta({
      description:
        '`/compact` compacts the conversation. `/plan` and `/pipeline ROLE,ROLE` stand for those fields. Any other slash command is expanded.',
    }),
    attachments: z
      .array(Id)
      .max(ATTACHMENT_LIMITS.perTurn, `must be at most ${ATTACHMENT_LIMITS.perTurn} in a turn`)
      .optional(),
    history: z
      .array(NewEarlierMessage)
      .max(EARLIER_LIMITS.messages)
      .optional()
      .meta({ description: 'Messages from elsewhere, which enter the history before this one. They grant nothing.' }),
    system: z
      .string()
      .max(EARLIER_LIMITS.systemChars)
      .optional()
      .meta({ description: 'Added to the system prompt for this turn' }),
    tuning: Tuning.strict().optional().meta({ description: "For this turn, over the session's" }),
    maxOutputTokens: Tokens.optional().meta({ description: 'Of each reply in this turn' }),
    whenBusy: WhenBusy.default('queue'),
    afterFailure: AfterFailure.optional(),
    priority: Priority.default('normal'),
    onAsk: OnAsk.optional(),
    editorContext: EditorContext.optional(),
    role: RoleName.optional().meta({ description: "For this turn, in place of the session's" }),
    plan: z
      .union([z.boolean(), z.strictObject({ review: z.boolean().default(false) })])
      .optional()
      .meta({ description: "Break it into steps with checks. False overrides the workspace's autoPlan." }),
    pipeline: z.array(RoleName).min(1).max(FLOW_LIMITS.stages).optional().meta({ description: 'Roles, in order' }),
    experiment: Experiment.optional(),
  })
  .superRefine(({ text, attachments }, context) => {
    const refuse = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    const command = compactCommand(text);
    if (!/\S/.test(text) && !attachments?.length) refuse('text', 'must not be blank');
    if (command && attachments?.length) refuse('attachments', '/compact takes none');
    if (command && command.focus.length > FOCUS_CHARS)
      refuse('text', `/compact takes at most ${FOCUS_CHARS} characters`);
  });
export type NewTurn = z.infer<typeof NewTurn>;

/** Whether it asks for what only a turn of its own, with Muster's own loop, can have. */
export const hasOwnTerms = ({ history, system, tuning, maxOutputTokens }: NewTurn): boolean =>
  Boolean(history?.length || system || tuning || maxOutputTokens);

export const turnRoutes = {
  createTurn: route({
    method: 'POST',
    path: '/v1/sessions/{id}/turns',
    summary: 'Start a turn. A steer that joins the turn under way returns that turn.',
    access: { kind: 'session', right: 'write' },
    status: 202,
    creates: true,
    body: NewTurn,
    response: Turn,
  }),
  openPullRequest: route({
    method: 'POST',
    path: '/v1/sessions/{id}/pull-request',
    summary: "Push the session's branch, and open or update its pull request, in a turn that calls no model",
    access: { kind: 'session', right: 'write' },
    status: 202,
    creates: true,
    body: PullRequest,
    response: Turn,
  }),
  listTurns: route({
    method: 'GET',
    path: '/v1/sessions/{id}/turns',
    summary: "List a session's turns, oldest first",
    access: { kind: 'session', right: 'read' },
    status: 200,
    query: PageQuery,
    response: pageOf(Turn),
  }),
  getTurn: route({
    method: 'GET',
    path: '/v1/turns/{id}',
    summary: 'Get a turn',
    access: { kind: 'turn', right: 'read' },
    status: 200,
    response: Turn,
  }),
  continueTurn: route({
    method: 'POST',
    path: '/v1/turns/{id}/continue',
    summary: "Go on from the session's last turn, if that has a `stopReason`, in a new turn with the same limits",
    access: { kind: 'turn', right: 'write' },
    status: 202,
    creates: true,
    response: Turn,
  }),
  retryTurn: route({
    method: 'POST',
    path: '/v1/turns/{id}/retry',
    summary:
      "Take up the session's last turn, if that failed, in a new turn with the same message and limits. The history has the message once.",
    access: { kind: 'turn', right: 'write' },
    status: 202,
    creates: true,
    response: Turn,
  }),
  cancelTurn: route({
    method: 'POST',
    path: '/v1/turns/{id}/cancel',
    summary: 'Cancel a turn, keeping what it has generated. A turn that has ended stays as it is.',
    access: { kind: 'turn', right: 'write' },
    status: 202,
    response: Turn,
  }),
};
