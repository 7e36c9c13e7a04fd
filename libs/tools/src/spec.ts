import { FilePath, type ToolSpec } from '@muster/contracts';
import { z } from 'zod';

export const spec = <Arguments>(definition: ToolSpec<Arguments>): ToolSpec<Arguments> => definition;

export const PathArgument: z.ZodString = FilePath.describe('Relative to the workspace');

export const EncodingArgument = z
  .string()
  .max(40)
  .optional()
  .describe('Such as gbk, if the guess for a file that is not Unicode is wrong');

/** A text that may end up in a command line. */
export const word = (maxChars: number): z.ZodString =>
  z
    .string()
    .max(maxChars)
    .refine((text) => !text.includes('\0'), 'must not hold a NUL character');
