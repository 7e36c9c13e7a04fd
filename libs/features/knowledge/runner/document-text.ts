import type { DocumentText, Located } from '@muster/contracts';
import type { ToolContext } from '@muster/tools';
import { resolveReadableOrSaved, runOnFile } from '@muster/tools';
import { type CopyFiles, type DocumentRequest, parseDocument } from '@muster/workspace';
import { KNOWLEDGE_LIMITS } from '../contract/values.ts';

/** The text of a file, by its content. Anything else is refused with the reason. */
export async function documentText(files: CopyFiles, target: Located, request: DocumentRequest): Promise<DocumentText> {
  const { fileBytes } = KNOWLEDGE_LIMITS;
  const plain = await runOnFile(files, target, fileBytes, 'plainDocument', request);
  return plain ?? parseDocument(() => files.read(target, fileBytes), request);
}

export async function readDocument(context: ToolContext, path: string, encoding?: string): Promise<DocumentText> {
  const { files, target } = await resolveReadableOrSaved(context, path);
  return documentText(files, target, { name: path, encoding });
}
