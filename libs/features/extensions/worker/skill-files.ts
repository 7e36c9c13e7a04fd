import { createHash } from 'node:crypto';
import type { SavedFolders } from '@muster/blobs';
import { SESSION_FOLDER } from '@muster/contracts';
import { SKILL_FILE } from '../contract/skill-files.ts';
import type { SkillContent } from '../queries/skills.ts';

/** A script that was saved on Windows would not start. Archives seldom keep which files are scripts. */
function asSaved(content: Buffer): [Buffer, number | undefined] {
  if (content.toString('latin1', 0, 2) !== '#!') return [content, undefined];
  const text = content.toString('latin1');
  return [/^.*\r\n/.test(text) ? Buffer.from(text.replaceAll('\r\n', '\n'), 'latin1') : content, 0o755];
}

/** Puts a skill where a session's commands can read it, and returns that folder. Each version has its own. */
export async function installSkill(
  saved: SavedFolders,
  sessionId: string,
  { markdown, files }: SkillContent,
): Promise<string> {
  const hash = createHash('sha256').update(markdown);
  for (const { path, content } of files) hash.update(`\0${path}\0`).update(content);
  const folder = `${SESSION_FOLDER}/skills/${hash.digest('hex').slice(0, 12)}`;
  // It is written last, so with it all the others are there.
  if (await saved.read(sessionId, `${folder}/${SKILL_FILE}`)) return folder;
  for (const { path, content } of files) await saved.write(sessionId, `${folder}/${path}`, ...asSaved(content));
  await saved.write(sessionId, `${folder}/${SKILL_FILE}`, markdown);
  return folder;
}
