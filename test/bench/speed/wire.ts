// The benchmark shares its cores with what it measures, and fetch would take several times as much of them.
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';

const agent = new Agent({ keepAlive: true, maxFreeSockets: 1000, timeout: 60_000 });

/** A POST if there is a body. Resolves with a response that is a success. */
export async function send(url, { body, headers } = {}) {
  const sent = request(url, { agent, headers, method: body ? 'POST' : 'GET' }).end(body && JSON.stringify(body));
  const [response] = await once(sent, 'response');
  if (response.statusCode >= 300) throw new Error(`${url}: ${response.statusCode} ${await text(response)}`);
  return response;
}

export const ask = async (url, options) => json(await send(url, options));

/** Passes on each event of a stream, until that ends. */
export function onEvents(response, onEvent) {
  let open = '';
  response.setEncoding('utf8').on('data', (piece) => {
    const lines = (open + piece).split('\n');
    open = lines.pop();
    for (const line of lines) if (line.startsWith('data: {')) onEvent(JSON.parse(line.slice(6)));
  });
  return finished(response);
}
