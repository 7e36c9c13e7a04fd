import { DOCUMENT_TEXT_CHARS, type DocumentText, Refusal } from '@muster/contracts';
import { decodeIfText, type TextFile } from '../files/encodings.ts';
import { isPdf, isZip } from './formats.ts';

export const SUPPORTED_FORMATS = 'Text, HTML, PDF, .docx, .xlsx and .pptx can be read, so save it as one of those.';

export interface DocumentRequest {
  name: string;
  /** As a person or the model named it. */
  encoding?: string | undefined;
}

export function asDocument(name: string, text: string, source?: TextFile): DocumentText {
  if (text.length > DOCUMENT_TEXT_CHARS)
    throw new Refusal('too_large', `${name} has over ${DOCUMENT_TEXT_CHARS} characters. Split it.`);
  return { text: text.toWellFormed(), encoding: source?.encoding ?? null, encodingGuessed: source?.guessed ?? false };
}

export function decodeDocument(bytes: Buffer, { name, encoding }: DocumentRequest): TextFile {
  const file = decodeIfText(bytes, encoding, name);
  if (file && !file.text.startsWith('{\\rtf')) return file;
  const what = file ? 'in Rich Text Format' : 'a binary file, or a document with a password';
  throw new Refusal('invalid_request', `${name} is ${what}. ${SUPPORTED_FORMATS}`);
}

/** The text of a file that needs only decoding. Null for one that needs `parseDocument`. */
export function plainDocument(bytes: Buffer, request: DocumentRequest): DocumentText | null {
  if (isPdf(bytes) || isZip(bytes) || /\.x?html?$/i.test(request.name)) return null;
  const file = decodeDocument(bytes, request);
  return /^\s*<(!doctype html|html)/i.test(file.text.slice(0, 200)) ? null : asDocument(request.name, file.text, file);
}
