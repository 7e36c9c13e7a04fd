import type { CatalogTool, ProgramInput, ProgramOutput, ProgramStart } from '../rules/values.ts';

export interface Advance {
  callId: string;
  catalog: CatalogTool[];
  start: ProgramStart;
  /** How many inputs it has had, and those, in case it has to be replayed. */
  position: number;
  earlierInputs(): ProgramInput[];
  input: ProgramInput;
  remainingMs: number | undefined;
}

export interface Advanced {
  /** What a fresh isolate made of the earlier inputs, if one was needed. */
  replayed?: ProgramOutput[] | undefined;
  /** Undefined if it ended before this input. */
  output: ProgramOutput | undefined;
}

export interface ProgramPorts {
  /** Throws if aborted. */
  advance(advance: Advance, signal: AbortSignal): Promise<Advanced>;
  /** Lets the isolate go. Nothing depends on this being heard. */
  free(): void;
  /** Saves a long output, and gives its start with the way to the rest. */
  saveOutput(callId: string, text: string, shownChars: number): Promise<{ text: string; ref?: string | undefined }>;
}
