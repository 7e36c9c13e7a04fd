import fs from 'node:fs';
import { SERVICES, type ServiceName } from '@muster/api';
import { DataDir } from '../data-dir.ts';
import { UserError } from '../user-error.ts';
import { generatedLogin, natsUsers } from './credentials.ts';
import { Secrets } from './secrets.ts';
import { checkRestoreFinished } from './unfinished-restore.ts';

export interface SecretsOptions {
  dataDir: string;
  new?: true;
  release: string;
  namespace: string;
  runnerNamespace?: string;
}

/** A mistyped folder must not yield a new key, which would replace the cluster's only copy of the real one. */
function openSecrets(dataDir: string, mayCreate = false): Secrets {
  const secrets = new Secrets(new DataDir(dataDir).at('secrets'));
  checkRestoreFinished(secrets.folder);
  if (mayCreate) fs.mkdirSync(secrets.folder, { recursive: true, mode: 0o700 });
  else if (!fs.existsSync(secrets.folder) || !secrets.findSecretKey())
    throw new UserError(
      `${secrets.folder} has no encryption key. Name this Muster's folder with --data-dir. For a new Muster, run \`muster kubernetes secrets --new\`.`,
    );
  return secrets;
}

/** The keys that the chart reads from each service's Secret. */
function secretOf(service: ServiceName, secrets: Secrets): Record<string, string> {
  return {
    ...(service !== 'tool-runner' && { 'database-password': generatedLogin(secrets, service).password }),
    ...(service !== 'scheduler' && { 'nats-password': secrets.password('nats', service) }),
    ...(service !== 'tool-runner' && service !== 'ledger' && { 'secret-key': secrets.secretKey }),
    ...(service === 'gateway' && { 'admin-token': secrets.adminToken }),
  };
}

export function printSecrets({ dataDir, release, namespace, runnerNamespace, ...options }: SecretsOptions): void {
  const secrets = openSecrets(dataDir, options.new);
  const items = SERVICES.map((service) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: {
      name: `${release}-${service}`,
      namespace: service === 'tool-runner' ? (runnerNamespace ?? `${namespace}-runners`) : namespace,
    },
    stringData: secretOf(service, secrets),
  }));
  console.log(JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, null, 2));
}

export function printNatsUsers(dataDir: string): void {
  console.log(`authorization: ${JSON.stringify({ users: natsUsers(openSecrets(dataDir)) }, null, 2)}`);
}
