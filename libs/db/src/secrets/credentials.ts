import { type GitCredential, ProviderSecrets, secretPartsOf } from '@muster/contracts';
import { isCommon, suggestsSecret } from '@muster/secrets';
import type { Db } from '../database.ts';

/** With neither a workspace nor a person, it is the team's. */
export interface Credential {
  value: string;
  workspaceId?: string | null | undefined;
  userId?: string | null | undefined;
}

interface CredentialSource {
  db: Db;
  /** A value of the column, as JSON. Undefined if it was stored under another key, and so is of no use to anyone here. */
  openJson<Value>(sealed: Buffer | null, row: object): Value | undefined;
  /** The same, as text. */
  open(sealed: Buffer | null, row: object): string | undefined;
  /** Where providers' keys may come from. */
  env: NodeJS.ProcessEnv;
}

/** Reads one sealed column for the values that are to be masked. */
export type CredentialLoader = (source: CredentialSource) => Promise<Credential[]>;

/** What people give a server that wants no key. */
const DUMMY = /^(placeholder|anything|changeme|lm-studio|(sk-)?(not?|dummy)-(needed|required|key)(-required)?)$/i;

/** Where the clouds' libraries look for secrets in the environment. */
const AMBIENT_SECRETS = ['AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN', 'AZURE_CLIENT_SECRET'];

/** Among settings, only the name tells a secret from a region or an app's name. */
export const secretsAmong = (settings: Record<string, string>): string[] =>
  Object.entries(settings).flatMap(([name, value]) =>
    suggestsSecret(name) && !isCommon(value) ? value.replace(/^(Bearer|Basic) /i, '') : [],
  );

export const credentialsOf = (
  owner: Omit<Credential, 'value'>,
  values: readonly (string | undefined)[],
): Credential[] => values.flatMap((value) => (value && !DUMMY.test(value) ? { ...owner, value: value.trim() } : []));

export const bucketCredentials = (env: NodeJS.ProcessEnv): Credential[] =>
  env.MUSTER_S3_URL
    ? credentialsOf({}, [env.MUSTER_S3_SECRET_ACCESS_KEY, env.AWS_SECRET_ACCESS_KEY, env.AWS_SESSION_TOKEN])
    : [];

export const providerCredentials: CredentialLoader = async ({ db, openJson, env }) => {
  const providers = await db.selectFrom('providers').select(['id', 'config', 'sealedSecrets']).execute();
  return providers.flatMap((row) => {
    const {
      apiKey,
      bearerToken,
      cloudKey,
      headers = {},
      proxy,
    } = ProviderSecrets.safeParse(openJson(row.sealedSecrets, row)).data ?? {};
    const password = proxy && URL.parse(proxy)?.password;
    return credentialsOf({}, [
      apiKey,
      bearerToken,
      password,
      ...secretPartsOf(cloudKey),
      ...(row.config.ambientCredentials ? AMBIENT_SECRETS.map((name) => env[name]) : []),
      ...secretsAmong(headers),
      env[row.config.apiKeyEnv ?? ''],
    ]);
  });
};

export const gitCredentials: CredentialLoader = async ({ db, openJson }) => {
  const workspaces = await db
    .selectFrom('workspaces')
    .select(['id', 'sealedCredential'])
    .where('sealedCredential', 'is not', null)
    .execute();
  return workspaces.flatMap((row) => {
    const credential = openJson<GitCredential>(row.sealedCredential, row);
    if (!credential) return [];
    if ('appId' in credential) return credentialsOf({ workspaceId: row.id }, [credential.privateKey]);
    const values = 'token' in credential ? [credential.token] : [credential.sshKey, credential.apiToken];
    return credentialsOf({ workspaceId: row.id }, values);
  });
};
