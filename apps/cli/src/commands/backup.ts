import { messageOf, Refusal } from '@muster/api';
import { type Command, Option } from 'commander';
import type { BackupOptions } from '../backup/backup.ts';
import type { MoveOptions } from '../backup/move-blobs.ts';
import type { RestoreOptions } from '../backup/restore.ts';
import { DataDir } from '../data-dir.ts';
import { dataDirOption } from '../options.ts';
import { UserError } from '../user-error.ts';

/** The first Ctrl-C lets the work clear up after itself. What the system refuses, as with a full disk, is the user's to mend. */
async function runInterruptibly(name: string, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stop.abort());
  try {
    await work(stop.signal);
  } catch (thrown) {
    // Where clearing up has failed too, the first failure is the cause.
    let error = thrown;
    while (error instanceof Error && 'suppressed' in error) error = error.suppressed;
    if (stop.signal.aborted) throw new UserError(`The ${name} was interrupted.`);
    throw error instanceof Refusal || (error instanceof Error && 'syscall' in error)
      ? new UserError(`The ${name} failed: ${messageOf(error)}`)
      : error;
  }
}

export function addBackup(program: Command): void {
  program
    .command('backup')
    .description(
      'save the database, the working copies and the encryption key in one encrypted file; Muster may be running',
    )
    .argument('<file>', 'the file to make, or a folder in which to make one named after the time')
    .addOption(dataDirOption("Muster's data folder"))
    .option('--force', 'replace the file if it is there')
    .action(async (file: string, options: BackupOptions) => {
      const { backup } = await import('../backup/backup.ts');
      await runInterruptibly('backup', (signal) => backup(file, options, signal));
    });

  program
    .command('backup-key')
    .description('print the key that opens the backups, to keep it away from this machine')
    .addOption(dataDirOption("Muster's data folder"))
    .action(async ({ dataDir }: { dataDir: string }) => {
      const { showBackupKey } = await import('../backup/backup-key.ts');
      await runInterruptibly('command', () => showBackupKey(new DataDir(dataDir)));
    });

  program
    .command('restore')
    .description('bring a backup back, with Muster stopped; turns that were open in it are cancelled')
    .argument('<file>', 'a file that `muster backup` made')
    .addOption(dataDirOption('the folder to restore into'))
    .option('--key <file>', "what `muster backup-key` printed, or - for standard input (default: the folder's own)")
    .option('--force', 'replace all that the folder and the database hold')
    .option('--check', 'only check that the file is whole, and that this Muster can restore it')
    .action(async (file: string, options: RestoreOptions) => {
      const { restore } = await import('../backup/restore.ts');
      await runInterruptibly('restore', (signal) => restore(file, options, signal));
    });

  program
    .command('move-blobs')
    .description('move the blobs between the data folder and the bucket in MUSTER_S3_URL, with Muster stopped')
    .addOption(new Option('--to <place>', 'where they are to be').choices(['bucket', 'folder']).makeOptionMandatory())
    .addOption(dataDirOption("Muster's data folder"))
    .action(async (options: MoveOptions) => {
      const { moveBlobs } = await import('../backup/move-blobs.ts');
      await runInterruptibly('move', (signal) => moveBlobs(options, signal));
    });
}
