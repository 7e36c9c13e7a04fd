import { FilePath, type ToolSpec } from '@muster/contracts';
import type { z } from 'zod';

export const spec = <Arguments>(definition: ToolSpec<Arguments>): ToolSpec<Arguments> => definition;

export const PathArgument: z.ZodString = FilePath.describe('Relative to the workspace');

export const noNul = [(text: string): boolean => !text.includes('\0'), 'must not hold a NUL character'] as const;
