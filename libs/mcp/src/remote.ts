import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { RemoteConfig } from '@muster/contracts';
import { Connection, type Failure } from './connection.ts';
import { type Guard, GuardedFetch, TOO_LARGE } from './guarded-fetch.ts';

/** What a server of the older kind answers to the newer kind's first request. */
const TRY_SSE = [400, 404, 405];

export interface Remote {
  /** With its variables filled in. */
  config: RemoteConfig;
  trusted: boolean;
  guard: Guard;
}

export const fetchFor = ({ config, trusted, guard }: Remote, limitMs?: number): GuardedFetch =>
  new GuardedFetch(guard, trusted ? URL.parse(config.url)?.hostname : undefined, limitMs);

/** `token` gives the latest, since one connection outlasts several. */
export async function openRemote(
  remote: Remote,
  token: () => string | undefined,
  signal: AbortSignal,
): Promise<Connection | Failure> {
  async function open(kind: RemoteConfig['transport']): Promise<Connection | Failure> {
    const guarded = fetchFor(remote);
    const fetch: GuardedFetch['fetch'] = (url, init) => {
      const headers = new Headers(init?.headers);
      if (token()) headers.set('authorization', `Bearer ${token()}`);
      return guarded.fetch(url, { ...init, headers });
    };
    const Transport = kind === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
    const { url, headers } = remote.config;
    const connection = new Connection(new Transport(new URL(url), { fetch, requestInit: { headers } }));
    guarded.onTooLarge = () => void connection.close(TOO_LARGE);
    void connection.closed.then(() => guarded[Symbol.dispose]());
    return (await connection.open(signal)) ?? connection;
  }
  const first = await open(remote.config.transport);
  if (first instanceof Connection || remote.config.transport === 'sse' || !TRY_SSE.includes(first.status ?? 0))
    return first;
  const second = await open('sse');
  return second instanceof Connection ? second : first;
}
