import { getCACertificates } from 'node:tls';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import { type Access, headersOf } from './access.ts';
import { TIMEOUTS } from './timeouts.ts';

const GZIP_FROM_BYTES = 64 * 1024;

export type Body = Dispatcher.ResponseData['body'];

/** Compressed only for a URL that is listed, and only if that makes it smaller. A refusal is not sent again in the plain. */
async function encodeBody(
  access: Access,
  url: URL,
  json: string,
): Promise<{ body: Buffer; headers: Record<string, string> }> {
  const plain = Buffer.from(json);
  const wanted =
    plain.length >= GZIP_FROM_BYTES && access.connection.gzipUrls.some((listed) => new URL(listed).href === url.href);
  const packed = wanted ? await promisify(gzip)(plain) : plain;
  const type = { 'content-type': 'application/json' };
  return packed.length < plain.length
    ? { body: packed, headers: { ...type, 'content-encoding': 'gzip' } }
    : { body: plain, headers: type };
}

/** Connections that are kept open and shared by all sessions: one pool for each pair of proxy and private CA. */
export class Http {
  private readonly pools = new Map<string, Dispatcher>();

  constructor(private readonly timeouts = TIMEOUTS) {}

  dispatcherFor({ connection: { caCert }, secrets: { proxy } }: Access): Dispatcher {
    const key = `${proxy} ${caCert}`;
    const known = this.pools.get(key);
    if (known) return known;
    const { connectMs, headersMs, idleMs } = this.timeouts;
    const options = {
      connectTimeout: connectMs,
      headersTimeout: headersMs,
      bodyTimeout: idleMs,
      keepAliveTimeout: 30_000,
    };
    const tls = caCert ? { ca: [...getCACertificates(), caCert] } : {};
    const pool = proxy
      ? new ProxyAgent({ ...options, uri: proxy, requestTls: tls, proxyTls: tls })
      : new Agent({ ...options, connect: tls });
    this.pools.set(key, pool);
    return pool;
  }

  /** A POST if there is JSON to send, else a GET. No redirect is followed, so a key goes nowhere else. */
  async request(
    access: Access,
    url: URL,
    signal: AbortSignal,
    post?: { json: string; headers: Record<string, string> | undefined },
  ): Promise<Dispatcher.ResponseData> {
    const encoded = post && (await encodeBody(access, url, post.json));
    return this.dispatcherFor(access).request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: post ? 'POST' : 'GET',
      headers: headersOf(access, { ...post?.headers, ...encoded?.headers }),
      body: encoded?.body,
      signal,
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.pools.values()].map((pool) => pool.destroy()));
  }
}

/** As much of a body as arrives, up to a limit. */
export async function readStart(body: Body, maxBytes = 64 * 1024): Promise<string> {
  const parts: Buffer[] = [];
  let size = 0;
  try {
    for await (const part of body) {
      parts.push(part);
      size += part.length;
      if (size > maxBytes) break;
    }
  } catch {
    // The status says enough, and half of a JSON text fails where it is parsed.
  }
  return Buffer.concat(parts).toString('utf8', 0, maxBytes);
}
