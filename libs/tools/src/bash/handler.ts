import { StringDecoder } from 'node:string_decoder';
import type { ToolStatus } from '@muster/contracts';
import type { Exit } from '@muster/sandbox';
import { failure, handler } from '../handler.ts';
import { OutputView } from './output-view.ts';
import { bashSpec, DEFAULT_TIMEOUT_MS } from './spec.ts';

const LIVE_BYTES = 1024 * 1024;

function ending(exit: Exit, timeoutMs: number): { status: ToolStatus; note: string } {
  switch (exit.kind) {
    case 'exited':
      return { status: exit.code === 0 ? 'ok' : 'error', note: `[exit code ${exit.code}]` };
    case 'timed-out':
      return { status: 'error', note: `[Timed out after ${timeoutMs} ms, and was stopped. timeout_ms allows longer.]` };
    case 'stopped':
      return { status: 'cancelled', note: '[Cancelled before it ended.]' };
  }
}

export const bash = handler(bashSpec, async (args, context) => {
  if (args.run_in_background) {
    return failure('This server runs no background commands. Start the process with & and use it in the same command.');
  }
  const timeoutMs = args.timeout_ms ?? DEFAULT_TIMEOUT_MS;
  const view = new OutputView();
  const utf8 = new StringDecoder();
  let liveRoom = LIVE_BYTES;
  const onOutput = (bytes: Buffer): void => {
    view.add(bytes);
    if (liveRoom <= 0) return;
    liveRoom -= bytes.length;
    context.show(utf8.write(bytes) + (liveRoom <= 0 ? '\n[No more output is shown live.]\n' : ''));
  };
  const { status, note } = ending(await context.run({ script: args.command }, { timeoutMs, onOutput }), timeoutMs);
  return { status, text: [view.text(), note].filter(Boolean).join('\n') };
});
