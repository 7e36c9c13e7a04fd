import { type Command, InvalidArgumentError } from 'commander';
import type { SecretsOptions } from '../launcher/kubernetes.ts';
import { dataDirOption } from '../options.ts';

const FOLDER = "the folder whose secrets/ holds this Muster's keys";

function parseName(text: string): string {
  if (/^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/.test(text)) return text;
  throw new InvalidArgumentError('Give up to 63 lower-case letters, digits and hyphens.');
}

export function addKubernetesCommands(program: Command): void {
  const load = () => import('../launcher/kubernetes.ts');
  const kubernetes = program.command('kubernetes').description('make the credentials that the Helm chart needs');
  kubernetes
    .command('secrets')
    .description("print each service's Secret, for kubectl apply")
    .addOption(dataDirOption(FOLDER))
    .option('--new', 'generate the keys, if the folder has none')
    .option('--release <name>', "the Helm release's name", parseName, 'muster')
    .option('--namespace <name>', "the release's namespace", parseName, 'muster')
    .option('--runner-namespace <name>', 'the value runners.namespace, if you set it', parseName)
    .action(async (options: SecretsOptions) => (await load()).printSecrets(options));
  kubernetes
    .command('nats-users')
    .description("print the services' users and permissions, for the configuration of NATS")
    .addOption(dataDirOption(FOLDER))
    .action(async ({ dataDir }: { dataDir: string }) => (await load()).printNatsUsers(dataDir));
}
