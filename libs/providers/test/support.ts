import { once } from 'node:events';
import { createServer } from 'node:http';
import { DIALECTS } from '@muster/dialects';
import { findModel, newConfig, profileOf } from '@muster/models';
import { callModel, Http } from '../src/index.ts';
import { PromptBuilder } from '../src/prompt.ts';

export const REQUEST = {
  system: 's',
  history: [{ role: 'user', text: 'Hi' }],
  tools: [],
  answerOnly: false,
  textMode: false,
};

export function endpointFor(
  dialect,
  { model = { id: 'm' }, tuning = {}, baseUrl = 'http://127.0.0.1:1', providerId = 'p', sessionId, settings } = {},
) {
  const config = { ...newConfig(providerId, { baseUrl }, []), dialect, ...settings };
  const provider = { id: providerId, config, entered: [model], removed: [], catalogId: null };
  return {
    providerId,
    connection: config,
    secrets: {},
    sessionId,
    profile: profileOf(provider, findModel(provider, [], model.id), tuning),
  };
}

/** A request as it would go out. */
export function encoded(dialect, options, request) {
  const endpoint = endpointFor(dialect, options);
  return JSON.parse(
    JSON.stringify(DIALECTS[dialect].encode(endpoint, new PromptBuilder().build(endpoint, { ...REQUEST, ...request }))),
  );
}

/** Makes calls to a server on loopback that answers with `handler`. */
export async function callServer(dialect, handler, { timeouts, times = 1, request, profile, ...options } = {}) {
  const server = createServer((incoming, response) =>
    incoming.resume().on('end', () => handler(response, incoming)),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const http = new Http(timeouts);
  const endpoint = endpointFor(dialect, { ...options, baseUrl: `http://127.0.0.1:${server.address().port}` });
  Object.assign(endpoint.profile, profile);
  const attempt = { endpoint, request: { ...REQUEST, ...request }, onDelta() {}, signal: new AbortController().signal };
  try {
    for (let n = 1; n < times; n++) await callModel(http, attempt);
    return await callModel(http, attempt);
  } finally {
    await http.close();
    server.close().closeAllConnections();
  }
}

export const replyTo = (dialect, body, request) => callServer(dialect, (response) => response.end(body), { request });

export const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

/** The history after a reply, with a result for each of its calls. */
export function historyAfter({ text, reasoning, native, toolCalls: calls }) {
  const toolCalls = calls.map((call, index) => ({ id: `id-${index}`, ...call }));
  const results = toolCalls.map(({ id, name }) => ({ role: 'tool', callId: id, name, status: 'ok', text: 'result' }));
  return [...REQUEST.history, { role: 'assistant', model: 'p/m', text, reasoning, native, toolCalls }, ...results];
}
