import { INSTRUCTION_NAMES, RULE_FOLDERS } from '@muster/contracts';
import { type CopyFiles, listVisible, withParents } from '@muster/workspace';
import { AGENTS_FOLDER, COMMANDS_FOLDER } from '../contract/instructions.ts';
import { FolderInstructions } from './folder-instructions.ts';
import { type Copy, filesUnder } from './project-files.ts';
import { reachOfCommands } from './prompt-files.ts';

const MAX_ENTRIES = 50_000;
const MAX_FOLDERS = 200;

/** Found when a turn first changes a file, since a subfolder's instructions may import from anywhere. */
const foldersByCopy = new WeakMap<CopyFiles, Promise<string[]>>();

export const forgetFolders = (files: CopyFiles): boolean => foldersByCopy.delete(files);

async function findFolders(copy: Copy): Promise<string[]> {
  const folders = new Set<string>();
  let entries = 0;
  await listVisible(copy, { from: '' }, ({ path }) => {
    const slash = path.lastIndexOf('/');
    if (slash > 0 && INSTRUCTION_NAMES.includes(path.slice(slash + 1))) folders.add(path.slice(0, slash));
    return ++entries < MAX_ENTRIES && folders.size < MAX_FOLDERS;
  });
  return [...folders];
}

/**
 * Whether a change to a path would change instructions, commands or roles, which import it or link to it or to what is
 * in it. The gate knows the others by their names. `near` are the paths that will be asked about.
 */
export async function protectedFiles(copy: Copy, near: readonly string[]): Promise<(path: string) => boolean> {
  const { files } = copy;
  const elsewhere = foldersByCopy.get(files) ?? findFolders(copy);
  foldersByCopy.set(files, elsewhere);
  const above = [...new Set(near.flatMap(withParents))].slice(0, MAX_FOLDERS);
  const reached = await reachOfCommands(copy);
  const linked: string[] = [];
  const resolve = async (path: string): Promise<string[]> => {
    const target = await files.inspect(path).catch(() => undefined);
    return target?.resolved && target.resolved !== path ? [target.resolved] : [];
  };
  for (const folder of new Set(['', ...above, ...(await elsewhere)]))
    reached.push(...(await FolderInstructions.reach(copy, folder)));
  for (const root of [COMMANDS_FOLDER, AGENTS_FOLDER])
    for (const path of await filesUnder(files, root, /\.md$/i)) reached.push(...(await resolve(path)));
  for (const root of [COMMANDS_FOLDER, AGENTS_FOLDER, ...Object.values(RULE_FOLDERS)])
    linked.push(...(await resolve(root)));

  const paths = new Set([...reached, ...linked].flatMap(withParents));
  return (path) => paths.has(path) || (/\.mdc?$/i.test(path) && linked.some((root) => path.startsWith(`${root}/`)));
}
