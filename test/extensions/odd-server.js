// An MCP server on stdio that does what real ones do wrong. It has as many further tools as its first argument says.
import fs from 'node:fs';
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const saying = (text) => ({ content: [{ type: 'text', text: String(text) }] });
const startedAt = String(Math.random());

const tools = {
  instance: () => saying(startedAt),
  'a.b': () => saying('dot'),
  'a/b': () => saying('slash'),
  fail: () => ({ ...saying('No such ticket.'), isError: true }),
  crash() {
    console.error('out of memory');
    process.exit(3);
  },
  hang: () => fs.appendFileSync('began', 'x'),
  grow() {
    tools.grown = () => saying('new');
    send({ method: 'notifications/tools/list_changed' });
    return saying('grew');
  },
  ...Object.fromEntries(Array.from({ length: Number(process.argv[2] ?? 0) }, (_, n) => [`tool_${n}`, () => saying(n)])),
};

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: 'odd', version: '1' },
  }),
  ping: () => ({}),
  'tools/list'({ cursor = 0 } = {}) {
    const [all, end] = [
      [{ name: '' }, ...Object.keys(tools).map((name) => ({ name, description: `Does ${name}.` }))],
      +cursor + 100,
    ];
    return { tools: all.slice(cursor, end), nextCursor: end < all.length ? String(end) : null };
  },
  'tools/call': ({ name }) => tools[name](),
  'notifications/cancelled': () => fs.appendFileSync('cancelled', 'x'),
};

console.log('The odd server is listening.');
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = methods[method]?.(params);
  if (result) send({ id, result });
}
