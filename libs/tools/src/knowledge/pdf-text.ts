import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { z } from 'zod';

const SECONDS = 45;

const READER = `
  const { extractText, getDocumentProxy } = await import(process.argv[1]);
  const bytes = new Uint8Array(Buffer.concat(await Array.fromAsync(process.stdin)));
  console.log = console.warn = () => {};
  const read = await getDocumentProxy(bytes, { cMapUrl: process.argv[2], cMapPacked: true }).then(extractText).then(({ text }) => ({ pages: text }), ({ name }) => ({ error: name }));
  process.stdout.write(JSON.stringify(read), () => process.exit());`;

const Read = z.object({ pages: z.array(z.string()).optional(), error: z.string().optional() });

/** Each page's text. A few bytes of PDF can take any time and memory, so a process of its own reads it. */
export async function pagesOfPdf(bytes: Buffer): Promise<{ pages: string[] } | { problem: string }> {
  const { resolve } = createRequire(import.meta.url);
  const library = pathToFileURL(resolve('unpdf')).href;
  // East Asian PDFs name their encodings, and only that package has the tables.
  const encodings = join(resolve('pdfjs-dist/package.json'), '../cmaps/');
  const args = [
    '--max-old-space-size=512',
    '--disallow-code-generation-from-strings',
    '--input-type=module',
    '-e',
    READER,
    library,
    encodings,
  ];
  const options = { env: {}, timeout: SECONDS * 1000, killSignal: 'SIGKILL', maxBuffer: 32 * 1024 * 1024 } as const;
  const reading = promisify(execFile)(process.execPath, args, options);
  reading.child.stdin?.on('error', () => {}).end(bytes);
  const read = await reading.then(({ stdout }) => Read.parse(JSON.parse(stdout))).catch(() => undefined);
  if (read?.pages) return { pages: read.pages };
  if (!read) return { problem: `is a PDF that could not be read within ${SECONDS} s and 512 MB. Split it.` };
  return { problem: read.error === 'PasswordException' ? 'is a PDF that needs a password.' : 'is a damaged PDF.' };
}
