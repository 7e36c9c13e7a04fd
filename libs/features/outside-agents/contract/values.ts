import { GateRule, Id, Mode, ToolResult, Usage, Usd, Withheld } from '@muster/contracts';
import { z } from 'zod';

export const OUTSIDE_LIMITS = {
  agents: 50,
  /** Of an agent's models, so many are listed. */
  models: 2000,
  /** Of one prompt. */
  calls: 5000,
  /** How often an agent that stops at a refusal is told to go on. */
  refusals: 10,
  textChars: 4_000_000,
  /** Of what is kept of a reported call's input, and of its output. */
  reportChars: 20_000,
  messageBytes: 32 * 2 ** 20,
  startSeconds: 60,
  cancelSeconds: 5,
  commandSeconds: 600,
  signInSeconds: 900,
  signInChars: 200_000,
} as const;

/** No model is offered these. They stand in the log for what an outside agent reports, and for what it asks leave to do. */
export const REPORTED_CALL = 'reported_call';
export const OUTSIDE_PERMISSION = 'outside_permission';

/** Stands for the model that an agent picks by itself. */
const OWN_CHOICE = 'agent';

/** No provider's id has a colon. */
export const outsideModel = (agent: string, model?: string | null): string => `outside:${agent}/${model ?? OWN_CHOICE}`;

/** The agent's own name for the model in an `outsideModel`, if a person chose one. */
export function chosenModelIn(name: string): string | undefined {
  const model = name.slice(name.indexOf('/') + 1);
  return model === OWN_CHOICE ? undefined : model;
}

const AgentLaunch = z.object({
  preset: z.string().nullish(),
  command: z.string(),
  args: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  allowedHosts: z.array(z.string()),
  writesThroughHost: z.boolean(),
});

/** An outside agent, as one person runs it. `signInKey` seals that person's sign-in on its way between runners. */
export const AgentAccess = AgentLaunch.extend({ id: Id, name: z.string(), userId: Id, signInKey: z.string() });
export type AgentAccess = z.infer<typeof AgentAccess>;

export const PromptStart = z.object({
  access: AgentAccess,
  text: z.string(),
  /** The agent's own id for this conversation, and what it is told if it cannot take that up again. */
  session: z.string().optional(),
  background: z.string(),
  /** The model that a person chose, and the one that the agent began that conversation with. */
  model: z.string().optional(),
  defaultModel: z.string().optional(),
  withheld: Withheld,
  readOnly: z.boolean(),
  /** For what it changes by itself. */
  policy: z.object({ mode: Mode, rules: z.array(GateRule), reviewEdits: z.boolean(), otherApprover: z.boolean() }),
});
export type PromptStart = z.infer<typeof PromptStart>;

export const PromptEnd = z.object({
  /** `lost` means that nobody knows what became of it. */
  finish: z.enum(['stop', 'length', 'content_filter', 'other', 'cancelled', 'error', 'lost']),
  problem: z.string().optional(),
  usage: Usage.optional(),
  session: z.string().optional(),
  defaultModel: z.string().optional(),
  /** What the agent says that session has cost so far. */
  totalUsd: Usd.optional(),
});
export type PromptEnd = z.infer<typeof PromptEnd>;

/** One that has a result is only a report. */
export const AgentCall = z.object({
  id: Id,
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  result: ToolResult.optional(),
});
export type AgentCall = z.infer<typeof AgentCall>;

/** An agent's answer is read in segments: what it says up to its next call, or up to its end. */
export const Segment = z.object({
  text: z.string(),
  reasoning: z.string(),
  call: AgentCall.optional(),
  end: PromptEnd.optional(),
});
export type Segment = z.infer<typeof Segment>;

export const SegmentRequest = z.object({
  promptId: Id,
  segment: z.int(),
  /** How much of its texts the worker has. The reply has the rest. */
  seen: z.object({ text: z.int(), reasoning: z.int() }),
  /** Begins the prompt, unless this runner has ever begun it. */
  start: PromptStart.optional(),
  /** Of the call that ended the segment before. */
  result: ToolResult.extend({ callId: z.string() }).optional(),
  cancel: z.boolean(),
});
export type SegmentRequest = z.infer<typeof SegmentRequest>;

export const SignInMethod = z.object({ id: z.string(), name: z.string(), description: z.string() });
export type SignInMethod = z.infer<typeof SignInMethod>;

export const SignInState = z.object({
  status: z.enum(['running', 'signed_in', 'failed']),
  output: z
    .string()
    .meta({ description: 'What the agent has printed, from the offset on. It may hold terminal codes.' }),
  problem: z.string().optional(),
});
export type SignInState = z.infer<typeof SignInState>;
