import { isAscii, isUtf8 } from 'node:buffer';
import { Refusal } from '@muster/contracts';
import chardet, { type Match } from 'chardet';
import sniffHtmlEncoding from 'html-encoding-sniffer';
import iconv from 'iconv-lite';
import { isBinaryFileSync } from 'isbinaryfile';

// The one place where bytes become text: chardet guesses, and iconv-lite converts.

/** As far as git looks for a NUL. */
const BINARY_BYTES = 8000;
/** As far as isbinaryfile looks. */
const SNIFFED_BYTES = 512;
/** As far as a browser looks for a declaration. */
const HEAD_BYTES = 1024;
/** chardet takes a third of a second for each megabyte. */
const SAMPLE_BYTES = 32 * 1024;

export const BOM = '\ufeff';
const MARKS = {
  'utf-32le': 'fffe0000',
  'utf-32be': '0000feff',
  'utf-16le': 'fffe',
  'utf-16be': 'feff',
  'utf-8': 'efbbbf',
};
/** Of XML, of CSS, and the comment that Python, Ruby and Emacs take on the first two lines. */
const DECLARATION =
  /^(?:<\?xml\s[^>]*?\bencoding\s*=\s*["']|@charset "|(?:#.*\r?\n)?#.*?\b(?:en|file|fileen)?coding[:=][ \t]*)([\w-]+)/;

export interface TextEncoding {
  encoding: string;
  /** The file does not say its encoding, and nobody named it. */
  guessed: boolean;
  bom: boolean;
}

export interface TextFile extends TextEncoding {
  /** Without the byte order mark. A byte that is not valid in the encoding is U+FFFD. */
  text: string;
}

export const decode = (bytes: Buffer, encoding: string): string => iconv.decode(bytes, encoding, { stripBOM: false });
export const encode = (text: string, encoding: string): Buffer => iconv.encode(text, encoding, { addBOM: false });

/** iconv-lite also has base64 and the like, and forms of UTF-16 and UTF-32 that leave the byte order open. */
const isCharset = (name: string): boolean =>
  iconv.encodingExists(name) && !/^(base64|hex|utf(7.*|16|32)|ucs4|unicode11utf7)$/i.test(name.replace(/[\W_]/g, ''));

const isWide = (encoding: string): boolean => encode('a', encoding).length > 1;

export function checkEncoding(name: string): void {
  if (isCharset(name)) return;
  throw new Refusal(
    'invalid_request',
    `There is no encoding ${name}. Name one such as utf-8, utf-16le, windows-1250, gbk or shift_jis.`,
  );
}

const markOf = (bytes: Buffer): string | undefined =>
  Object.entries(MARKS).find(([, mark]) => bytes.toString('hex', 0, 4).startsWith(mark))?.[0];

/** The charset that a file names at its start. Since that was read as ASCII, one such as UTF-16 cannot be true. */
export function declaredEncoding(bytes: Buffer): string | undefined {
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  const name =
    DECLARATION.exec(head)?.[1] ?? (/^\s*</.test(head) ? sniffHtmlEncoding(bytes, { defaultEncoding: '' }) : '');
  // To learn that a name is unknown, iconv-lite loads all its encodings and throws an error.
  return name && isCharset(name) && !isWide(name) ? name.toLowerCase() : undefined;
}

/** Where the bytes first say something of their encoding. */
function sampleOf(bytes: Buffer): Buffer {
  let start = 0;
  while (start + SAMPLE_BYTES < bytes.length && isAscii(bytes.subarray(start, start + HEAD_BYTES))) start += HEAD_BYTES;
  return bytes.subarray(start, start + SAMPLE_BYTES);
}

/** Checks a named or declared encoding. In a wrong one, most of the characters that are not ASCII are invalid. */
function fits(sample: Buffer, encoding: string): boolean {
  const text = decode(sample, encoding).replace(/\p{ASCII}+/gu, '');
  return text.replaceAll('\ufffd', '').length * 2 >= text.length;
}

/** The likeliest of the encodings that iconv-lite has. chardet lists ASCII for any bytes, so there always is one. */
const guess = (sample: Buffer): string =>
  (chardet.analyse(sample).find(({ name }) => isCharset(name)) as Match).name.toLowerCase();

const hasNul = (bytes: Buffer): boolean => bytes.subarray(0, BINARY_BYTES).includes(0);

/** Whether the bytes hold text, by their start. It costs less than finding out which. */
export function isText(bytes: Buffer): boolean {
  if (markOf(bytes)) return true;
  // UTF-16 has NUL bytes too.
  if (hasNul(bytes)) return bytes.indexOf(0) < SNIFFED_BYTES && !isBinaryFileSync(bytes);
  return bytes.toString('latin1', 0, 5) !== '%PDF-' || isUtf8(bytes);
}

/** Undefined for a binary file. A mark and valid UTF-8 go before a name, so that one name serves a mixed folder. */
export function encodingOf(bytes: Buffer, named?: string, path = 'The file'): TextEncoding | undefined {
  const certain = (encoding: string): TextEncoding => ({ encoding, guessed: false, bom: false });
  const guessed = (sample: Buffer): TextEncoding => ({ encoding: guess(sample), guessed: true, bom: false });
  const marked = markOf(bytes);
  if (marked) return { encoding: marked, guessed: false, bom: true };
  if (named) checkEncoding(named);
  if (!(named && isWide(named)) && !isText(bytes)) return undefined;
  const isPlain = isAscii(bytes);
  if (!isPlain && !hasNul(bytes) && isUtf8(bytes)) return certain('utf-8');
  if (named) {
    if (fits(sampleOf(bytes), named)) return certain(named.toLowerCase());
    throw new Refusal('invalid_request', `${path} is not valid ${named}.`);
  }
  if (hasNul(bytes)) return guessed(bytes.subarray(0, HEAD_BYTES));
  const declared = declaredEncoding(bytes);
  if (declared && fits(sampleOf(bytes), declared)) return certain(declared);
  return isPlain ? certain('utf-8') : guessed(sampleOf(bytes));
}

/** Undefined for a binary file. */
export function decodeIfText(bytes: Buffer, named?: string, path?: string): TextFile | undefined {
  const found = encodingOf(bytes, named, path);
  return found && { ...found, text: decode(bytes, found.encoding).slice(found.bom ? 1 : 0) };
}

export const binaryFile = (path: string, bytes: Buffer): Refusal =>
  new Refusal('invalid_request', `${path} is a binary file of ${bytes.length} bytes, not text.`);

export function decodeTextFile(path: string, bytes: Buffer, named?: string): TextFile {
  const file = decodeIfText(bytes, named, path);
  if (!file) throw binaryFile(path, bytes);
  return file;
}
