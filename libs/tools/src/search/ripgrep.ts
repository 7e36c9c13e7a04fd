import type { Readable } from 'node:stream';
import { Refusal } from '@muster/contracts';
import type { Exit } from '@muster/sandbox';
import type { Shell } from '../shell.ts';
import type { Scope } from './scope.ts';

const NO_MATCH = 1;
const TIMEOUT_MS = 60_000;
const ERROR_CHARS = 10_000;

/** What FoundLines reads. */
export const LINE_FORMAT = ['--line-number', '--column', '--with-filename', '--no-heading', '--no-context-separator'];

interface Reader {
  add(bytes: Buffer): void;
  /** Fires when no more is wanted, which ends the search as if it were through. */
  readonly enough?: AbortSignal | undefined;
}

/** It opens files by their paths, so it runs in the sandbox, where a swapped link leads nowhere. */
export async function ripgrep(shell: Shell, args: readonly string[], reader: Reader, input?: Readable): Promise<Exit> {
  let problem = '';
  const exit = await shell.run(
    { program: 'rg', args: ['--no-config', '--no-messages', '--null', '--crlf', ...args], readOnly: true },
    {
      timeoutMs: TIMEOUT_MS,
      input,
      signal: reader.enough,
      onOutput(bytes, stream) {
        if (stream === 'stdout') reader.add(bytes);
        else if (problem.length < ERROR_CHARS) problem += bytes;
      },
    },
  );
  if (reader.enough?.aborted) return { kind: 'exited', code: 0, leftRunning: [] };
  if (exit.kind === 'exited' && exit.code > NO_MATCH && problem)
    throw new Refusal('invalid_request', problem.trimEnd());
  return exit;
}

/** Gives each file of the scope that has a match, and how many of its lines do, up to `most`. */
export async function countMatches(
  shell: Shell,
  scope: Scope,
  options: readonly string[],
  most: number,
  visit: (path: string, lines: number) => void,
  enough?: AbortSignal,
): Promise<Exit> {
  const decoder = new TextDecoder();
  let rest = '';
  function add(bytes: Buffer): void {
    const records = (rest + decoder.decode(bytes, { stream: true })).split(/\0(\d+)\r?\n/);
    rest = records.pop() ?? '';
    for (let at = 0; at < records.length; at += 2) {
      const path = records[at]?.slice(scope.root.length + 1) ?? '';
      if (scope.has(path)) visit(path, Number(records[at + 1]));
    }
  }
  return ripgrep(shell, ['--count', '--with-filename', `--max-count=${most}`, ...options, ...scope.args], {
    add,
    enough,
  });
}
