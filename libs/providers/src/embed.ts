import type { ModelFailure } from '@muster/agent';
import { z } from 'zod';
import { type Access, urlOf } from './access.ts';
import { BadAnswer, httpFault, thrownFault, toFailure } from './failures.ts';
import type { Http } from './http.ts';
import { tryJson } from './json.ts';

const MAX_BYTES = 32 * 1024 * 1024;
const MAX_DIMENSIONS = 8192;

const Vector = z.array(z.number()).min(1).max(MAX_DIMENSIONS);
const Tokens = z.int().min(1).max(1e9).optional().catch(undefined);

const OpenAiAnswer = z
  .object({
    data: z.array(z.object({ index: z.int().nullish(), embedding: Vector })),
    usage: z.object({ prompt_tokens: Tokens, total_tokens: Tokens }).nullish(),
  })
  .transform(({ data, usage }) => ({
    vectors: data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding),
    tokens: usage?.prompt_tokens ?? usage?.total_tokens,
  }));

const OllamaAnswer = z
  .object({ embeddings: z.array(Vector), prompt_eval_count: Tokens })
  .transform(({ embeddings, prompt_eval_count }) => ({ vectors: embeddings, tokens: prompt_eval_count }));

export type Embeddings = { vectors: number[][]; tokens: number | undefined } | { failure: ModelFailure };

/** Not every server does this itself. Seven digits are all that Postgres keeps. */
function ofLengthOne(vector: readonly number[]): number[] {
  const length = Math.hypot(...vector) || 1;
  return vector.map((number) => Math.round((number / length) * 1e7) / 1e7);
}

/** Sends exactly one request, and never throws. */
export async function embed(
  http: Http,
  access: Access,
  request: { model: string; input: readonly string[] },
  signal: AbortSignal,
): Promise<Embeddings> {
  const isOllama = access.connection.dialect === 'ollama';
  const url = urlOf(access, isOllama ? 'api/embed' : 'embeddings');
  const parts: Buffer[] = [];
  let size = 0;
  try {
    const body = { json: Buffer.from(JSON.stringify(request)), headers: undefined };
    const refused = await http.post(access, url, body, signal, (bytes) => {
      size += bytes.length;
      if (size > MAX_BYTES) throw new BadAnswer(`${url.pathname} gave over ${MAX_BYTES} bytes`);
      parts.push(Buffer.from(bytes));
    });
    if (refused) return { failure: toFailure(httpFault(refused.status, refused.headers, refused.body), access) };
    const text = Buffer.concat(parts).toString();
    const answer = (isOllama ? OllamaAnswer : OpenAiAnswer).safeParse(tryJson(text)).data;
    if (answer?.vectors.length !== request.input.length || new Set(answer.vectors.map(({ length }) => length)).size > 1)
      throw new BadAnswer(`${url.pathname} did not give one vector for each text: ${text.slice(0, 200)}`);
    return { ...answer, vectors: answer.vectors.map(ofLengthOne) };
  } catch (error) {
    return { failure: toFailure(thrownFault(error), access) };
  }
}
