import type { Message, ModelRequest } from '@muster/agent';
import type { Endpoint, WireRequest } from '../dialect.ts';
import { type Quirks, quirksOf } from '../quirks.ts';
import { parametersOf, wellFormedJson } from '../wire-json.ts';

/** A model may have called a tool by a name that its own API would refuse to take back. */
const wireName = (name: string): string => name.replace(/[^\w-]/g, '_').slice(0, 64);

function encodeMessage(message: Message, quirks: Quirks): object {
  switch (message.role) {
    case 'user':
      return { role: 'user', content: message.text };
    case 'tool':
      return { role: 'tool', tool_call_id: message.callId, content: message.text };
    case 'assistant': {
      const calls = message.toolCalls.map(({ id, name, arguments: args }) => ({
        id,
        type: 'function',
        function: { name: wireName(name), arguments: wellFormedJson(args) },
      }));
      return {
        role: 'assistant',
        content: message.text || null,
        ...(quirks.echoesReasoning && { reasoning_content: message.reasoning }),
        ...(calls.length > 0 && { tool_calls: calls }),
      };
    }
  }
}

export function encode(endpoint: Endpoint, request: ModelRequest): WireRequest {
  const quirks = quirksOf(endpoint.baseUrl);
  const tools = request.tools.map((tool) => ({
    type: 'function',
    function: { name: tool.name, description: tool.description, parameters: parametersOf(tool) },
  }));
  const body = {
    model: endpoint.modelId,
    stream: true,
    stream_options: { include_usage: true },
    [quirks.outputLimitField]: endpoint.maxOutputTokens,
    ...(tools.length > 0 && { tools }),
    messages: [{ role: 'system', content: request.system }, ...request.history.map((m) => encodeMessage(m, quirks))],
    ...(tools.length > 0 && request.answerOnly && { tool_choice: 'none' }),
  };
  return {
    path: 'chat/completions',
    headers: endpoint.apiKey ? { authorization: `Bearer ${endpoint.apiKey}` } : {},
    body: wellFormedJson(body),
  };
}
