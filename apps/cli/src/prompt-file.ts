import { readText } from './terminal.ts';
import { UserError } from './user-error.ts';

export async function promptOf(
  typed: string | undefined,
  { promptFile }: { promptFile?: string },
): Promise<string | undefined> {
  if (typed !== undefined && promptFile) throw new UserError('Give either a prompt or --prompt-file.');
  if (!promptFile) return typed;
  const text = await readText(promptFile);
  if (/[\0\ufffd]/.test(text))
    throw new UserError(`${promptFile} is not text in UTF-8 or UTF-16. Save it as one of those.`);
  return text.replace(/\r\n?/g, '\n');
}
