import { posix } from 'node:path';
import { SESSION_FOLDER, type ToolOutput } from '@muster/contracts';
import { failure, type Handler, handler, ok, resolveReadableOrSaved, type ToolContext } from '@muster/tools';
import { SKILL_FILE, SKILL_LIMITS } from '../../contract/skill-files.ts';
import { BUILT_IN_SKILLS } from '../../rules/built-in.ts';
import { keyOf, readSkill } from '../../rules/read-skill.ts';
import { skillSpec } from '../../tools/skill.ts';
import { skillsInFolders } from './folders.ts';

/** `folder` is as commands see it. */
function loaded(name: string, body: string, folder?: string): ToolOutput {
  const place = folder
    ? ` Its files are in ${folder}, which is where its own paths begin. Run its scripts with bash.`
    : '';
  const text = folder ? body.replace(/\$\{CLAUDE_SKILL_DIR\}|\{baseDir\}/g, () => folder) : body;
  return ok(`[The skill ${name}.${place}]\n\n${text}`, { name, folder });
}

async function stored(name: string, folder: string, context: ToolContext): Promise<ToolOutput> {
  const { files, target } = await resolveReadableOrSaved(context, `${folder}/${SKILL_FILE}`);
  const read = readSkill((await files.read(target, 4 * SKILL_LIMITS.markdownBytes)).toString(), name);
  if ('problem' in read) return failure(`The skill ${name} cannot be read: ${read.problem}`);
  return loaded(read.name, read.body, context.shell.savedRoot + folder.slice(SESSION_FOLDER.length));
}

async function inWorkspaceOrBuiltIn(name: string, context: ToolContext): Promise<ToolOutput> {
  const isWanted = (one: { name: string }): boolean => keyOf(one.name) === keyOf(name);
  const named = (await skillsInFolders(context)).filter(isWanted);
  const own = named.find(({ problem }) => !problem);
  if (own) return loaded(own.name, own.body ?? '', `${context.shell.root}/${posix.dirname(own.path)}`);
  const builtIn = BUILT_IN_SKILLS.find(isWanted);
  if (builtIn) return loaded(builtIn.name, builtIn.body);
  return failure(named[0] ? `${named[0].path}: ${named[0].problem}` : `There is no skill named ${name}.`);
}

/** `storedAt` is the folder under /session in which the worker has put the skill, if it is a stored one. */
export const skillHandler = (storedAt: string | undefined): Handler =>
  handler(skillSpec, ({ name }, context) =>
    storedAt ? stored(name, storedAt, context) : inWorkspaceOrBuiltIn(name, context),
  );
