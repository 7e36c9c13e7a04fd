import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import {
  CallId,
  compiled,
  describeIssues,
  FilePath,
  Id,
  issuesOf,
  LIMITS,
  ModelId,
  messageOf,
  ProviderId,
  paramNames,
  plainMessage,
  Refusal,
  RoleName,
  type Route,
  sizeOfJson,
  ToolchainName,
  VariableName,
} from '@muster/contracts';
import { z } from 'zod';
import { notFound } from './access.ts';

export const invalid = (detail: string): Refusal => new Refusal('invalid_request', detail);

export function check<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = compiled(schema).safeParse(value);
  if (parsed.success) return parsed.data;
  // Once more for the messages, so that a request that is right takes the compiled way.
  const { error = parsed.error } = schema.safeParse(value, { error: plainMessage });
  throw new Refusal('invalid_request', describeIssues(error), { issues: issuesOf(error) });
}

const RawParams = z.record(z.string(), z.string());
const WithPath = z.object({ path: FilePath });
const WithSecretName = z.object({ secretName: VariableName });
const WithModelId = z.object({ modelId: ModelId });

export function readParams(route: Route, raw: unknown): Record<string, string> {
  const given = compiled(RawParams).parse(raw);
  const entries = paramNames(route).map((name) => {
    if (name === 'path') return [name, check(WithPath, { path: given['*'] }).path];
    if (name === 'roleName' || name === 'agentName') return [name, RoleName.safeParse(given[name]).data ?? '-'];
    if (name === 'toolchainName') return [name, ToolchainName.safeParse(given[name]).data ?? '-'];
    if (name === 'secretName') return [name, check(WithSecretName, given).secretName];
    if (name === 'modelId') return [name, check(WithModelId, { modelId: given['*'] }).modelId];
    const value = given[name] ?? '';
    if (!(name === 'providerId' ? ProviderId : name === 'callId' ? CallId : Id).safeParse(value).success)
      throw notFound(`resource (${name} is malformed)`);
    return [name, name === 'providerId' ? value : value.toLowerCase()];
  });
  return Object.fromEntries(entries);
}

/** A request's body, refused as soon as it is known to be too large, or has paused for too long. */
export function bodyWithin(
  request: IncomingMessage,
  maxBytes: number,
  pauseSeconds: number = LIMITS.bodyPauseSeconds,
): AsyncIterable<Buffer> {
  const tooLarge = (): Refusal => new Refusal('too_large', `The body is larger than the limit of ${maxBytes} bytes.`);
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge();
  return (async function* () {
    // Destroying the request would close the connection before the refusal is sent.
    const chunks: AsyncIterator<Buffer> = request.iterator({ destroyOnReturn: false });
    try {
      for (let size = 0; ; ) {
        const { done, value } = await nextWithin(chunks, pauseSeconds);
        if (done) return;
        size += value.length;
        if (size > maxBytes) throw tooLarge();
        yield value;
      }
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal('invalid_request', 'The body broke off before its end.');
    } finally {
      void chunks.return?.().then(() => request.resume());
    }
  })();
}

function nextWithin(chunks: AsyncIterator<Buffer>, seconds: number): Promise<IteratorResult<Buffer>> {
  const { promise, resolve, reject } = Promise.withResolvers<IteratorResult<Buffer>>();
  const late = (): void => reject(new Refusal('too_slow', `Nothing more of the body came for ${seconds} s.`));
  const timer = setTimeout(late, seconds * 1000);
  chunks.next().then(resolve, reject);
  return promise.finally(() => clearTimeout(timer));
}

// It drops a byte order mark, which Windows tools put before JSON.
const utf8 = new TextDecoder();

/** Whatever the content type says: `curl -d` names a form unless it is told otherwise. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  // A small body has usually arrived with its headers.
  const bytes: Buffer =
    request.complete && request.readableLength <= LIMITS.jsonBodyBytes
      ? (request.read() ?? Buffer.alloc(0))
      : Buffer.concat(await Array.fromAsync(bodyWithin(request, LIMITS.jsonBodyBytes)));
  if (!bytes.length) return {};
  if (!isUtf8(bytes)) throw new Refusal('invalid_request', 'The body is not UTF-8. Save or send it as UTF-8.');
  const text = utf8.decode(bytes);
  const { depth, values } = sizeOfJson(text);
  if (depth > LIMITS.jsonDepth)
    throw new Refusal('invalid_request', `The body is nested deeper than the limit of ${LIMITS.jsonDepth} levels.`);
  if (values > LIMITS.jsonValues)
    throw new Refusal('too_large', `The body has more than the limit of ${LIMITS.jsonValues} values.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal('invalid_request', `The body is not valid JSON: ${messageOf(error)}`);
  }
}
