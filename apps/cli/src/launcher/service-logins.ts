import querystring from 'node:querystring';
import type { DatabaseService, Login } from '@muster/db';
import { UserError } from '../user-error.ts';
import { generatedLogin } from './credentials.ts';
import type { Secrets } from './secrets.ts';

const variableOf = (service: DatabaseService): string =>
  `MUSTER_${service.replace('-', '_').toUpperCase()}_DATABASE_URL`;

function parseUrl(variable: string, text: string): URL {
  const url = URL.parse(text);
  if (url?.username && /^postgres(ql)?:$/.test(url.protocol)) return url;
  throw new UserError(`${variable} must be a URL such as postgres://user:password@host/muster.`);
}

/** The role that the operator has chosen for a service. */
export function namedLogin(service: DatabaseService): Login | undefined {
  const text = process.env[variableOf(service)];
  if (!text) return undefined;
  const { username, password } = parseUrl(variableOf(service), text);
  return { role: querystring.unescape(username), password: querystring.unescape(password) };
}

/** The URL that the operator has chosen for a service, or else the owner's with the role that Muster makes for it. */
export function serviceDatabaseUrl(ownerUrl: string, service: DatabaseService, secrets: Secrets): string {
  const { role: username, password } = generatedLogin(secrets, service);
  return (
    process.env[variableOf(service)] ||
    Object.assign(parseUrl('MUSTER_DATABASE_URL', ownerUrl), { username, password }).href
  );
}
