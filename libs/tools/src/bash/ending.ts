import type { ToolStatus } from '@muster/contracts';
import type { Exit } from '@muster/sandbox';

export interface Ending {
  status: ToolStatus;
  notes: string[];
  structured: { exit_code: number | null; timed_out: boolean; left_running?: string[] };
}

/** How a command ended, for the model and for programs. */
export function endingOf(exit: Exit, timeoutMs: number): Ending {
  switch (exit.kind) {
    case 'exited': {
      const left = [...new Set(exit.leftRunning)];
      const ended = `[What it left running was ended: ${left.join(', ')}. run_in_background keeps a process.]`;
      return {
        status: exit.code === 0 ? 'ok' : 'error',
        notes: [...(left.length ? [ended] : []), `[exit code ${exit.code}]`],
        structured: { exit_code: exit.code, timed_out: false, ...(left.length > 0 && { left_running: left }) },
      };
    }
    case 'timed-out':
      return {
        status: 'error',
        notes: [`[Timed out after ${timeoutMs} ms, and was stopped. timeout_ms allows longer.]`],
        structured: { exit_code: null, timed_out: true },
      };
    case 'stopped':
      return {
        status: exit.isFailure ? 'error' : 'cancelled',
        notes: [`[${exit.why ?? 'Cancelled before it ended.'}]`],
        structured: { exit_code: null, timed_out: false },
      };
  }
}
