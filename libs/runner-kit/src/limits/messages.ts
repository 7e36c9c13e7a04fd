export interface Limits {
  /** For each account. */
  memoryBytes: number;
  /** How much nicer than the runner its commands are. */
  nice: number;
}

export interface WatcherData extends Limits {
  isSandboxed: boolean;
}

/** A command is known by its first process. */
export type ToWatcher = { kind: 'started'; pid: number; account: string } | { kind: 'ended'; pid: number };

/** The command that uses most, in an account that is over the limit. It is no longer watched. */
export interface Excess {
  pid: number;
  processes: number[];
  ownBytes: number;
  accountBytes: number;
}
