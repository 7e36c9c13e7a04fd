import fs from 'node:fs';
import { join } from 'node:path';
import { ScriptedModel, say } from '@muster/testkit';
import * as fc from 'fast-check';
import { httpFault } from '../src/failures.ts';
import { ProviderClient } from '../src/index.ts';
import { decoder } from '../src/openai-chat/decode.ts';
import { encode } from '../src/openai-chat/encode.ts';
import { ReplyBuilder } from '../src/reply-builder.ts';

const model = new ScriptedModel();
const client = new ProviderClient();
beforeAll(() => model.start());
afterAll(() => client.close().then(() => model.close()));

const REQUEST = { system: 's', history: [], tools: [], answerOnly: false };
const ask = (baseUrl) =>
  client.call(
    { providerId: 'p', dialect: 'openai-chat', baseUrl, modelId: 'm' },
    REQUEST,
    () => {},
    new AbortController().signal,
  );
const replyTo = (body) => ask(model.add([{ status: 200, body }]).baseUrl);

const event = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
const delta = (fields, finish_reason) => event({ choices: [{ delta: fields, finish_reason }] });
const piece = (fields, name, args) => delta({ tool_calls: [{ ...fields, function: { name, arguments: args } }] });
const DONE = 'data: [DONE]\n\n';

test.each([
  [
    'interleaved by index',
    [piece({ index: 1, id: 'x' }, 'a', '{"n"'), piece({ index: 2, id: 'y' }, 'b', ''), piece({ index: 1 }, '', ':1}')],
  ],
  ['with no index', [piece({ id: 'x' }, 'a', '{"n"'), piece({}, undefined, ':1}'), piece({ id: 'y' }, 'b', '{}')]],
  ['all at index 0', [piece({ index: 0, id: 'x' }, 'a', { n: 1 }), piece({ index: 0, id: 'y' }, 'b', '{}')]],
  [
    'with repeated names and a nameless one',
    [
      piece({ index: 0 }, 'a', '{"n"'),
      piece({ index: 0 }, 'a', ':1}'),
      piece({ index: 1 }, 'b'),
      piece({ index: 2 }, '', '{}'),
    ],
  ],
])('calls are put together when they come %s', async (_, pieces) => {
  expect(await replyTo(pieces.join('') + delta({}, 'stop') + DONE)).toMatchObject({
    finish: 'tool_calls',
    toolCalls: [
      { name: 'a', arguments: { n: 1 } },
      { name: 'b', arguments: {} },
    ],
  });
});

test.each([
  [
    { prompt_tokens_details: { cached_tokens: 60 }, completion_tokens_details: { reasoning_tokens: 4 } },
    [40, 60, 0, 6, 4],
  ],
  [{ total_tokens: 150 }, [100, 0, 0, 10, 40]],
  [{ completion_tokens_details: { reasoning_tokens: 99 }, prompt_tokens_details: null }, [100, 0, 0, 0, 10]],
])('usage with %j has no token twice', async (fields, counts) => {
  const { usage } = await replyTo(event({ usage: { prompt_tokens: 100, completion_tokens: 10, ...fields } }) + DONE);
  expect(Object.values(usage)).toEqual(counts);
});

test.each([
  [
    'an error after the finish',
    delta({ content: 'a' }, 'stop') + event({ error: { message: 'boom' } }),
    'provider_unavailable',
    true,
  ],
  ['an end before the finish', `${delta({ content: 'a' })}data: {"choi`, 'provider_unavailable', true],
  ['a web page', '<html>Welcome</html>', 'provider_bad_answer', false],
  ['an endless line', `data: ${'x'.repeat(17 * 1024 * 1024)}`, 'provider_bad_answer', false],
])('%s is a failure', async (_, body, code, retryable) => {
  expect(await replyTo(body)).toMatchObject({ finish: 'error', failure: { code, retryable, refused: false } });
});

test('a stream may end at its finish, without a last blank line', async () => {
  expect(await replyTo(delta({ content: 'a' }, 'stop').trimEnd())).toMatchObject({ text: 'a', finish: 'stop' });
});

test('any split of a stream gives the same reply', () => {
  const stream = [
    ': hi\r\n\r\n',
    delta({ reasoning: 'r' }),
    delta({ content: 'a😀' }).replaceAll('\n', '\r\n'),
    piece({ index: 0 }, 'f', '{"a":1}'),
    DONE,
  ].join('');
  return fc.assert(
    fc.property(fc.array(fc.nat(stream.length)), (cuts) => {
      const reply = new ReplyBuilder(() => {});
      const feed = decoder(reply);
      const ends = [0, ...cuts.sort((a, b) => a - b), stream.length];
      for (const [index, end] of ends.slice(1).entries()) feed(stream.slice(ends[index], end));
      expect(reply.whole()).toMatchObject({
        text: 'a😀',
        reasoning: 'r',
        toolCalls: [{ name: 'f', arguments: { a: 1 } }],
      });
    }),
  );
});

test('connections are used again', async () => {
  const { baseUrl, requests } = model.add(() => say('a'));
  for (let n = 0; n < 20; n++) await ask(baseUrl);
  expect(new Set(requests.map(({ port }) => port)).size).toBeLessThan(5);
});

test.each([
  ['https://api.openai.com/v1', 'max_completion_tokens'],
  ['http://gpu.example:8000/v1', 'max_tokens'],
])('%s gets its output limit as %s', (baseUrl, field) => {
  expect(JSON.parse(encode({ baseUrl, maxOutputTokens: 7 }, REQUEST).body)[field]).toBe(7);
});

test.each([
  [
    429,
    { 'retry-after-ms': '0', 'retry-after': '2' },
    '',
    { code: 'provider_rate_limit', retryable: true, retryAfterMs: 2000 },
  ],
  [429, {}, '{"error":{"code":"insufficient_quota"}}', { code: 'provider_credit', retryable: false }],
  [400, {}, '{"error":"Incorrect API key provided"}', { code: 'provider_auth', retryable: false }],
  [500, {}, '{"error":{"message":"Context size has been exceeded."}}', { code: 'context_overflow', retryable: false }],
  [502, {}, '<h1>Bad gateway</h1>', { code: 'provider_unavailable', retryable: true }],
  [500, { 'x-should-retry': 'false' }, '{"detail":"no"}', { retryable: false, said: 'HTTP 500: no' }],
])('HTTP %d with %j %s is sorted by what can be done about it', (status, headers, body, fault) => {
  expect(httpFault(status, headers, body)).toMatchObject(fault);
});

describe('recorded streams', () => {
  const folder = process.env.MUSTER_RECORDINGS && join(process.env.MUSTER_RECORDINGS, 'streams/openai-chat');
  if (!folder) test.skip('are skipped, since MUSTER_RECORDINGS names no folder of recordings', () => {});
  for (const file of folder ? fs.globSync('*.sse', { cwd: folder }) : []) {
    test(file, async () => {
      const { text, reasoning, toolCalls, finish, usage } = JSON.parse(
        fs.readFileSync(join(folder, file.replace('.sse', '.expected.json')), 'utf8'),
      );
      const { failure: _, ...reply } = await replyTo(fs.readFileSync(join(folder, file), 'utf8'));
      expect(reply).toEqual({ text, reasoning, toolCalls, finish, usage });
    });
  }
});
