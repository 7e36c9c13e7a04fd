import { bash } from './bash/handler.ts';
import { editFile } from './edit-file/handler.ts';
import type { Handler } from './handler.ts';
import { readFile } from './read-file/handler.ts';
import { findFiles, grep } from './search/handler.ts';
import { writeFile } from './write-file/handler.ts';

export { CopyFiles } from './files/copy-files.ts';
export type { ToolContext } from './handler.ts';

export const HANDLERS: readonly Handler[] = [readFile, writeFile, editFile, grep, findFiles, bash];
