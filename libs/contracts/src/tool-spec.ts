import { z } from 'zod';
import type { LoggedEvent, ToolCall } from './events.ts';
import type { PathUse } from './gate-values.ts';
import type { EditorContext, Image, Question, ToolResult, ToolStatus } from './tool-values.ts';
import type { Tier } from './values.ts';
import { weakMemoize } from './weak-memoize.ts';

export type ContentBlock = { type: 'text'; text: string } | ({ type: 'image' } & Image);

/** What every tool gives. Programs get the first two, and a model that called it directly gets the last. */
export interface ToolOutput {
  status: ToolStatus;
  content: ContentBlock[];
  structured_content: Record<string, unknown> | null;
  model_text: string;
}

export interface TurnFacts {
  now: Date;
  editorContext: EditorContext | undefined;
  /** The most that the result may have, where the window sets a limit. */
  maxTokens: number | undefined;
  /** All that is stored of the session's log. */
  log(): AsyncIterable<LoggedEvent>;
}

export type ToolPlace<Arguments> =
  /** It needs nothing but what the worker knows. */
  | { kind: 'worker'; answer(args: Arguments, facts: TurnFacts): ToolOutput | Promise<ToolOutput> }
  /** It works on what is in Postgres, and the worker runs it once its start is logged. It must be repeatable. */
  | { kind: 'store' }
  /** An operator's function, which the worker runs. */
  | { kind: 'plugin' }
  /** The worker drives it, and a runner evaluates it. */
  | { kind: 'program' }
  /** The same for a plan, a pipeline or an experiment, which the worker works out itself. */
  | { kind: 'flow' }
  /** The turn parks until a person answers. */
  | { kind: 'person'; question(args: Arguments): Question }
  /** The same, until a person confirms or declines. The gateway does what is confirmed. */
  | { kind: 'proposal' };

export type StandsFor = Partial<Record<PathUse['use'], string>> & { edit: string };

/** What the worker and the model know of a tool. */
export interface ToolSpec<Arguments = unknown> {
  name: string;
  description: string;
  arguments: z.ZodType<Arguments>;
  /** Their JSON schema, where someone else checks them against that. */
  parameters?: Record<string, unknown>;
  /** The most that a call may be. */
  tier: Tier;
  /** The tier of one call, where that depends on its arguments. */
  tierOf?(args: Arguments): Tier;
  /** Running it twice does no harm, so it runs again if a crash hides its outcome. */
  repeatable: boolean;
  /** Without one, it has a handler in the runner. */
  place?: ToolPlace<Arguments>;
  /** It needs no runner, but starts an agent on the session's files, so the workspace's setup goes before it. */
  handsOnFiles?: true;
  /** It is about what the calls before it began, so it does not go together with them, though it only reads. */
  goesAlone?: true;
  /** The call has a time limit that runs while it waits, so the workspace's setup goes before it. */
  isTimed?(args: ToolCall['arguments']): boolean;
  /** A turn that has it may call it, though no list of tools names it. */
  needsNoListing?: true;
  /** Why a person must allow each call, whatever the mode and the rules allow. */
  confirm?(args: Arguments): string;
  /** It acts outside the sandbox, so no mode allows it. A rule can. */
  reachesOut?: true;
  /** Its only argument is `input`, a text, which models that can may write as it is and not inside JSON. */
  takesText?: true;
  /** Where programs are on, a tool is reached only from those, unless it is offered `both` ways or only `direct`ly. */
  reach?: 'both' | 'direct';
  /** It is not worth its tokens in a small window, unless a list of tools names it. */
  needsRoom?: true;
  /** Only a workspace from git has it. */
  needsGit?: true;
  /** The description of run_code defines it in full. */
  common?: true;
  /** Its `structured_content`, for those who write programs. */
  returns?: string;
  /** The MCP server that it belongs to. */
  group?: string;
  /** For the gate to judge: the paths that a call names, and the command line that it comes to. */
  paths?(args: Arguments): PathUse[];
  command?(args: Arguments): string | undefined;
  /** Its handler runs nothing but that line, so a line that only reads can be confined in place of being asked about. */
  isConfinable?(args: Arguments): boolean;
  /** The address that a call requests, whose host the gate judges. */
  url?(args: Arguments): string;
  /** The tool whose rules hold for a call, where that is another. */
  judgedAs?(args: Arguments): string;
  /**
   * For a tool that does the work of several file tools: which of them would use a path in each way. Rules and lists of
   * tools about those hold for it.
   */
  standsFor?: StandsFor;
  /** It starts a turn in another session, where this one's rules do not hold. */
  startsTurnElsewhere?: true;
  /** It shows the names of files, and nothing of their content. */
  namesOnly?: true;
  /** Only its handler can tell which paths a call would write. */
  findsTargets?: true;
  /** The fields of `structured_content` that `model_text` also shows. The log leaves them out. */
  bulk?: readonly string[];
}

export const tierOf = <Arguments>(spec: ToolSpec<Arguments>, args: Arguments): Tier => spec.tierOf?.(args) ?? spec.tier;

/** A name with a typing mistake would never match, and nobody would notice. Those with `__` are MCP servers' and plugins' tools. */
export function toolNamesProblem(names: readonly string[], specs: readonly ToolSpec[]): string | undefined {
  const known = specs.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name) && !name.includes('__'));
  return unknown && `there is no tool ${unknown}. There is: ${known.join(', ')}.`;
}

export const toolOutput = (
  status: ToolStatus,
  text: string,
  structured_content: ToolOutput['structured_content'] = null,
): ToolOutput => ({ status, content: [{ type: 'text', text }], structured_content, model_text: text });

/** An output as the log keeps it, with each fact once. */
export function toResult(spec: Pick<ToolSpec, 'bulk'>, output: ToolOutput, forProgram: boolean): ToolResult {
  const bulk = (!forProgram && spec.bulk) || [];
  const wholeText = output.content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
  const fields = Object.entries(output.structured_content ?? {}).filter(([name]) => !bulk.includes(name));
  const images = output.content.filter((block) => block.type === 'image').map(({ type: _, ...image }) => image);
  return {
    status: output.status,
    text: output.model_text,
    ...(fields.length > 0 && { structuredContent: Object.fromEntries(fields) }),
    ...(forProgram && wholeText !== output.model_text && { wholeText }),
    ...(images.length > 0 && { images }),
  };
}

/** The other way: what a program gets. */
export const fromResult = ({
  text,
  wholeText = text,
  structuredContent,
  images = [],
}: ToolResult): Omit<ToolOutput, 'status'> => ({
  content: [{ type: 'text', text: wholeText }, ...images.map((image): ContentBlock => ({ type: 'image', ...image }))],
  structured_content: structuredContent ?? null,
  model_text: text,
});

const jsonSchemaOf = weakMemoize((schema: z.ZodType): Record<string, unknown> => {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
});

/** The JSON schema of a tool's arguments. */
export const parametersOf = (tool: Pick<ToolSpec, 'arguments' | 'parameters'>): Record<string, unknown> =>
  tool.parameters ?? jsonSchemaOf(tool.arguments);
