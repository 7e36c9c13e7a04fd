import { routes } from '@muster/contracts';
import type { Command } from 'commander';
import { type ConnectOptions, connect } from '../connect.ts';
import { clientCommand, wholeNumber } from '../options.ts';
import { grouped, printTable } from '../terminal.ts';

export function addUsage(program: Command): void {
  clientCommand(program, 'usage')
    .description("show the ledger's daily totals: the team's for an admin, else your own")
    .option('--days <n>', 'how many days with calls to show', wholeNumber(1000), 30)
    .action(async (options: ConnectOptions & { days: number }) => {
      const { items } = await connect(options).client.call(routes.listDailyUsage, { query: { limit: options.days } });
      const rows = items.map(({ day, calls, usage, costUsd, unpricedCalls, estimatedCalls }) => [
        day,
        grouped(calls),
        grouped(usage.input + usage.cacheRead + usage.cacheWrite),
        grouped(usage.output + usage.reasoning),
        costUsd === null ? 'unknown' : `$${costUsd}`,
        grouped(unpricedCalls),
        grouped(estimatedCalls),
      ]);
      printTable(
        ['DAY (UTC)', 'CALLS', 'TOKENS IN', 'TOKENS OUT', 'COST', 'UNPRICED', 'ESTIMATED'],
        rows,
        'No model call yet.',
      );
    });
}
