import { createHttpHeaders, type HttpClient } from '@azure/core-rest-pipeline';
import { type AccessToken, ClientSecretCredential, DefaultAzureCredential } from '@azure/identity';
import type { CloudKey } from '@muster/contracts';
import { LRUCache } from 'lru-cache';
import type { Fetch, Signer } from './signer.ts';

const RENEW_BEFORE_MS = 5 * 60_000;

/** As Anthropic's and OpenAI's own SDKs ask for them. */
const SCOPES = { anthropic: 'https://ai.azure.com/.default', openai: 'https://cognitiveservices.azure.com/.default' };

export function azureSigner(key: Extract<CloudKey, { type: 'entra' }> | undefined, fetch: Fetch): Signer {
  const httpClient: HttpClient = {
    async sendRequest(request) {
      const { status, headers, text } = await fetch(request.url, {
        method: request.method,
        headers: request.headers.toJSON(),
        body: typeof request.body === 'string' ? request.body : undefined,
        timeoutMs: request.timeout || undefined,
      });
      return { request, status, headers: createHttpHeaders(headers), bodyAsText: text };
    },
  };
  const options = {
    httpClient,
    // The turn retries, and holds no worker while it waits.
    retryOptions: { maxRetries: 0 },
    // `httpClient` ignores this. Without it the library reads HTTPS_PROXY itself, and fails on one that has no scheme.
    proxyOptions: { host: 'http://unused.invalid', port: 1 },
  };
  const credential = key
    ? new ClientSecretCredential(key.tenantId, key.clientId, key.clientSecret, options)
    : new DefaultAzureCredential(options);
  // Not every credential keeps its token: the one for Azure's CLI would run that for each request.
  const tokens = new LRUCache<string, AccessToken>({
    max: Object.keys(SCOPES).length,
    async fetchMethod(scope, _old, { options: entry }) {
      const token = await credential.getToken(scope);
      entry.ttl = Math.max(Math.floor(token.expiresOnTimestamp - Date.now() - RENEW_BEFORE_MS), 1);
      return token;
    },
  });
  return async ({ cloudApi = 'openai' }) => {
    const { token } = await tokens.forceFetch(SCOPES[cloudApi]);
    return { headers: { authorization: `Bearer ${token}` }, token };
  };
}
