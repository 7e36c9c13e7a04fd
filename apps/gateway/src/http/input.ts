import type { IncomingMessage } from 'node:http';
import {
  CallId,
  describeIssues,
  FilePath,
  Id,
  LIMITS,
  ModelId,
  messageOf,
  ProviderId,
  paramNames,
  Refusal,
  type Route,
} from '@muster/contracts';
import { z } from 'zod';
import { notFound } from './access.ts';

export function check<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new Refusal('invalid_request', describeIssues(parsed.error));
  return parsed.data;
}

const RawParams = z.record(z.string(), z.string());

export function readParams(route: Route, raw: unknown): Record<string, string> {
  const given = RawParams.parse(raw);
  const entries = paramNames(route).map((name) => {
    if (name === 'path') return [name, check(z.object({ path: FilePath }), { path: given['*'] }).path];
    if (name === 'modelId') return [name, check(z.object({ modelId: ModelId }), { modelId: given['*'] }).modelId];
    const value = given[name] ?? '';
    if (!(name === 'providerId' ? ProviderId : name === 'callId' ? CallId : Id).safeParse(value).success)
      throw notFound(`resource (${name} is malformed)`);
    return [name, name === 'providerId' ? value : value.toLowerCase()];
  });
  return Object.fromEntries(entries);
}

/** A request's body, refused as soon as it is known to be too large. */
export function bodyWithin(request: IncomingMessage, maxBytes: number): AsyncIterable<Buffer> {
  const tooLarge = (): Refusal => new Refusal('too_large', `The body is larger than the limit of ${maxBytes} bytes.`);
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge();
  return (async function* () {
    let size = 0;
    try {
      // Destroying the request would close the connection before the refusal is sent.
      for await (const chunk of request.iterator({ destroyOnReturn: false })) {
        size += chunk.length;
        if (size > maxBytes) throw tooLarge();
        yield chunk;
      }
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal('invalid_request', 'The body broke off before its end.');
    } finally {
      request.resume();
    }
  })();
}

// It drops a byte order mark, which Windows tools put before JSON.
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Whatever the content type says: `curl -d` names a form unless it is told otherwise. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  const bytes = Buffer.concat(await Array.fromAsync(bodyWithin(request, LIMITS.jsonBodyBytes)));
  try {
    return bytes.length ? JSON.parse(utf8.decode(bytes)) : {};
  } catch (error) {
    if (error instanceof SyntaxError)
      throw new Refusal('invalid_request', `The body is not valid JSON: ${messageOf(error)}`);
    throw new Refusal('invalid_request', 'The body is not UTF-8. Save or send it as UTF-8.');
  }
}
