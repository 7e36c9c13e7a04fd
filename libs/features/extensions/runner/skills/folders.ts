import { posix } from 'node:path';
import { type FoundSkill, messageOf } from '@muster/contracts';
import type { BriefingSource } from '@muster/runner-kit';
import type { ToolContext } from '@muster/tools';
import { decodeTextFile, requireInside } from '@muster/workspace';
import { SKILL_FILE, SKILL_LIMITS } from '../../contract/skill-files.ts';
import { readSkill } from '../../rules/read-skill.ts';

const SKILL_ROOTS = ['.agents/skills', '.claude/skills'];
/** People group their skills in folders. */
const DEPTH = 3;
const MAX_FOLDERS = 1000;

type Copy = Pick<ToolContext, 'files' | 'hidden'>;

export type FolderSkill = FoundSkill & { path: string; body?: string };

export const isSkillFile = (name: string): boolean => name.toLowerCase() === SKILL_FILE.toLowerCase();

const faulty = (path: string, problem: string): FolderSkill => ({
  name: posix.basename(isSkillFile(posix.basename(path)) ? posix.dirname(path) : path),
  description: '',
  source: 'folder',
  onlyByName: false,
  warnings: [],
  path,
  problem,
});

class Scan {
  private readonly visited = new Set<string>();
  private skills = 0;

  constructor(private readonly copy: Copy) {}

  /** One root is often a link to the other, so each folder is looked into once. */
  async folder(path: string, depth: number): Promise<FolderSkill[]> {
    const { files, hidden } = this.copy;
    const target = await files.inspect(path);
    await hidden.check(target);
    if (this.visited.has(requireInside(target))) return [];
    if (this.visited.add(requireInside(target)).size > MAX_FOLDERS || this.skills === SKILL_LIMITS.inScope)
      return [
        faulty(
          path,
          `It was not searched for skills: ${SKILL_LIMITS.inScope} skills and ${MAX_FOLDERS} folders are the limit.`,
        ),
      ];
    const entries = (await files.list(target)).filter(({ name }) => !(depth ? /^\./ : /^\.git/).test(name));
    const own = entries.find(({ name }) => isSkillFile(name));
    if (own && depth) return [await this.skill(`${path}/${own.name}`)];

    const found: FolderSkill[] = [];
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1)).slice(0, MAX_FOLDERS)) {
      const inner = `${path}/${entry.name}`;
      if (!entry.isFile() && entry.name.startsWith('.'))
        found.push(faulty(inner, 'It was not searched for skills, since its name begins with a dot.'));
      else if (!entry.isFile() && depth < DEPTH) found.push(...(await this.tryFolder(inner, depth + 1)));
      else if (!depth && /(?<!^readme)\.(md|zip|skill)$/i.test(entry.name))
        found.push(faulty(inner, `A skill here must be a folder of its own, with a ${SKILL_FILE} in it.`));
    }
    return found.length || depth !== 1 ? found : [faulty(path, `It has no ${SKILL_FILE}.`)];
  }

  tryFolder(path: string, depth: number): Promise<FolderSkill[]> {
    return this.folder(path, depth).catch((error) => [faulty(path, messageOf(error))]);
  }

  private async skill(path: string): Promise<FolderSkill> {
    const { files, hidden } = this.copy;
    const target = await files.inspect(path);
    await hidden.check(target);
    this.skills++;
    const { text } = decodeTextFile(path, await files.read(target, SKILL_LIMITS.markdownBytes));
    const read = readSkill(text, posix.basename(posix.dirname(path)));
    return 'problem' in read ? faulty(path, `It cannot be read: ${read.problem}`) : { ...read, source: 'folder', path };
  }
}

/** Those in the workspace's own skill folders as they are now, and whatever there looks like one and is none. */
export async function skillsInFolders({ files, hidden }: Copy): Promise<FolderSkill[]> {
  const scan = new Scan({ files, hidden: hidden.withIgnored() });
  const found: FolderSkill[] = [];
  for (const root of SKILL_ROOTS) if (files.mayHave(root)) found.push(...(await scan.tryFolder(root, 0)));
  return found.slice(0, MAX_FOLDERS);
}

export const skillsBriefing: BriefingSource = {
  paths: SKILL_ROOTS,
  read: async ({ files, hidden }) =>
    hidden ? { skills: (await skillsInFolders({ files, hidden })).map(({ body: _, ...skill }) => skill) } : {},
};
