import type { ToolSpec } from '@muster/contracts';
import { bashSpec } from './bash/spec.ts';
import { editFileSpec } from './edit-file/spec.ts';
import { readFileSpec } from './read-file/spec.ts';
import { findFilesSpec, grepSpec } from './search/spec.ts';
import { writeFileSpec } from './write-file/spec.ts';

/** In the order in which models see them. Changing it empties the providers' prompt caches. */
export const TOOL_SPECS: readonly ToolSpec[] = [
  readFileSpec,
  writeFileSpec,
  editFileSpec,
  grepSpec,
  findFilesSpec,
  bashSpec,
];
