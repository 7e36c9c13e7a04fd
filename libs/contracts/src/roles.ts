import { z } from 'zod';
import { line, Mode, ModelName, prose } from './values.ts';

export const DEFAULT_ROLE = 'coder';

export const RoleName = z
  .string()
  .trim()
  .toLowerCase()
  .overwrite((name) => name.replace(/[\s_]+/g, '-').replace('organizer', 'organiser'))
  .max(40)
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}-]*$/u, 'must be letters, digits and dashes, such as report-writer');

export const RoleTerms = z
  .object({
    name: z.string(),
    prompt: z.string().meta({ description: 'It ends the system prompt' }),
    tools: z.array(line(200)).max(1000).nullable().meta({ description: 'Null is all that the workspace has' }),
    mode: Mode.nullable().meta({ description: "The most that it may do. It never raises the session's mode." }),
  })
  .meta({ id: 'RoleTerms' });
export type RoleTerms = z.infer<typeof RoleTerms>;

export const RoleFields = z.strictObject({
  description: z.literal('').or(line(300)),
  prompt: prose(20_000).meta({ description: 'It ends the system prompt. Say what the role must not do.' }),
  model: ModelName.nullable().meta({ description: "Null is the session's" }),
  tools: RoleTerms.shape.tools,
  mode: RoleTerms.shape.mode,
  reviews: z.boolean().meta({ description: 'In a pipeline, it may send the work back' }),
});
export type RoleFields = z.infer<typeof RoleFields>;

export const AgentRole = z
  .object({ name: z.string(), ...RoleFields.shape, origin: z.enum(['built_in', 'changed', 'team']) })
  .meta({ id: 'AgentRole' });
export type AgentRole = z.infer<typeof AgentRole>;

export const stricterMode = (mode: Mode, other: Mode | null | undefined): Mode =>
  other && Mode.options.indexOf(other) < Mode.options.indexOf(mode) ? other : mode;

/** Those in both lists. Null is all of them. */
export const commonTools = (
  one: readonly string[] | null,
  other: readonly string[] | null | undefined,
): string[] | null => (one ? one.filter((name) => other?.includes(name) ?? true) : other ? [...other] : null);
