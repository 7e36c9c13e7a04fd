import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import type { Latch } from './until.ts';

const ChatRequest = z.looseObject({
  messages: z.array(
    z.looseObject({
      role: z.string(),
      content: z.union([z.string(), z.array(z.unknown())]).nullable(),
      tool_call_id: z.string().optional(),
      tool_calls: z.array(z.looseObject({ id: z.string() })).optional(),
    }),
  ),
});
type ChatRequest = z.infer<typeof ChatRequest>;

/** Text, reasoning, a tool call (whose arguments, if a string, go out as they are), a pause, or a broken connection. */
export type Piece = string | { reasoning: string } | { call: string; args: object | string } | Latch | { cut: true };

export type Reply =
  | { pieces: Piece[]; finish?: string; usage?: object | null }
  | { status: number; headers?: Record<string, string>; body: string };

/** A list is indexed by the model's answers so far, so a request that is sent again gets the same reply. */
export type Script = Reply[] | ((request: ChatRequest, number: number) => Reply);

export interface Received {
  body: ChatRequest;
  headers: IncomingHttpHeaders;
  port: number | undefined;
  closed: boolean;
}

export const say = (...pieces: Piece[]): Reply => ({ pieces });
export const call = (name: string, args: object | string): Reply => say({ call: name, args });
export const refuse = (status: number, message: string, headers?: Record<string, string>): Reply => ({
  status,
  headers,
  body: JSON.stringify({ error: { message } }),
});

/** By the number of the request, so that one that is sent again can get another reply. */
export const inOrder =
  (...replies: Reply[]): Script =>
  (_, number) =>
    replies[number] ?? say('Done.');

/** As real providers do, it wants each call followed by its result, in order. */
function findUnpairedCall({ messages }: ChatRequest): string | undefined {
  let awaited: string[] = [];
  for (const message of messages) {
    if (message.tool_call_id !== awaited.shift())
      return `a call and its result do not pair at ${JSON.stringify(message)}`;
    if (message.role !== 'tool') awaited = message.tool_calls?.map(({ id }) => id) ?? [];
  }
  return awaited.length ? `no result for ${awaited}` : undefined;
}

async function streamReply(reply: Reply, response: ServerResponse): Promise<void> {
  if ('status' in reply) return void response.writeHead(reply.status, reply.headers).end(reply.body);
  const send = (chunk: object): Promise<unknown> =>
    new Promise((sent) => response.write(`data: ${JSON.stringify(chunk)}\n\n`, sent));
  const delta = (fields: object): Promise<unknown> => send({ choices: [{ index: 0, delta: fields }] });
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  let calls = 0;
  for (const piece of reply.pieces) {
    if (typeof piece === 'string') await delta({ content: piece });
    else if ('reasoning' in piece) await delta({ reasoning_content: piece.reasoning });
    else if ('opened' in piece) await piece.opened;
    else if ('cut' in piece) return void response.destroy();
    else {
      const args = typeof piece.args === 'string' ? piece.args : JSON.stringify(piece.args);
      // The same id for every call, as some servers send.
      await delta({ tool_calls: [{ index: calls++, id: 'call_0', function: { name: piece.call, arguments: args } }] });
    }
  }
  await send({ choices: [{ index: 0, delta: {}, finish_reason: reply.finish ?? (calls ? 'tool_calls' : 'stop') }] });
  if (reply.usage !== null)
    await send({ choices: [], usage: reply.usage ?? { prompt_tokens: 100, completion_tokens: 10 } });
  response.end('data: [DONE]\n\n');
}

/** Stands in for providers, over real HTTP on loopback. Each script has a base URL of its own. */
export class ScriptedModel {
  private readonly scripts: { script: Script; requests: Received[] }[] = [];
  private readonly server = createServer((request, response) => {
    this.answer(request, response).catch((error) => streamReply(refuse(400, String(error)), response));
  });

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  add(script: Script): { baseUrl: string; requests: Received[] } {
    const requests: Received[] = [];
    const { port } = z.object({ port: z.number() }).parse(this.server.address());
    return { baseUrl: `http://127.0.0.1:${port}/${this.scripts.push({ script, requests }) - 1}`, requests };
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const entry = this.scripts[Number(/^\/(\d+)\/chat\/completions$/.exec(request.url ?? '')?.[1])];
    if (!entry) return streamReply(refuse(404, `nothing at ${request.url}`), response);
    const body = ChatRequest.parse(await json(request));
    const received = { body, headers: request.headers, port: request.socket.remotePort, closed: false };
    response.on('close', () => {
      received.closed = true;
    });
    const number = entry.requests.push(received) - 1;
    const fault = findUnpairedCall(body);
    if (fault) return streamReply(refuse(400, fault), response);
    const answers = body.messages.filter(({ role }) => role === 'assistant').length;
    return streamReply(
      Array.isArray(entry.script) ? (entry.script[answers] ?? say('Done.')) : entry.script(body, number),
      response,
    );
  }
}
