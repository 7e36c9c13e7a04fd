import { PassThrough, type Readable } from 'node:stream';
import { z } from 'zod';
import { PROGRAM_LIMITS } from '../rules/limits.ts';
import { type CatalogTool, failedWith, type ProgramInput, ProgramOutput, type ProgramStart } from '../rules/values.ts';
import { type HostRequest, outOfMemory } from './protocol.ts';

// A host's own watchdog counts CPU time. This is for one that no longer answers at all, on a very busy machine too.
const SILENCE_MS = 20 * PROGRAM_LIMITS.cpuMs;
const MAX_LINE_BYTES = 2 * PROGRAM_LIMITS.trafficChars;

const Answer = ProgramOutput.extend({ isLast: z.boolean() });

/** Starts a host in the sandbox, and resolves when that has ended. */
export type Launch = (watch: {
  input: Readable;
  signal: AbortSignal;
  onOutput(bytes: Buffer, stream: 'stdout' | 'stderr'): void;
}) => Promise<unknown>;

/** The runner's end of a host process. Nothing that it says is trusted: a program may have taken it over. */
export class HostProcess {
  isOver = false;
  private readonly input = new PassThrough();
  private readonly stopping = new AbortController();
  private catalogId: string | undefined;
  private line: Buffer[] = [];
  private lineBytes = 0;
  private said = '';
  private settle: ((output: ProgramOutput) => void) | undefined;

  constructor(launch: Launch) {
    const onOutput = (bytes: Buffer, stream: string): void => {
      if (stream === 'stdout') this.receive(bytes);
      else this.said = (this.said + bytes.toString()).slice(0, 2000);
    };
    launch({ input: this.input, signal: this.stopping.signal, onOutput }).then(
      () =>
        this.stop(
          /memory|alloc|heap|invalid size/i.test(this.said) || !this.said
            ? outOfMemory(PROGRAM_LIMITS)
            : `Error: the program's process ended: ${this.said}`,
        ),
      (error) => this.stop(`Error: ${error instanceof Error ? error.message : error}`),
    );
  }

  start(start: ProgramStart, catalog: { id: string; tools: CatalogTool[] }): void {
    if (this.catalogId !== catalog.id) this.send({ kind: 'catalog', tools: catalog.tools });
    this.catalogId = catalog.id;
    this.send({ kind: 'start', start });
  }

  /** Never rejects: whatever goes wrong is the program's end. */
  async step(input: ProgramInput, remainingMs: number | undefined): Promise<ProgramOutput> {
    if (this.isOver) return failedWith(this.said);
    const { promise, resolve } = Promise.withResolvers<ProgramOutput>();
    const timer = setTimeout(() => this.stop("Error: the program's process stopped answering."), SILENCE_MS);
    this.settle = resolve;
    this.send({ kind: 'step', input, remainingMs });
    return promise.finally(() => clearTimeout(timer));
  }

  /** Frees the isolate, and keeps the process for another program. */
  end(): void {
    this.send({ kind: 'end' });
  }

  stop(why = 'Error: the program was stopped.'): void {
    if (this.isOver) return;
    this.isOver = true;
    this.said = why;
    this.stopping.abort();
    this.settle?.(failedWith(why));
  }

  private send(request: HostRequest): void {
    if (!this.isOver) this.input.write(`${JSON.stringify(request)}\n`);
  }

  private receive(bytes: Buffer): void {
    this.lineBytes += bytes.length;
    if (this.lineBytes > MAX_LINE_BYTES)
      return this.stop("RangeError: the program's calls have arguments that are too large.");
    this.line.push(bytes);
    if (bytes.at(-1) !== 0x0a) return;
    const text = Buffer.concat(this.line.splice(0)).toString();
    this.lineBytes = 0;
    try {
      const { isLast, ...output } = Answer.parse(JSON.parse(text));
      this.settle?.(output);
      if (isLast) this.stop();
    } catch {
      this.stop(
        'Error: the program gave an answer that cannot be read. It may have changed JSON or a built-in prototype.',
      );
    }
  }
}
