import { randomUUID } from 'node:crypto';
import { routes } from '@muster/api';
import type { Command } from 'commander';
import { type ConnectOptions, connect } from '../connect.ts';
import { type OutputOptions, showTurn } from '../exec/run-turn.ts';
import { withRetries } from '../exec/with-retries.ts';
import { clientCommand } from '../options.ts';

const WAYS = [
  ['continue', 'go on with a turn that was stopped, as at its step limit', routes.continueTurn],
  ['retry', 'try a failed turn again, with the same message and limits', routes.retryTurn],
] as const;

/** The commands that take up an earlier turn. */
export function addContinue(program: Command): void {
  for (const [name, description, route] of WAYS)
    clientCommand(program, name)
      .description(description)
      .argument('<turn>', 'its id')
      .option('--json', 'print events and a summary as lines of JSON')
      .action(async (id: string, options: ConnectOptions & OutputOptions) => {
        const { client } = connect(options);
        const { sessionId } = await client.call(routes.getTurn, { params: { id } });
        const { lastSeq } = await client.call(routes.getSession, { params: { id: sessionId } });
        const input = { params: { id }, idempotencyKey: randomUUID() };
        await showTurn(client, await withRetries(() => client.call(route, input)), lastSeq, options);
      });
}
