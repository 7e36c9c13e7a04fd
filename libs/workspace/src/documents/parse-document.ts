import { type DocumentText, Refusal } from '@muster/contracts';
import pLimit from 'p-limit';
import { lazyPool } from '../files/lazy-pool.ts';
import { resultOf, workerFile } from '../files/workers.ts';
import type { DocumentRequest } from './plain-document.ts';
import type { WebPageRequest } from './web-page.ts';

const SECONDS = 45;
const HEAP_MB = 1024;
const PROCESSES = 2;

const slots = pLimit(PROCESSES);
/** An upload waits for its count, so that has a process which no long document can take. */
const countingSlot = pLimit(1);

/** A few bytes of a document can take any time and memory, so processes that can be killed do the parsing. */
const runInProcess = lazyPool({
  filename: workerFile(import.meta.url, 'document-worker'),
  runtime: 'child_process',
  serialization: 'advanced',
  execArgv: [`--max-old-space-size=${HEAP_MB}`, '--disallow-code-generation-from-strings'],
  env: {},
  minThreads: 0,
  maxThreads: PROCESSES + 1,
  idleTimeout: 3000,
});

/** The text of a PDF, an office file or HTML. `read` is called when a process is free, so that no bytes wait. */
export function parseDocument(read: () => Promise<Buffer>, request: DocumentRequest): Promise<DocumentText> {
  return slots(async () => {
    const job = { ...request, bytes: await read() };
    const answer = await runInProcess(job, { signal: AbortSignal.timeout(SECONDS * 1000) }).catch((cause) => {
      const problem = `${request.name} is damaged, or takes over ${SECONDS} s or ${HEAP_MB} MB to read. If it is large, split it.`;
      throw cause instanceof Refusal ? cause : new Refusal('invalid_request', problem, { cause });
    });
    return resultOf<DocumentText>(answer);
  });
}

/** The text of what a web server has sent: HTML as markdown, and a PDF or an office file as `parseDocument` reads it. */
export function parseWebPage(bytes: Buffer, request: WebPageRequest, cancel: AbortSignal): Promise<string> {
  return slots(async () => {
    cancel.throwIfAborted();
    const signal = AbortSignal.any([cancel, AbortSignal.timeout(SECONDS * 1000)]);
    const answer = await runInProcess({ ...request, bytes }, { name: 'parseWebPage', signal }).catch((cause) => {
      const problem = `${request.url} is damaged, or takes over ${SECONDS} s or ${HEAP_MB} MB to read.`;
      throw cause instanceof Refusal ? cause : new Refusal('invalid_request', problem, { cause });
    });
    return resultOf<string>(answer);
  });
}

/** Undefined for a PDF that cannot be read, or not before `signal` fires. */
export function countPdfPages(read: () => Promise<Buffer>, signal: AbortSignal): Promise<number | undefined> {
  const count = async (): Promise<number> => {
    signal.throwIfAborted();
    return runInProcess(await read(), { name: 'countPdfPages', signal });
  };
  return countingSlot(count).catch(() => undefined);
}
