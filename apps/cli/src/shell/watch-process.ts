import { createInterface } from 'node:readline';
import { messageOf, routes } from '@muster/api';
import type { Client } from '@muster/client';
import { TerminalLink } from '@muster/client/terminal-link';
import { oneLine, plain, warn } from '../terminal.ts';
import { UserError } from '../user-error.ts';
import { STOPPED } from './use-shell.ts';

async function findProcess(client: Client, id: string, wanted: number | undefined): Promise<string> {
  const running = (await client.call(routes.listCommands, { params: { id } })).items.filter((one) => one.processId);
  const [found, another] = running.filter(({ processId }) => !wanted || processId === wanted);
  if (found && !another) return found.callId;
  if (!running.length) throw new UserError('This session has no background process.');
  const lines = running.map(({ processId, command }) => `  ${processId}  ${oneLine(command)}`);
  throw new UserError(`Give --process one of these numbers:\n${lines.join('\n')}`);
}

/** Returns the process's exit code. A process has no terminal, so it is sent whole lines. */
export async function watchProcess(client: Client, id: string, wanted: number | undefined): Promise<number> {
  const params = { id, callId: await findProcess(client, id, wanted) };
  const link = new TerminalLink(client, params, {
    onOutput: (text, done) => void process.stdout.write(plain(text), done),
  });
  const sendLines = async (): Promise<void> => {
    for await (const line of createInterface({ input: process.stdin, terminal: false }))
      await client
        .call(routes.writeToProcess, { params, body: { text: `${line}\n` } })
        .catch((error) => warn([messageOf(error)]));
  };
  void sendLines();
  const end = await link.ended;
  if (end?.reason) console.error(`The process has ended. ${plain(end.reason)}`);
  return end?.code ?? STOPPED;
}
