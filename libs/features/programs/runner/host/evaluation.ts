import type IsolatedVm from 'isolated-vm';
import type { ProgramLimits } from '../../rules/limits.ts';
import { OUTPUT_CUT } from '../../rules/limits.ts';
import type { ProgramInput, ProgramOutput, ProgramStart } from '../../rules/values.ts';
import type { Coroutine } from '../isolate/main.ts';
import { type Bridge, outOfMemory } from '../protocol.ts';
import type { Catalog } from './catalog.ts';
import { compile, LINES_BEFORE } from './compile.ts';

const BEGIN = `const { begin } = globalThis; delete globalThis.begin;
  return begin($0, { print: $1, search: $2, describe: $3, names: $4 }, $5);`;

type Steps = { [Name in keyof Coroutine]: IsolatedVm.Reference<Coroutine[Name]> };

/** One program in one isolate, which is never used for another. */
export class Evaluation {
  private readonly isolate: IsolatedVm.Isolate;
  private readonly context: IsolatedVm.Context;
  private steps: Steps | { error: string } = { error: 'Error: the program was not started.' };
  private printed: string[] = [];
  private printedBytes = 0;

  constructor(
    private readonly ivm: typeof IsolatedVm,
    prelude: string,
    readonly limits: ProgramLimits,
  ) {
    this.isolate = new ivm.Isolate({ memoryLimit: limits.memoryBytes / 2 ** 20 });
    this.context = this.isolate.createContextSync();
    this.context.evalSync(prelude, { filename: 'runtime' });
  }

  async start(start: ProgramStart, catalog: Catalog): Promise<void> {
    const { context, limits, ivm } = this;
    const compiled = compile(start.source);
    if ('error' in compiled) {
      this.steps = compiled;
      return;
    }
    const bridge: Bridge = {
      print: (text) => this.print(String(text)),
      search: (query, limit, offset) => JSON.stringify(catalog.search(String(query), limit, offset, limits)),
      describe: (name) => JSON.stringify(catalog.describe(String(name), limits)),
      names: () => JSON.stringify(catalog.callable),
    };
    try {
      // Not synchronous, since a source can close the function early and run code of its own right here.
      const program = await context.eval(compiled.code, {
        filename: 'program.ts',
        lineOffset: -LINES_BEFORE,
        reference: true,
      });
      const callbacks = [bridge.print, bridge.search, bridge.describe, bridge.names].map(
        (one) => new ivm.Callback(one),
      );
      const coroutine: IsolatedVm.Reference<Coroutine> = await context.evalClosure(
        BEGIN,
        [program.derefInto(), ...callbacks, JSON.stringify({ start: { ...start, source: '' }, limits })],
        { result: { reference: true } },
      );
      this.steps = {
        resume: coroutine.getSync('resume', { reference: true }),
        collect: coroutine.getSync('collect', { reference: true }),
      };
    } catch (error) {
      this.steps = { error: this.describe(error) };
    }
  }

  /** Runs the program until it waits or ends. */
  async step(input: ProgramInput): Promise<ProgramOutput> {
    const { steps } = this;
    if ('error' in steps) return this.failure(steps.error);
    try {
      // A rejection that nobody has handled yet comes out here. The program may still get to it, so it goes on.
      await steps.resume.apply(undefined, [JSON.stringify(input)]).catch((error) => {
        if (!this.isolate.isDisposed)
          this.print(`[Something failed while nothing awaited it. ${this.describe(error)}]`);
      });
      return { ...JSON.parse(String(await steps.collect.apply())), printed: this.takePrinted() };
    } catch (error) {
      return this.failure(this.describe(error));
    }
  }

  failure(error: string): ProgramOutput {
    return { calls: [], printed: this.takePrinted(), end: { error } };
  }

  dispose(): void {
    if (!this.isolate.isDisposed) this.isolate.dispose();
  }

  private describe(error: unknown): string {
    if (this.isolate.isDisposed) return outOfMemory(this.limits);
    return String(error)
      .slice(0, 2000)
      .replace(/ \[(program\.ts:\d+:\d+)\]$/, '\n    at $1');
  }

  private print(text: string): void {
    const room = this.limits.printedBytes - this.printedBytes;
    if (room < 0) return;
    const line = Buffer.from(`${text}\n`);
    this.printedBytes += line.length;
    const isCut = line.length > room;
    this.printed.push(
      isCut ? `${line.toString('utf8', 0, room).replace(/\ufffd$/, '')}\n${OUTPUT_CUT}\n` : line.toString(),
    );
  }

  private takePrinted(): string {
    return this.printed.splice(0).join('');
  }
}
