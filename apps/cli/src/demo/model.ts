import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { estimateTokens } from '@muster/metering';
import { z } from 'zod';
import { freePort } from '../launcher/ports.ts';
import { nextReply } from './script.ts';

const WORD_MS = 20;

const Request = z.object({ messages: z.array(z.object({ role: z.string(), content: z.string().nullable() })) });

async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const body = await text(request);
  const { messages } = Request.parse(JSON.parse(body));
  const thisTurn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const reply = nextReply(thisTurn.filter(({ role }) => role === 'assistant').length, thisTurn.at(-1)?.content ?? '');

  const send = (chunk: object): boolean => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const content of reply.text.split(/(?<= )/).slice(0, 300)) {
    send({ choices: [{ index: 0, delta: { content } }] });
    await sleep(WORD_MS);
  }
  const tool_calls = reply.calls?.map(([name, args], index) => ({
    index,
    id: `call_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }));
  send({ choices: [{ index: 0, delta: { tool_calls }, finish_reason: tool_calls ? 'tool_calls' : 'stop' }] });
  send({
    choices: [],
    usage: { prompt_tokens: estimateTokens(body), completion_tokens: estimateTokens(JSON.stringify(reply)) },
  });
  response.end('data: [DONE]\n\n');
}

/** Serves the script as an OpenAI Chat Completions endpoint at one of this machine's names, and returns its base URL. */
export async function serveScriptedModel(host: string): Promise<string> {
  const port = await freePort();
  const server = createServer((request, response) => answer(request, response).catch(() => response.destroy()));
  await once(server.listen(port, host), 'listening');
  return `http://${host}:${port}/v1`;
}
