import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/**
 * A provider that does what the turn's text says, which is this JSON: `steps` calls of `tool`, the nth with `{n}` in
 * its arguments replaced, and then `deltas` pieces of text, `gapMs` apart. Each piece is the time at which it was sent.
 */
export class PacedModel {
  /** By the order's id: when each request arrived, and when each call went out. */
  times = new Map();
  url = '';
  server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    this.answer(request, response).catch((error) => response.writeHead(400).end(String(error)));
  });

  async start() {
    await once(this.server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    return this;
  }

  close() {
    this.server.close().closeAllConnections();
  }

  async answer(request, response) {
    const askedAt = performance.now();
    const { messages } = JSON.parse(await text(request));
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
    const { id, steps = 0, tool, args, wanted = '', deltas = 1, gapMs = 0 } = JSON.parse(turn[0].content);
    const results = turn.filter(({ role }) => role === 'tool');
    const last = results.at(-1)?.content;
    if (last !== undefined && !new RegExp(wanted).test(last)) throw new Error(`The tool gave: ${last.slice(0, 200)}`);
    this.times.get(id)?.push({ askedAt, answeredAt: performance.now() });

    const event = (delta, finish_reason = null, usage = null) => {
      const choices = [{ index: 0, delta, finish_reason }];
      return `data: ${JSON.stringify({ id: 'chatcmpl-bench', object: 'chat.completion.chunk', model: 'm', choices, usage })}\n\n`;
    };
    const ending = (reason) =>
      `${event({}, reason, { prompt_tokens: 100, completion_tokens: deltas })}data: [DONE]\n\n`;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (results.length < steps) {
      const called = { name: tool, arguments: JSON.stringify(args).replaceAll('{n}', results.length) };
      const tool_calls = [{ index: 0, id: `call_${results.length}`, type: 'function', function: called }];
      return void response.end(event({ tool_calls }) + ending('tool_calls'));
    }
    const began = performance.now();
    const send = (count) => {
      response.write(event({ content: `${performance.now().toFixed(2)} ` }));
      if (count === deltas) response.end(ending('stop'));
      else setTimeout(send, Math.max(Math.round(began + count * gapMs - performance.now()), 1), count + 1);
    };
    send(1);
  }
}
