import { randomInt } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';
import type { LoadedMedia } from '@muster/core';

/** A file, with a question about it whose answer is new each time and is written nowhere else in the request. */
export interface Sample {
  media: LoadedMedia;
  question: string;
  expected: string;
  /** What an answer says, in the form of `expected`. */
  read(answer: string): string;
}

export const newCode = (): string => String(randomInt(100_000, 1_000_000));

const COLOURS = [
  { name: 'red', rgb: [255, 0, 0] },
  { name: 'green', rgb: [0, 170, 0] },
  { name: 'blue', rgb: [0, 0, 255] },
  { name: 'yellow', rgb: [255, 255, 0] },
  { name: 'black', rgb: [0, 0, 0] },
];
const COLOUR_NAMES = new RegExp(COLOURS.map(({ name }) => name).join('|'), 'g');
const STRIPE_PIXELS = 64;
const SIDE_PIXELS = STRIPE_PIXELS * COLOURS.length;

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function pngChunk(type: string, data: Buffer): Buffer {
  const named = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), named, uint32(crc32(named))]);
}

/** Stripes, since text would need a font on the host. A guess is right once in 120 times. */
export function imageSample(): Sample {
  const left = [...COLOURS];
  const stripes = COLOURS.flatMap(() => left.splice(randomInt(left.length), 1));
  const row = Buffer.concat([
    Buffer.of(0),
    ...stripes.map(({ rgb }) => Buffer.alloc(3 * STRIPE_PIXELS, Buffer.from(rgb))),
  ]);
  const eightBitRgb = Buffer.of(8, 2, 0, 0, 0);
  const png = Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    pngChunk('IHDR', Buffer.concat([uint32(SIDE_PIXELS), uint32(SIDE_PIXELS), eightBitRgb])),
    pngChunk('IDAT', deflateSync(Buffer.alloc(row.length * SIDE_PIXELS, row))),
    pngChunk('IEND', Buffer.alloc(0)),
  ]);
  return {
    media: { kind: 'image', mediaType: 'image/png', name: 'stripes.png', bytes: png },
    question:
      'Name the colours of the five stripes in the attached image, from left to right, in five plain English words. Use no tool.',
    expected: stripes.map(({ name }) => name).join(', '),
    read: (answer) => (answer.toLowerCase().match(COLOUR_NAMES) ?? []).slice(-COLOURS.length).join(', '),
  };
}

export function pdfSample(): Sample {
  const code = newCode();
  const page = `BT /F1 24 Tf 20 40 Td (The code is ${code}.) Tj ET`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 100] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${page.length} >>\nstream\n${page}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ];
  const size = objects.length + 1;
  let body = '%PDF-1.4\n';
  let table = `xref\n0 ${size}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const pdf = `${body}${table}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
  return {
    media: { kind: 'pdf', mediaType: 'application/pdf', name: 'code.pdf', bytes: Buffer.from(pdf, 'latin1') },
    question: 'What is the code in the attached PDF? Answer with its digits. Use no tool.',
    expected: code,
    read: (answer) => /\d{6,}/.exec(answer)?.[0] ?? '',
  };
}
