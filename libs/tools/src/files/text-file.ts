import { isUtf8 } from 'node:buffer';
import { Refusal, type Target } from '@muster/contracts';
import type { CopyFiles } from './copy-files.ts';

const MAX_TEXT_BYTES = 16 * 1024 * 1024;
const SNIFF_BYTES = 8192;
const BOM = '\ufeff';

/** `latin1` stands for any other encoding: it gives each byte a character, so what is not edited stays as it was. */
type Encoding = 'utf8' | 'utf16le' | 'utf16be' | 'latin1';

export interface TextFile {
  /** Without the byte order mark. */
  text: string;
  encoding: Encoding;
  bom: boolean;
}

function encodingOf(bytes: Buffer): Encoding | null {
  if (bytes.length >= 2 && bytes.length % 2 === 0) {
    if (bytes.readUInt16LE() === 0xfeff) return 'utf16le';
    if (bytes.readUInt16BE() === 0xfeff) return 'utf16be';
  }
  if (bytes.subarray(0, SNIFF_BYTES).includes(0)) return null;
  return isUtf8(bytes) ? 'utf8' : 'latin1';
}

export async function readTextFile(files: CopyFiles, target: Target): Promise<TextFile> {
  const opened = await files.open(target);
  await using handle = opened.handle;
  if (opened.size > MAX_TEXT_BYTES) {
    const detail = `${target.path} has ${opened.size} bytes, and file tools take ${MAX_TEXT_BYTES} at most. Use grep or bash.`;
    throw new Refusal('too_large', detail);
  }
  const bytes = await handle.readFile();
  const encoding = encodingOf(bytes);
  if (!encoding)
    throw new Refusal('invalid_request', `${target.path} is a binary file of ${bytes.length} bytes, not text.`);
  const text = encoding === 'utf16be' ? bytes.swap16().toString('utf16le') : bytes.toString(encoding);
  const bom = text.startsWith(BOM);
  return { text: bom ? text.slice(1) : text, encoding, bom };
}

export function encodeTextFile({ text, encoding, bom }: TextFile): Buffer {
  const whole = bom ? BOM + text : text;
  return encoding === 'utf16be' ? Buffer.from(whole, 'utf16le').swap16() : Buffer.from(whole, encoding);
}
