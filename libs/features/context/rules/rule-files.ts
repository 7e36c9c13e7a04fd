import { Glob } from '@muster/contracts';
import { isUnder } from '@muster/policy';
import { oneLine, withOptionalFrontMatter } from '@muster/prompts';

const MAX_GLOBS = 50;
const DESCRIPTION_CHARS = 500;
const EVERYTHING = /^(\*\*\/)?\*\*?$/;

/** When a file of `.claude/rules` or `.cursor/rules` holds. */
export type Rule =
  | { kind: 'always'; text: string }
  | { kind: 'globs'; text: string; globs: string[] }
  | { kind: 'on_request'; description: string }
  /** In Cursor, it holds only when a person names it. */
  | { kind: 'manual' }
  | { kind: 'faulty'; problem: string };

function forGlobs(text: string, globs: string[]): Rule {
  if (globs.length > MAX_GLOBS) return { kind: 'faulty', problem: `It has over ${MAX_GLOBS} globs.` };
  const excludesSome = globs.some((glob) => glob.startsWith('!'));
  if (!excludesSome && globs.some((glob) => EVERYTHING.test(glob))) return { kind: 'always', text };
  for (const glob of globs) {
    const issue = Glob.safeParse(glob.replace(/^!/, '')).error?.issues[0];
    if (issue) return { kind: 'faulty', problem: `Its glob ${glob.slice(0, 100)} ${issue.message}.` };
  }
  return { kind: 'globs', text, globs };
}

export function readClaudeRule(markdown: string): Rule {
  const { body, list } = withOptionalFrontMatter(markdown);
  const globs = list('paths') ?? list('globs') ?? [];
  return globs.length ? forGlobs(body, globs) : { kind: 'always', text: body };
}

export function readCursorRule(markdown: string): Rule {
  const { body, fields, list } = withOptionalFrontMatter(markdown);
  if (/^true$/i.test(oneLine(fields.get('alwaysapply')))) return { kind: 'always', text: body };
  const globs = list('globs') ?? [];
  if (globs.length) return forGlobs(body, globs);
  const description = oneLine(fields.get('description')).slice(0, DESCRIPTION_CHARS).toWellFormed();
  return description && body ? { kind: 'on_request', description } : { kind: 'manual' };
}

/** A glob that begins with `!` takes files out again. */
export function matchesGlobs(globs: readonly string[], path: string): boolean {
  const last = globs.findLast((glob) => isUnder(glob.replace(/^!/, ''), path));
  return last !== undefined && !last.startsWith('!');
}
