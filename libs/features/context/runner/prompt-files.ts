import type { PromptFile } from '@muster/contracts';
import type { BriefingSource } from '@muster/runner-kit';
import { requireInside } from '@muster/workspace';
import { INSTRUCTION_LIMITS } from '../contract/instructions.ts';
import {
  answeringTo,
  asRole,
  nameByPath,
  PROMPT_FOLDERS,
  type PromptFiles,
  type PromptKind,
  readPromptHead,
} from '../rules/prompt-files.ts';
import { FolderInstructions } from './folder-instructions.ts';
import { type Copy, filesUnder, locateOwn, readText, reasonOf, TOO_MANY_FILES } from './project-files.ts';
import { remembering } from './remembering.ts';

const { files: maxFiles, promptChars } = INSTRUCTION_LIMITS;
const knownHeadOf = remembering(readPromptHead);

interface Read {
  file: PromptFile;
  text: string;
}

const faulty = (kind: PromptKind, path: string, problem: string): Read => ({
  file: { path, name: nameByPath(kind, path), description: '', argumentHint: '', problem },
  text: '',
});

async function readOne(copy: Copy, kind: PromptKind, path: string): Promise<Read> {
  try {
    const target = await locateOwn(copy, path);
    const text = await readText(copy.files, target);
    if (text.length > promptChars) return faulty(kind, path, `It has over ${promptChars} characters.`);
    const head = knownHeadOf(text);
    const resolved = target.resolved === path ? undefined : requireInside(target);
    const file = { ...head, path, resolved, name: nameByPath(kind, path) };
    return { file: kind === 'role' ? asRole(file, head.name) : file, text };
  } catch (error) {
    return faulty(kind, path, reasonOf(error));
  }
}

/** Of two roles with one name, the first by its path is used. */
function withoutTwins(roles: readonly Read[]): Read[] {
  return roles.map((one) => {
    const first = roles.find(({ file }) => file.name === one.file.name && !file.problem);
    if (one.file.problem || !first || first === one) return one;
    return faulty('role', one.file.path, `${first.file.path} has the same name.`);
  });
}

/** A role's name is inside its file, so only commands can be chosen unread. */
async function readAll(copy: Copy, kind: PromptKind, name?: string): Promise<Read[]> {
  const paths = await filesUnder(copy.files, PROMPT_FOLDERS[kind], /(?<!\/readme)\.md$/i);
  const all: Read[] = [];
  for (const path of name && kind === 'command' ? answeringTo(name, paths) : paths)
    all.push(paths.indexOf(path) < maxFiles ? await readOne(copy, kind, path) : faulty(kind, path, TOO_MANY_FILES));
  if (kind === 'command') return all;
  return withoutTwins(all).filter(({ file }) => !name || (file.name === name && !file.problem));
}

export async function readPromptFiles(copy: Copy, kind: PromptKind, name?: string): Promise<PromptFiles> {
  const all = await readAll(copy, kind, name);
  const files = all.map(({ file }) => file);
  const [only] = all;
  if (!name || !only || all.length > 1) return { files };
  const { file, text } = only;
  const imports = kind === 'command' ? (await FolderInstructions.importedBy(copy, file.path, text)).found : [];
  return { files, chosen: { text, imports } };
}

/** Where the commands' imports lead. */
export async function reachOfCommands(copy: Copy): Promise<string[]> {
  const reached: string[] = [];
  for (const { file, text } of await readAll(copy, 'command'))
    reached.push(...(await FolderInstructions.importedBy(copy, file.path, text)).reached);
  return reached;
}

/** Commands are read only on request, but from the same files. */
export const promptFilesBriefing: BriefingSource = {
  paths: Object.values(PROMPT_FOLDERS),
  read: async ({ files, unruled: hidden }) => ({ roles: (await readPromptFiles({ files, hidden }, 'role')).files }),
};
