import { styleText } from 'node:util';
import { type Command, Option } from 'commander';
import type { DoctorOptions } from '../doctor/examine.ts';
import type { Finding } from '../doctor/finding.ts';
import { dataDirOption, wholeNumber } from '../options.ts';
import { plain } from '../terminal.ts';

const COLOURS = { ok: 'green', warning: 'yellow', failed: 'red' } as const;
const STATUS_WIDTH = 'warning'.length;

function print(findings: Finding[]): void {
  const width = Math.max(...findings.map(({ check }) => check.length));
  const indent = ' '.repeat(STATUS_WIDTH + width + 4);
  for (const { status, check, detail, remedy } of findings) {
    const text = plain(remedy ? `${detail}\n→ ${remedy}` : detail).replaceAll('\n', `\n${indent}`);
    console.log(`${styleText(COLOURS[status], status.padEnd(STATUS_WIDTH))}  ${plain(check).padEnd(width)}  ${text}`);
  }
}

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check the servers, the services, the sandbox, the disk and the providers, running or not')
    .addOption(dataDirOption("Muster's data folder"))
    .addOption(new Option('--url <url>', 'check only what the API of this server shows').env('MUSTER_URL'))
    .option('--port <n>', 'while Muster is stopped, the port that it is to listen on', wholeNumber(65_535), 7420)
    .option('--no-providers', 'leave the providers out; each test is one small, billed call')
    .option('--json', 'print {ok, checks: [{check, status, detail, remedy}]}')
    .action(async (options: DoctorOptions & { json?: true }) => {
      const checks = await (await import('../doctor/examine.ts')).examine(options);
      const ok = checks.every(({ status }) => status !== 'failed');
      if (options.json) console.log(JSON.stringify({ ok, checks }, null, 2));
      else print(checks);
      // A connection to a server that has stalled would keep this process alive.
      process.stdout.write('', () => process.exit(ok ? 0 : 1));
    });
}
