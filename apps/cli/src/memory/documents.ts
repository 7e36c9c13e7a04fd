import fs from 'node:fs';
import { basename, join } from 'node:path';
import { KNOWLEDGE_LIMITS, messageOf, routes } from '@muster/api';
import { ApiError, type Client } from '@muster/client';
import { guessWarning, plain, readFile, styled, warn } from '../terminal.ts';
import { UserError } from '../user-error.ts';

const IN_FOLDERS = /\.(md|markdown|mdx|txt|rst|adoc|org|html?|pdf|docx|xlsx|pptx)$/i;
/** Hidden files, installed packages, and the lock files of Office. */
const EXCLUDED = /^(\.|~\$|node_modules$)/;

/** A file is named as it is, and one in a folder by its path in there. */
function* filesAt(path: string, name?: string): Generator<{ path: string; name: string }> {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UserError(`There is no file or folder ${path}.`);
  if (!stats.isDirectory()) return yield { path, name: name ?? basename(path) };
  for (const entry of fs.readdirSync(path, { withFileTypes: true }))
    if (!EXCLUDED.test(entry.name) && (entry.isDirectory() || (entry.isFile() && IN_FOLDERS.test(entry.name))))
      yield* filesAt(join(path, entry.name), name ? `${name}/${entry.name}` : entry.name);
}

export function documentsAt(paths: readonly string[]): { path: string; name: string }[] {
  const files = paths.flatMap((path) => [...filesAt(path)]);
  if (!files.length)
    throw new UserError('Found no Markdown, text, HTML, PDF or office file. Name other files one by one.');
  for (const [name, [one, other]] of Map.groupBy(files, ({ name }) => name))
    if (other)
      throw new UserError(`${one?.path} and ${other.path} would both be named ${name}. Add a folder that holds both.`);
  return files;
}

/** One that is refused does not stop the others. */
export async function upload(
  client: Client,
  collectionId: string,
  files: ReturnType<typeof documentsAt>,
  named: string | undefined,
): Promise<void> {
  for (const { path, name } of files) {
    try {
      if (fs.statSync(path).size > KNOWLEDGE_LIMITS.fileBytes)
        throw new UserError(`${name} is larger than ${KNOWLEDGE_LIMITS.fileBytes / 2 ** 20} MiB.`);
      const input = { params: { collectionId }, query: { name, encoding: named }, body: readFile(path) };
      const { passages, encoding, encodingGuessed, replaced } = await client.call(routes.uploadDocument, input);
      console.log(
        plain(`${replaced ? 'Replaced' : 'Added'} ${name}, as ${passages} passage${passages === 1 ? '' : 's'}.`),
      );
      if (encodingGuessed) warn([guessWarning(name, encoding, 'add it again with --encoding')]);
    } catch (error) {
      if (!(error instanceof UserError || (error instanceof ApiError && [400, 413].includes(error.problem.status))))
        throw error;
      console.error(styled('red', plain(`Not added: ${messageOf(error)}`)));
      process.exitCode = 1;
    }
  }
}
