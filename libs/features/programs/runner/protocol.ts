import type { ProgramLimits } from '../rules/limits.ts';
import type { CatalogTool, ProgramInput, ProgramStart } from '../rules/values.ts';

/** One line of JSON from the runner to a host process, which answers a step with one line: a ProgramOutput. */
export type HostRequest =
  | { kind: 'catalog'; tools: CatalogTool[] }
  | { kind: 'start'; start: ProgramStart }
  /** `remainingMs` is what is left of the program's own timeout. */
  | { kind: 'step'; input: ProgramInput; remainingMs: number | undefined }
  | { kind: 'end' };

/** All that an isolate can reach. Only texts cross, and none of these has an effect beyond the program. */
export interface Bridge {
  print(text: string): void;
  /** Each gives JSON: `{value}` or `{error}`. */
  search(query: string, limit: number, offset: number): string;
  describe(name: string): string;
  names(): string;
}

export const outOfMemory = ({ memoryBytes }: ProgramLimits): string =>
  `MemoryError: the program needed more than ${memoryBytes / 2 ** 20} MiB.`;
