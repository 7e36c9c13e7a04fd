import { PathArgument, type PathUse, spec, type Tier, word } from '@muster/contracts';
import { z } from 'zod';
import { OUTSIDE_PERMISSION } from '../contract/values.ts';

/** The protocol's kinds of call, and Muster's own tools for the same. Any other kind counts as a command. */
const KINDS = new Map<string, { tool: string; tier: Tier; use: PathUse['use'] }>([
  ['read', { tool: 'read_file', tier: 'read', use: 'read' }],
  ['search', { tool: 'grep', tier: 'read', use: 'read' }],
  ['think', { tool: OUTSIDE_PERMISSION, tier: 'read', use: 'read' }],
  ['edit', { tool: 'edit_file', tier: 'write', use: 'edit' }],
  ['move', { tool: 'move_file', tier: 'write', use: 'edit' }],
  ['delete', { tool: 'delete_file', tier: 'write', use: 'remove' }],
]);

const Arguments = z.strictObject({
  title: z.string(),
  kind: z.string(),
  command: word(1_000_000).optional(),
  paths: z.array(PathArgument).max(1000).optional(),
  input: z.string().optional(),
  details: z.string().optional(),
});

const kindOf = ({ kind, command }: z.infer<typeof Arguments>) => (command ? undefined : KINDS.get(kind));

export const outsidePermissionSpec = spec({
  name: OUTSIDE_PERMISSION,
  description: 'Judges what an outside agent says that it is about to do. Muster does nothing more.',
  tier: 'exec',
  repeatable: false,
  arguments: Arguments,
  tierOf: (args) => kindOf(args)?.tier ?? 'exec',
  judgedAs: (args) => kindOf(args)?.tool ?? (args.command ? 'bash' : OUTSIDE_PERMISSION),
  command: ({ command }) => command,
  paths: (args) => (args.command ? [] : (args.paths ?? []).map((path) => ({ path, use: kindOf(args)?.use ?? 'edit' }))),
});
