import { Readable } from 'node:stream';
import type { Command, Exit, Stream, Watch } from '@muster/sandbox';

const CAPTURE_BYTES = 16 * 1024 * 1024;
const CAPTURE_MS = 60_000;

/** A host that a command asked the proxy for, and why it was refused if it was. */
export interface Visit {
  host: string;
  problem: string | undefined;
  /** If it was refused because it is not listed: what the workspace's list would need. */
  entry?: string | undefined;
}

/** With `onVisit`, a command has the proxy even where no host is listed, so that a refusal can name the host. */
export type ShellWatch = Watch & { onVisit?(visit: Visit): void };

/** With `inEnvironment`, it has the workspace's toolchains and variables. Muster's own commands go without. */
export type ShellCommand = Command & {
  inEnvironment?: true;
  /** It is confined as a command that only reads, but sees the package cache and no session's files. */
  isConfinedServer?: true;
};

/** The sandbox of one session's working copy. */
export interface Shell {
  /** The workspace's path as commands see it. */
  root: string;
  /** The same for the session's saved files. */
  savedRoot: string;
  /** In a subfolder of a repository: its path from the top, with a slash at its end. */
  gitPrefix?(): string | undefined;
  /** Which home folder it has. Two shells with different ones share no process. */
  home: string;
  /** The same for its package cache. */
  cache?: string | undefined;
  canConfine(): boolean;
  /** Runs until it ends, the call is stopped or `signal` fires. It waits its turn if the runner is busy. */
  run(command: ShellCommand, watch: Omit<ShellWatch, 'signal'> & { signal?: AbortSignal | undefined }): Promise<Exit>;
  /** The globs that it cannot open. */
  blocked: readonly string[];
  /** Its commands can change nothing. */
  isConfined?: boolean | undefined;
  /** Its commands get some of the workspace's secrets. */
  hasSecrets?: boolean | undefined;
  /** Starts something that outlives the call, or refuses if the runner has too many. `ended` never rejects. */
  start(command: ShellCommand, watch: ShellWatch): Promise<{ ended: Promise<Exit> }>;
}

export interface Captured extends Record<Stream, string> {
  exit: Exit;
  /** Standard output as it came. */
  bytes: Buffer;
  /** The exit code, if it has one. */
  code: number | undefined;
  /** There was more than 16 MiB, and the rest was dropped. */
  overflowed: boolean;
}

/** Runs a command whose output is for Muster to read. */
export async function capture(
  shell: Shell,
  command: ShellCommand,
  { input, timeoutMs = CAPTURE_MS }: { input?: string | Buffer; timeoutMs?: number } = {},
): Promise<Captured> {
  const parts: Record<Stream, Buffer[]> = { stdout: [], stderr: [] };
  let size = 0;
  const onOutput = (bytes: Buffer, stream: Stream): void => {
    size += bytes.length;
    if (size <= CAPTURE_BYTES) parts[stream].push(bytes);
  };
  const exit = await shell.run(command, {
    timeoutMs,
    onOutput,
    input: input === undefined ? undefined : Readable.from([input]),
  });
  const bytes = Buffer.concat(parts.stdout);
  return {
    exit,
    bytes,
    code: exit.kind === 'exited' ? exit.code : undefined,
    stdout: bytes.toString(),
    stderr: Buffer.concat(parts.stderr).toString(),
    overflowed: size > CAPTURE_BYTES,
  };
}
