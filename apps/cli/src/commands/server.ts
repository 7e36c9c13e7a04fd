import { existsSync } from 'node:fs';
import { messageOf, SERVICES, type ServiceName } from '@muster/api';
import { Argument, type Command, InvalidArgumentError } from 'commander';
import type { RotateOptions } from '../launcher/rotate-key.ts';
import { serviceEntry } from '../launcher/service-entry.ts';
import type { UpOptions } from '../launcher/up.ts';
import { dataDirOption, wholeNumber } from '../options.ts';
import { UserError } from '../user-error.ts';

const MAX_REPLICAS = 16;
const IF_LOST = 'go on without the present key; what it sealed must be entered again';
const ROTATION_HELP = `
The new key is MUSTER_SECRET_KEY if that is set. Otherwise one is generated, and kept in secrets/secret-key.
The present key is read from MUSTER_OLD_SECRET_KEY or secrets/secret-key.
Under Compose, stop the services and run: docker compose run --rm migrate compose rotate-key /secrets`;

const MIGRATION_HELP = `
MUSTER_DATABASE_URL has the role that owns the database. The services' roles are those in MUSTER_GATEWAY_DATABASE_URL,
MUSTER_AGENT_WORKER_DATABASE_URL, MUSTER_SCHEDULER_DATABASE_URL and MUSTER_LEDGER_DATABASE_URL.
A role that does not exist is created, with the password in its URL.`;

function addScale(text: string, earlier: UpOptions['scale'] = {}): UpOptions['scale'] {
  const [name, count = ''] = text.split('=');
  const service = SERVICES.find((known) => known === name);
  if (!service) throw new InvalidArgumentError(`Give SERVICE=N, where SERVICE is one of ${SERVICES.join(', ')}.`);
  const areElsewhere = service === 'tool-runner' && count === '0';
  return { ...earlier, [service]: areElsewhere ? 0 : wholeNumber(MAX_REPLICAS)(count) };
}

function parsePublicUrl(text: string): string {
  const url = URL.parse(text);
  if (!url?.protocol.startsWith('http') || url.pathname !== '/')
    throw new InvalidArgumentError('Give a URL without a path, such as https://muster.example.com.');
  return text.replace(/\/+$/, '');
}

function requireServerBuild(): void {
  if (!existsSync(serviceEntry('gateway')))
    throw new UserError("This is only the CLI. Connect it to your team's server with `muster login URL`.");
}

// The launcher is loaded only when it is used, which keeps the other commands quick to start.
export function addServerCommands(program: Command): void {
  program
    .command('up')
    .description('run Muster: its servers and its five services, until Ctrl-C')
    .option('--port <n>', 'where the gateway listens', wholeNumber(65_535), 7420)
    .option('--host <address>', "0.0.0.0 puts it on the team's network", '127.0.0.1')
    .option('--public-url <url>', 'the address that people use, if a name or a proxy is in front', parsePublicUrl)
    .addOption(dataDirOption('where everything is kept'))
    .option('--scale <service=n>', 'run more than one of a service; may be repeated', addScale)
    .option('--demo', 'add a sample workspace and a scripted model, to try Muster without a key')
    .hook('preAction', requireServerBuild)
    .action(async (options: UpOptions) => (await import('../launcher/up.ts')).up(options));

  program
    .command('serve')
    .description('run one service, with its settings from the environment')
    .addArgument(new Argument('<service>').choices(SERVICES))
    .option('--settings <file>', 'a file of NAME=value lines; the environment wins over it')
    .hook('preAction', requireServerBuild)
    .action(async (service: ServiceName, { settings }: { settings?: string }) => {
      if (!existsSync(serviceEntry(service)))
        throw new UserError(`This image has no ${service}. Use the one that the Dockerfile's target "runner" builds.`);
      try {
        if (settings) process.loadEnvFile(settings);
      } catch (error) {
        throw new UserError(`Cannot read the settings: ${messageOf(error)}`);
      }
      await import(serviceEntry(service).href);
    });

  program
    .command('migrate')
    .description("migrate the database at MUSTER_DATABASE_URL, and give the services' roles their grants")
    .option('--wait <seconds>', 'how long services of an older Muster get to stop', wholeNumber(3600), 60)
    .addHelpText('after', MIGRATION_HELP)
    .action(async (options: { wait: number }) =>
      (await import('../launcher/migrate.ts')).migrateNamedDatabase(options),
    );

  program
    .command('rotate-key')
    .description('seal every stored secret with a new encryption key, with Muster stopped')
    .addOption(dataDirOption("Muster's data folder"))
    .option('--lost', IF_LOST)
    .addHelpText('after', ROTATION_HELP)
    .action(async (options: RotateOptions & { dataDir: string }) =>
      (await import('../launcher/rotate-key.ts')).rotateKey(options),
    );

  program
    .command('apparmor')
    .description('print the AppArmor profile that the sandbox needs on Ubuntu 24.04')
    .argument('[bubblewrap]', 'its path, if not that of the one that `muster up` would run')
    .hook('preAction', requireServerBuild)
    .action(async (path: string | undefined) => {
      process.stdout.write(await (await import('../launcher/apparmor.ts')).apparmorProfile(path));
    });

  const compose = program.command('compose', { hidden: true }).description('the set-up steps of docker-compose.yml');
  compose
    .command('secrets <dir>')
    .description("write each container's credentials into its own folder")
    .action(async (dir: string) => (await import('../launcher/compose.ts')).writeSecrets(dir));
  compose
    .command('migrate <dir>')
    .description("migrate the database, and make each service's role")
    .action(async (dir: string) => (await import('../launcher/compose.ts')).prepare(dir));
  compose
    .command('welcome <dir> <url>')
    .description('print the sign-in link once Muster is ready, and serve the demo if MUSTER_DEMO is true')
    .action(async (dir: string, url: string) => (await import('../launcher/welcome.ts')).welcome(dir, url));
  compose
    .command('rotate-key <dir>')
    .description('seal every stored secret with a new encryption key, and give that to the services')
    .option('--lost', IF_LOST)
    .action(async (dir: string, options: RotateOptions) =>
      (await import('../launcher/compose.ts')).rotateKey(dir, options),
    );
}
