import { randomUUIDv7 } from 'node:crypto';
import type { ToolCallContent, ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import { quoted } from '@muster/contracts';
import { z } from 'zod';
import { type AgentCall, OUTSIDE_LIMITS, REPORTED_CALL } from '../../contract/values.ts';

const TITLE_CHARS = 500;

function cut(text: string, chars: number = OUTSIDE_LIMITS.reportChars): string {
  return text.length > chars ? `${text.slice(0, chars).toWellFormed()} [cut at ${chars} characters]` : text;
}

const asText = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? ''));

function describeContent(part: ToolCallContent): string {
  if (part.type === 'diff') return `${part.path}\n--- before\n${part.oldText ?? ''}\n+++ after\n${part.newText}`;
  if (part.type !== 'content') return `[${part.type}]`;
  return part.content.type === 'text' ? part.content.text : `[${part.content.type}]`;
}

const contentOf = ({ content }: ToolCallUpdate): string =>
  (content ?? [])
    .filter(({ type }) => type !== 'terminal')
    .map(describeContent)
    .join('\n');

const described = ({ title, kind, rawInput }: ToolCallUpdate): AgentCall['arguments'] => ({
  title: cut(title ?? '', TITLE_CHARS),
  kind: kind ?? 'other',
  ...(rawInput != null && { input: cut(asText(rawInput)) }),
});

/** A call with all that has been said of it. */
export type KnownCall = ToolCallUpdate & { printed?: string };

/** Codex sends what its commands print in pieces, in this extension of the protocol. */
const Printed = z.object({ terminal_output_delta: z.object({ data: z.string() }) });

/** An update has only the fields that changed. */
export function updated(earlier: KnownCall | undefined, update: ToolCallUpdate): KnownCall {
  const fresh = Object.fromEntries(Object.entries(update).filter(([, value]) => value != null));
  const more = Printed.safeParse(update._meta).data?.terminal_output_delta.data ?? '';
  const printed = `${earlier?.printed ?? ''}${more}`.slice(0, OUTSIDE_LIMITS.reportChars + 1);
  return { ...earlier, ...fresh, toolCallId: update.toolCallId, printed };
}

export function reportOf(call: KnownCall): AgentCall {
  const text = cut(call.printed || contentOf(call) || asText(call.rawOutput));
  return {
    id: randomUUIDv7(),
    name: REPORTED_CALL,
    arguments: described(call),
    result:
      call.status === 'completed' || call.status === 'failed'
        ? { status: call.status === 'completed' ? 'ok' : 'error', text }
        : { status: 'cancelled', text: 'The agent did not report how this ended.' },
  };
}

/** The protocol leaves a call's input to each agent. */
const Input = z
  .object({
    command: z
      .union([z.string(), z.array(z.string()).transform((words) => quoted(...words))])
      .optional()
      .catch(undefined),
    ...Object.fromEntries(
      ['path', 'file_path', 'filePath', 'filepath', 'notebook_path'].map((name) => [
        name,
        z.string().optional().catch(undefined),
      ]),
    ),
  })
  .catch({});

/** What the gate is to judge of a request for permission. */
export function permissionFor(call: ToolCallUpdate): AgentCall['arguments'] {
  const { command, ...named } = Input.parse(call.rawInput);
  const paths = [
    ...(call.locations ?? []).map(({ path }) => path),
    ...(call.content ?? []).flatMap((part) => (part.type === 'diff' ? part.path : [])),
    ...Object.values(named).filter((path) => typeof path === 'string'),
  ];
  const line = command ?? (call.kind === 'execute' && call.title);
  const details = contentOf(call);
  return {
    ...described(call),
    ...(line && { command: line }),
    ...(paths.length > 0 && { paths: [...new Set(paths)] }),
    ...(details && { details: cut(details) }),
  };
}
