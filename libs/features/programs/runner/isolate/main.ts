// Runs inside each isolate, before the program. It has the language and nothing else: no Node, and no import but its own files.
import type { ProgramLimits } from '../../rules/limits.ts';
import type { ProgramInput, ProgramOutput, ProgramStart } from '../../rules/values.ts';
import type { Bridge } from '../protocol.ts';
import { Calls, ToolCallError } from './calls.ts';
import { makeDeterministic } from './determinism.ts';
import { describeError, show } from './printing.ts';
import { Store } from './store.ts';

const STUCK =
  'Error: the program awaits something that nothing can settle. There are no timers, and it has no tool call under way.';

const { parse, stringify } = JSON;

export interface Coroutine {
  /** Takes a ProgramInput as JSON. The first also starts the program. */
  resume(input: string): void;
  /** Once nothing more can run: a ProgramOutput, less what was printed, as JSON. */
  collect(): string;
}

function answerOf(json: string): unknown {
  const { value, error } = parse(json);
  if (error) throw new RangeError(error);
  return value;
}

function toolsOver(calls: Calls, bridge: Bridge): object {
  const names = (): string[] => parse(bridge.names());
  const toolNamed = (name: string | symbol): unknown =>
    typeof name === 'symbol' || name === 'then' || name === 'toJSON'
      ? undefined
      : (args: unknown) => calls.make(name, args);
  return new Proxy(Object.create(null), {
    get: (_, name) => toolNamed(name),
    has: (_, name) => typeof name === 'string' && names().includes(name),
    ownKeys: names,
    getOwnPropertyDescriptor: (_, name) =>
      typeof name === 'string' && !parse(bridge.describe(name)).unknown
        ? { value: toolNamed(name), enumerable: true, configurable: true }
        : undefined,
  });
}

function begin(program: () => Promise<unknown>, bridge: Bridge, json: string): Coroutine {
  const { start, limits }: { start: ProgramStart; limits: ProgramLimits } = parse(json);
  const calls = new Calls(limits.calls);
  const store = new Store(start.store, limits);
  let now: number | undefined;
  let end: ProgramOutput['end'];
  makeDeterministic(start.seed, () => now ?? 0);

  const text = (...values: unknown[]): void => {
    if (!end)
      bridge.print(
        values
          .map((value) => show(value, start.compact))
          .join(' ')
          .slice(0, limits.printedBytes + 1),
      );
  };
  Object.assign(globalThis, {
    text,
    ToolCallError,
    tools: toolsOver(calls, bridge),
    console: { log: text, info: text, warn: text, error: text, debug: text, table: text, dir: text },
    searchTools(query: unknown = '', { limit = limits.searchPage, offset = 0 } = {}) {
      if (typeof query !== 'string') throw new TypeError('searchTools takes a text, and then {limit, offset}.');
      return answerOf(bridge.search(query, Number(limit), Number(offset)));
    },
    describeTool: (name: unknown) => answerOf(bridge.describe(String(name))),
    store: (key: unknown, value: unknown) => store.set(key, value),
    load: (key: unknown) => store.get(key),
    remove: (key: unknown) => store.remove(key),
  });

  async function run(): Promise<void> {
    try {
      const value = await program();
      if (value !== undefined) text(value);
      for (const { toolName, message } of calls.unawaitedFailures)
        text(`[A call of ${toolName} failed, and was never awaited. ${message.slice(0, 300)}]`);
      end = { stored: store.changes() };
    } catch (error) {
      end = { error: 'Error: the program threw something that cannot be shown.' };
      end = { error: describeError(error) };
    }
  }

  return {
    resume(inputJson) {
      const input: ProgramInput = parse(inputJson);
      const isFirst = now === undefined;
      now = input.now;
      // It rejects only if the program's error cannot be described, and it has recorded an end by then.
      if (isFirst) run().catch(() => {});
      else calls.deliver(input.results);
    },
    collect: () =>
      stringify({ calls: calls.takeFresh(), end: end ?? (calls.isWaiting ? undefined : { error: STUCK }) }),
  };
}

Object.assign(globalThis, { begin });
