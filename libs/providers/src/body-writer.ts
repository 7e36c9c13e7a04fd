import { weakMemoize } from '@muster/contracts';
import { Base64, type Fields, isFields, wellFormedJson } from '@muster/dialects';

const GROWTH = 1.5;
const SPARE_BYTES = 8 * 1024;

/** Every session sends the same tools. */
const toolsJson = weakMemoize<object, string>(wellFormedJson);

/** A value of a request, with the punctuation that comes before it. */
interface Piece {
  before: string;
  value: unknown;
  json?: string;
}

/** Whether two values have the same JSON, down to the order of fields. Their long texts are the same string, which is seen at once. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (a instanceof Base64) return a.equals(b);
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, at) => isSame(item, b[at]));
  if (!isFields(a) || !isFields(b)) return false;
  const names = Object.keys(a);
  const others = Object.keys(b);
  return names.length === others.length && names.every((name, at) => name === others[at] && isSame(a[name], b[name]));
}

const holdsFile = (value: unknown): boolean =>
  value instanceof Base64 || (typeof value === 'object' && value !== null && Object.values(value).some(holdsFile));

/** A value's JSON, with the files in it left as they are. */
function partsOf(value: unknown): (string | Base64)[] {
  if (value instanceof Base64) return [value];
  if (!holdsFile(value)) return [wellFormedJson(value ?? null)];
  if (Array.isArray(value)) return [...value.flatMap((item, at) => [at ? ',' : '[', ...partsOf(item)]), ']'];
  const fields = Object.entries(value as Fields).filter(([, field]) => field !== undefined);
  return [
    ...fields.flatMap(([name, field], at) => [`${at ? ',' : '{'}${JSON.stringify(name)}:`, ...partsOf(field)]),
    '}',
  ];
}

const sizeOf = (part: string | Base64): number =>
  typeof part === 'string' ? Buffer.byteLength(part) : part.byteLength;

/** Each item of a list, but for that of tools, is a piece of its own. The last piece has only punctuation. */
function piecesOf(body: Fields): Piece[] {
  const pieces: Piece[] = [];
  let open = '{';
  for (const [name, value] of Object.entries(body)) {
    if (value === undefined) continue;
    const label = `${open}${pieces.length ? ',' : ''}${JSON.stringify(name)}:`;
    const json = name === 'tools' && Array.isArray(value) ? toolsJson(value) : undefined;
    const items: unknown[] = Array.isArray(value) && !json ? value : [];
    for (const [at, item] of items.entries()) pieces.push({ before: at ? ',' : `${label}[`, value: item ?? null });
    if (!items.length) pieces.push({ before: label, value, json });
    open = items.length ? ']' : '';
  }
  pieces.push({ before: `${open}}`, value: undefined });
  return pieces;
}

/** Writes one session's requests as JSON. Each begins with the one before it, so only what follows that is encoded. */
export class BodyWriter {
  private bytes = Buffer.alloc(0);
  private readonly written: (Piece & { end: number })[] = [];

  /** The result holds until the next write. */
  write(body: Fields): Buffer {
    const pieces = piecesOf(body);
    const firstNew = this.written.findIndex(
      ({ before, value }, at) => before !== pieces[at]?.before || !isSame(value, pieces[at].value),
    );
    if (firstNew >= 0) this.written.length = firstNew;
    for (const piece of pieces.slice(this.written.length)) this.add(piece);
    return this.bytes.subarray(0, this.end);
  }

  private get end(): number {
    return this.written.at(-1)?.end ?? 0;
  }

  private add({ before, value, json }: Piece): void {
    const parts = value === undefined ? [before] : [before, ...(json ? [json] : partsOf(value))];
    const start = this.end;
    const size = parts.reduce((total, part) => total + sizeOf(part), 0);
    if (start + size > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(Math.ceil((start + size) * GROWTH) + SPARE_BYTES);
      this.bytes.copy(larger, 0, 0, start);
      this.bytes = larger;
    }
    let end = start;
    for (const part of parts)
      end += typeof part === 'string' ? this.bytes.write(part, end) : part.writeTo(this.bytes, end);
    this.written.push({ before, value, end });
  }
}
