import { z } from 'zod';
import { PathArgument, spec } from '../spec.ts';

export const writeFileSpec = spec({
  name: 'write_file',
  description: 'Make a file, with its folders, or replace one whole. To change part of a file, use edit_file.',
  tier: 'write',
  repeatable: false,
  arguments: z.strictObject({ path: PathArgument, content: z.string() }),
  writes: ({ path }) => [path],
});
