import { Instructions, PlacedCopy, PromptFile, RoleName, rpc } from '@muster/contracts';
import { commandKey, shortLine, withOptionalFrontMatter } from '@muster/prompts';
import { z } from 'zod';
import { AGENTS_FOLDER, COMMANDS_FOLDER } from '../contract/instructions.ts';

// A prompt file is the file of a slash command or of a role.

const PromptKind = z.enum(['command', 'role']);
export type PromptKind = z.infer<typeof PromptKind>;

export const PROMPT_FOLDERS: Record<PromptKind, string> = { command: COMMANDS_FOLDER, role: AGENTS_FOLDER };

export const PromptFiles = z.object({
  files: z.array(PromptFile),
  /** Of the one file that answers to the name. Only a command imports. */
  chosen: z.object({ text: z.string(), imports: z.array(Instructions) }).optional(),
});
export type PromptFiles = z.infer<typeof PromptFiles>;

/** With a name, only the files that answer to it. A null means "not yet": ask again. */
export const readPromptFilesRpc = rpc(
  'read-prompt-files',
  z.object({ copy: PlacedCopy, kind: PromptKind, name: z.string().optional() }),
  PromptFiles.nullable(),
);

/** `git/tag it.md` is `git:tag-it`. */
export const nameByPath = (kind: PromptKind, path: string): string =>
  path
    .slice(PROMPT_FOLDERS[kind].length + 1, -'.md'.length)
    .replaceAll('/', ':')
    .replace(/\s+/g, '-');

/** A command answers to its whole name, also after `project:`, and else to its name without its folders. */
export function answeringTo(name: string, paths: readonly string[]): string[] {
  const wanted = commandKey(name);
  const keyOf = (path: string): string => commandKey(nameByPath('command', path));
  const ways = [
    (key: string) => key === wanted,
    (key: string) => `project:${key}` === wanted,
    (key: string) => key.endsWith(`:${wanted}`),
  ];
  return ways.map((way) => paths.filter((path) => way(keyOf(path)))).find(({ length }) => length) ?? [];
}

export type PromptHead = Omit<PromptFile, 'path' | 'resolved'>;

/** `name` is the one that the front matter gives, if any. */
export function readPromptHead(markdown: string): PromptHead {
  const { fields, typed, body } = withOptionalFrontMatter(markdown);
  const hint = fields.get('argument-hint');
  return {
    name: shortLine(fields.get('name')),
    description: shortLine(fields.get('description')) || shortLine(/^[#\s]*(.*)/.exec(body)?.[1]),
    argumentHint: shortLine(hint === null ? typed('argument-hint') : hint),
    problem: body ? undefined : 'It has no text.',
  };
}

/** A role's limits are in its front matter, so a file in which that cannot be read is no role. */
export function asRole(file: PromptFile, givenName: string): PromptFile {
  if (file.problem) return file;
  if (!givenName)
    return { ...file, problem: 'It must begin with front matter that has a `name`, between two lines of ---.' };
  const { data: name } = RoleName.safeParse(givenName);
  return name ? { ...file, name } : { ...file, problem: 'Its name must be up to 40 letters, digits and dashes.' };
}
