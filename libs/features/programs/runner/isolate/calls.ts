import type { ProgramInput, ProgramOutput } from '../../rules/values.ts';

export class ToolCallError extends Error {
  override name = 'ToolCallError';
  /** Only if the tool ran to its end. */
  declare result?: unknown;

  constructor(
    readonly toolName: string,
    message = '',
  ) {
    super(message);
  }
}

interface Pending extends Omit<PromiseWithResolvers<unknown>, 'promise'> {
  /** Made with the call, since only then does the stack lead to the program's line. */
  error: ToolCallError;
}

/** A program's tool calls, from when it makes them until their results come. */
export class Calls {
  private readonly pending = new Map<number, Pending>();
  /** The calls whose promises the program has not touched. */
  private readonly ignored = new Set<ToolCallError>();
  private fresh: ProgramOutput['calls'] = [];
  private count = 0;

  constructor(private readonly maxCalls: number) {}

  get isWaiting(): boolean {
    return this.pending.size > 0;
  }

  make(name: string, args: unknown = {}): Promise<unknown> {
    if (typeof args !== 'object' || !args || Array.isArray(args))
      throw new TypeError(`tools.${name} takes one object of arguments.`);
    if (this.count === this.maxCalls) throw new RangeError(`A program may make ${this.maxCalls} tool calls at most.`);
    const copy = JSON.parse(JSON.stringify(args));
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    this.fresh.push({ name, arguments: copy });
    const error = new ToolCallError(name);
    this.pending.set(++this.count, { resolve, reject, error });
    // It may be awaited later, or never. Every way of doing so asks for its constructor.
    promise.catch(() => {});
    this.ignored.add(error);
    const get = (): unknown => {
      this.ignored.delete(error);
      return Promise;
    };
    return Object.defineProperty(promise, 'constructor', { get });
  }

  get unawaitedFailures(): ToolCallError[] {
    return [...this.ignored].filter(({ message }) => message);
  }

  deliver(results: ProgramInput['results']): void {
    for (const { ordinal, failure, result } of results) {
      const call = this.pending.get(ordinal);
      this.pending.delete(ordinal);
      if (failure === undefined) call?.resolve(result);
      else call?.reject(Object.assign(call.error, { message: failure }, result ? { result } : {}));
    }
  }

  takeFresh(): ProgramOutput['calls'] {
    const { fresh } = this;
    this.fresh = [];
    return fresh;
  }
}
