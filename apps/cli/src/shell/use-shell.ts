import { routes, type TerminalSize } from '@muster/api';
import type { Client } from '@muster/client';
import { TerminalLink, withinLimits } from '@muster/client/terminal-link';
import { plain } from '../terminal.ts';
import { UserError } from '../user-error.ts';

const LEAVE_KEY = '\x1d';
/** What a full-screen program would have switched off itself: mouse and focus reports, bracketed paste, its keypad and its colours. */
const RESET_MODES = '\x1b[?1000;1002;1003;1004;1006;2004;1047;1l\x1b[?25h\x1b>\x1b[0m';
/** As ssh has it, for an end that is not the shell's own. */
export const STOPPED = 255;

const sizeNow = (): TerminalSize =>
  withinLimits({ columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 });

/** Returns the exit code. */
export async function useShell(client: Client, id: string, isNew: boolean): Promise<number> {
  const { stdin, stdout, stderr } = process;
  if (!stdin.isTTY || !stdout.isTTY) throw new UserError('A shell needs a terminal for its input and its output.');
  const params = { id };
  const left = isNew ? [] : (await client.call(routes.listTerminals, { params })).items;
  const terminal =
    left.findLast(({ isAttached }) => !isAttached) ??
    (await client.call(routes.openTerminal, { params, body: sizeNow() }));

  let wasUp = true;
  const link = new TerminalLink(
    client,
    { id, terminalId: terminal.id },
    {
      onOutput: (text, done) => void stdout.write(text, done),
      onConnection(isUp) {
        if (isUp !== wasUp)
          stderr.write(isUp ? '[Connected again.]\r\n' : '\r\n[The connection was lost. Reconnecting…]\r\n');
        wasUp = isUp;
      },
    },
  );
  link.resize(sizeNow());
  stdout.on('resize', () => link.resize(sizeNow()));
  for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.once(signal, () => link.close());
  stdin.setRawMode(true).setEncoding('utf8');
  stdin.on('data', (text: string) => (text === LEAVE_KEY ? link.close() : link.type(text)));

  const end = await link.ended.finally(() => {
    stdout.write(RESET_MODES);
    stdin.setRawMode(false);
  });
  if (!end) console.error(`\nThe shell goes on. \`muster shell ${id}\` takes you back.`);
  else if (end.reason) console.error(`\nThe shell has ended. ${plain(end.reason)}`);
  return end ? (end.code ?? STOPPED) : 0;
}

export async function endShells(client: Client, id: string): Promise<void> {
  const { items } = await client.call(routes.listTerminals, { params: { id } });
  for (const { id: terminalId } of items) await client.call(routes.closeTerminal, { params: { id, terminalId } });
  console.error(`Ended ${items.length} ${items.length === 1 ? 'shell' : 'shells'}.`);
}
