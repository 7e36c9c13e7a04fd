// The least that any agent server must do: pass deltas on and read files. It checks nothing and stores nothing.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { onEvents, send } from './wire.ts';

const [modelUrl, folder] = process.argv.slice(2);

async function relay(request, response) {
  const messages = [{ role: 'user', content: (await json(request)).text }];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (;;) {
    let call;
    await onEvents(await send(modelUrl, { body: { stream: true, messages } }), ({ choices: [{ delta }] }) => {
      if (delta.content) response.write(`data: ${JSON.stringify({ text: delta.content })}\n\n`);
      call ??= delta.tool_calls?.[0];
    });
    if (!call) return response.end();
    const content = await readFile(join(folder, JSON.parse(call.function.arguments).path), 'utf8');
    messages.push({ role: 'assistant', tool_calls: [call] }, { role: 'tool', tool_call_id: call.id, content });
  }
}

const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) =>
  relay(request, response).catch((error) => response.destroy(error)),
);
server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, () => process.send(server.address().port));
process.on('disconnect', () => process.exit());
