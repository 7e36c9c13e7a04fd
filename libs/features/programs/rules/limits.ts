// A program's host process loads this file alone, so it imports nothing.
const KiB = 1024;
const MiB = 1024 * KiB;

/** docs/reference/programs.md lists these for users. */
export const PROGRAM_LIMITS = {
  memoryBytes: 128 * MiB,
  cpuMs: 10_000,
  calls: 2000,
  /** The arguments and results of all its calls. */
  trafficChars: 64 * MiB,
  printedBytes: MiB,
  storeKeys: 256,
  storeBytes: MiB,
  catalogTools: 10_000,
  catalogChars: 32 * MiB,
  describedBytes: 256 * KiB,
  searchPage: 20,
};
export type ProgramLimits = typeof PROGRAM_LIMITS;

export const TIMED_OUT = 'TimeoutError: the program did not end within its timeout_ms.';

export const OUTPUT_CUT = '[The output reached its limit of 1 MiB. What was printed or returned after that is lost.]';
