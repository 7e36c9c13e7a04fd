import { INSTRUCTION_FILES, type Instructions, RULE_FOLDERS } from '@muster/contracts';
import type { BriefingSource } from '@muster/runner-kit';
import { withParents } from '@muster/workspace';
import { matchesGlobs } from '../rules/rule-files.ts';
import { FolderInstructions, importedPaths } from './folder-instructions.ts';
import { outerInstructions } from './outer-instructions.ts';
import type { Copy } from './project-files.ts';
import { forgetFolders } from './protected-files.ts';

const MAX_FOLDERS = 200;
const MAX_PATHS = 200;

/** Those that hold for all work in the workspace. */
export const instructionsBriefing: BriefingSource = {
  paths: [...INSTRUCTION_FILES, ...Object.values(RULE_FOLDERS)],
  importsOf: importedPaths,
  async read({ files, unruled: hidden }) {
    forgetFolders(files);
    const { found } = await FolderInstructions.read({ files, hidden }, '', () => false);
    return { instructions: [...(await outerInstructions({ files, hidden }, [])), ...found] };
  },
};

/** Those that hold for work on these paths, from the outside in, less those that the briefing has. */
export async function instructionsFor(copy: Copy, visited: ReadonlySet<string>): Promise<Instructions[]> {
  const paths = [...visited].filter(Boolean).slice(0, MAX_PATHS);
  const folders = paths.length ? [...new Set(['', ...paths.flatMap(withParents)])].slice(0, MAX_FOLDERS) : [];
  const all = paths.length ? (await outerInstructions(copy, paths)).filter(({ globs }) => globs) : [];
  for (const folder of folders) {
    // Of the top folder only rules with globs are wanted, so without rules its other files need not be read at each call.
    if (!folder && !Object.values(RULE_FOLDERS).some((root) => copy.files.mayHave(root))) continue;
    if (await copy.hidden.find(folder, true)) continue;
    const prefix = folder && `${folder}/`;
    const inside = paths.flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : []));
    const applies = (globs: readonly string[]): boolean => inside.some((path) => matchesGlobs(globs, path));
    const { found } = await FolderInstructions.read(copy, folder, applies);
    all.push(...found.filter(({ globs }) => folder || globs));
  }
  return all;
}
