import { inflateSync } from 'node:zlib';

const INFLATED_BYTES = 16 * 1024 * 1024;
const STREAMS = 2000;
const END_BYTES = 65_536;
/** For a file whose pages cannot be counted. */
const BYTES_A_PAGE = 50_000;

const pagesIn = (text: string): number => text.match(/\/Type\s{0,8}\/Page\b/g)?.length ?? 0;

/** Since PDF 1.5, a page may be declared inside a compressed stream of objects. */
function packedPages(bytes: Buffer, text: string): number {
  let [pages, room] = [0, INFLATED_BYTES];
  for (const { index } of text.matchAll(/\/ObjStm\b/g).take(STREAMS)) {
    const opening = /stream\r?\n/.exec(text.slice(index, index + 500));
    if (!opening) continue;
    try {
      const objects = inflateSync(bytes.subarray(index + opening.index + opening[0].length), { maxOutputLength: room });
      pages += pagesIn(objects.toString('latin1'));
      room -= objects.length;
    } catch {
      break;
    }
  }
  return pages;
}

/** Enough to estimate its tokens, and to keep back what a provider would refuse. Its content is never parsed. */
export function pdfFacts(bytes: Buffer): { pages: number } | { problem: string } {
  const text = bytes.toString('latin1');
  if (!text.slice(-END_BYTES).includes('%%EOF')) return { problem: 'it is a PDF whose end is missing.' };
  if (/\/Encrypt\s{0,8}(\d{1,10}\s\d{1,5}\sR|<<)/.test(text)) return { problem: 'it is an encrypted PDF.' };
  return { pages: pagesIn(text) + packedPages(bytes, text) || Math.ceil(bytes.length / BYTES_A_PAGE) };
}
