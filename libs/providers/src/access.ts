import type { Connection, ProviderSecrets } from '@muster/contracts';

/** What it takes to reach one provider. */
export interface Access {
  providerId: string;
  connection: Connection;
  secrets: ProviderSecrets;
}

const SHORTEST_SECRET = 6;

export function urlOf({ connection }: Pick<Access, 'connection'>, path: string): URL {
  const url = new URL(connection.baseUrl);
  // Anthropic's own documents give its base URL without the version.
  const version = connection.dialect === 'anthropic' && !/\/v\d+\w*(\/|$)/.test(url.pathname) ? '/v1' : '';
  const base = url.pathname.replace(/\/+$/, '');
  url.pathname = `${connection.dialect === 'ollama' ? base.replace(/\/(api|v1)$/, '') : base}${version}/${path}`;
  url.hash = '';
  return url;
}

/** The one credential that was chosen, the provider's extra headers, and the request's own. */
export function headersOf({ connection, secrets }: Access, own: Record<string, string> = {}): Record<string, string> {
  const isAnthropic = connection.dialect === 'anthropic';
  const bearer = secrets.bearerToken ?? (isAnthropic ? undefined : secrets.apiKey);
  const extra = Object.fromEntries(
    Object.entries(secrets.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const betas = [extra['anthropic-beta'], own['anthropic-beta']].filter(Boolean).join(',');
  return {
    'user-agent': 'muster',
    ...(isAnthropic && { 'anthropic-version': '2023-06-01' }),
    ...extra,
    ...own,
    ...(betas && { 'anthropic-beta': betas }),
    ...(bearer ? { authorization: `Bearer ${bearer}` } : secrets.apiKey && { 'x-api-key': secrets.apiKey }),
  };
}

/** What must never be in a message, longest first. Very short values would only garble it. */
export function secretsIn({ secrets }: Access): string[] {
  const proxyPassword = secrets.proxy && new URL(secrets.proxy).password;
  return [secrets.apiKey, secrets.bearerToken, proxyPassword, ...Object.values(secrets.headers ?? {})]
    .filter((secret) => secret !== undefined)
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
}
