import { z } from 'zod';
import { withOutputLimit } from '../src/output-cap.ts';
import { callServer, encoded, endpointFor, historyAfter, REQUEST, replyTo, sse } from './support.ts';

const at = (providerId, id, more) => ({ providerId, model: { id }, sessionId: 'the-session', ...more });
const tools = [{ name: 'f', description: 'd', arguments: z.object({}) }];
const chat = (...chunks) => `${sse(...chunks)}data: [DONE]\n\n`;
const delta = (fields, finish_reason) => ({ choices: [{ delta: fields, finish_reason }] });
const CALL = delta({ tool_calls: [{ index: 0, id: 'c', function: { name: 'f', arguments: '{}' } }] }, 'tool_calls');
const START = { type: 'message_start', message: { usage: { input_tokens: 50_000, output_tokens: 1 } } };
const stop = (stop_reason, stop_details) => [
  { type: 'message_delta', delta: { stop_reason, stop_details } },
  { type: 'message_stop' },
];
const blocks = (...all) =>
  all.flatMap((content_block, index) => [
    { type: 'content_block_start', index, content_block },
    { type: 'content_block_stop', index },
  ]);

describe('caching', () => {
  test.each([
    ['5m', { type: 'ephemeral' }],
    ['1h', { type: 'ephemeral', ttl: '1h' }],
    ['off', undefined],
  ])('Claude through OpenRouter, with cacheTtl %s', (cacheTtl, mark) => {
    const { body } = encoded('openai-chat', at('openrouter', 'anthropic/claude-opus-5.5', { settings: { cacheTtl } }));
    expect([body.cache_control, body.session_id]).toEqual([mark, 'the-session']);
  });

  test('Qwen through OpenRouter has marks on its system prompt and its last message', () => {
    const history = ['a', 'b'].map((text) => ({ role: 'user', text }));
    const { body } = encoded('openai-chat', at('openrouter', 'qwen/qwen3.7-max'), { history });
    const marked = (text) => [{ type: 'text', text, cache_control: { type: 'ephemeral' } }];
    expect([body.cache_control, ...body.messages.map(({ content }) => content)]).toEqual([
      undefined,
      marked('s'),
      'a',
      marked('b'),
    ]);
  });

  test.each(['openai-chat', 'openai-responses'])('xAI is told the session in %s', (dialect) => {
    expect(encoded(dialect, at('xai', 'grok-4')).headers).toEqual({ 'x-grok-conv-id': 'the-session' });
  });

  test('an unknown server gets none of that', () => {
    expect(JSON.stringify(encoded('openai-chat', at('p', 'claude-qwen')))).not.toMatch(/cache|session/);
  });
});

describe('cost', () => {
  test.each([
    ['openrouter', { cost: 0.777 }, 0.777],
    ['openrouter', { cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, 5.25],
    ['openrouter', { cost: 0.25, is_byok: true }, undefined],
    ['openrouter', { cost: -1 }, undefined],
    ['xai', { cost_in_usd_ticks: 739_000 }, 0.0000739],
    ['perplexity', { cost: { total_cost: 0.005 } }, 0.005],
    ['p', { cost: 70 }, undefined],
  ])('%s with %j bills %p', async (providerId, cost, billed) => {
    const body = chat(delta({ content: 'a' }, 'stop'), { usage: { prompt_tokens: 1, completion_tokens: 1, ...cost } });
    const reply = await callServer('openai-chat', (response) => response.end(body), { providerId });
    expect(reply.reportedUsd).toBe(billed);
  });

  const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
  const words = blocks({ type: 'text', text: 'So' });
  test.each([
    ['an overload at once', [overloaded], 0],
    ['an overload after the count of input', [START, overloaded], 0],
    ['a rate limit', [{ type: 'error', error: { type: 'rate_limit_error' } }], 0],
    ['a refusal before any output', [START, ...stop('refusal')], 0],
    ['an overload after some output', [START, ...words, overloaded], undefined],
    ['a refusal after some output', [START, ...words, ...stop('refusal')], undefined],
    ['a stream that breaks off', [START], undefined],
  ])('%s', async (_, events, billed) => {
    const { failure, reportedUsd } = await replyTo('anthropic', sse(...events));
    expect([Boolean(failure), reportedUsd]).toEqual([true, billed]);
  });
});

describe('an answer that is none', () => {
  test("Claude's refusal gives its reasons", async () => {
    const details = { type: 'refusal', category: 'cyber', explanation: 'It could enable harm.' };
    expect((await replyTo('anthropic', sse(START, ...stop('refusal', details)))).failure).toMatchObject({
      code: 'model_refused',
      detail: expect.stringContaining('(cyber: It could enable harm.)'),
    });
  });

  test.each([
    ['function_call_filter: MALFORMED_FUNCTION_CALL', { code: 'provider_bad_answer', retryable: true }],
    ['content_filter: PROHIBITED_CONTENT', { code: 'model_refused', retryable: false }],
  ])("Gemini's %s", async (reason, failure) => {
    expect(await replyTo('openai-chat', chat(delta({}, reason)))).toMatchObject({ failure, reportedUsd: undefined });
  });
});

describe('what goes back', () => {
  const sentBack = async (dialect, stream, field) =>
    encoded(dialect, {}, { history: historyAfter(await replyTo(dialect, stream)) }).body.messages.find(
      ({ role }) => role === 'assistant',
    )[field];

  test("Claude's thinking keeps its place, and blank text is never sent", async () => {
    const thinking = (signature) => ({ type: 'thinking', thinking: '', signature });
    const blank = { type: 'text', text: '' };
    const call = { type: 'tool_use', id: 't', name: 'f', input: {} };
    const stream = sse(START, ...blocks(thinking('1'), blank, thinking('2'), blank, call), ...stop('tool_use'));
    expect(await sentBack('anthropic', stream, 'content')).toEqual([
      thinking('1'),
      { type: 'text', text: '...' },
      thinking('2'),
      call,
    ]);
  });

  test.each([
    [{ reasoning: 'Plan' }, ['Plan', undefined]],
    [{ reasoning_content: 'Plan' }, [undefined, 'Plan']],
    [{ reasoning: 'Plan', reasoning_details: [{ type: 'reasoning.text', text: 'Plan' }] }, [undefined, undefined]],
  ])('reasoning that came as %j', async (fields, back) => {
    const stream = chat(delta(fields), CALL);
    const sent = ['reasoning', 'reasoning_content'].map((field) => sentBack('openai-chat', stream, field));
    expect(await Promise.all(sent)).toEqual(back);
  });
});

describe('a request', () => {
  test('to Anthropic itself asks for eager arguments, and for stale thinking to be dropped where that exists', () => {
    const asks = (providerId, id) => {
      const { body, headers } = encoded('anthropic', at(providerId, id, { tuning: { effort: 'high' } }), { tools });
      return [body.tools[0].eager_input_streaming, body.thinking.block_binding, headers?.['anthropic-beta']];
    };
    expect([
      asks('anthropic', 'claude-opus-5-5'),
      asks('anthropic', 'claude-opus-4-7'),
      asks('p', 'claude-opus-5-5'),
    ]).toEqual([
      [true, { prefix_mismatch_behavior: 'drop_block' }, 'thinking-binding-controls-2026-08-01'],
      [true, undefined, undefined],
      [undefined, undefined, undefined],
    ]);
  });

  const inCloud = (name, id, tuning, settings) =>
    at('anthropic', id, { tuning, settings: { cloud: { name, region: 'r' }, ...settings } });

  test.each(['bedrock', 'bedrock-mantle', 'vertex', 'azure'])(
    "to Claude on %s asks for eager arguments, and for none of the betas of Anthropic's own API",
    (name) => {
      const { body, headers } = encoded('anthropic', inCloud(name, 'claude-opus-5-5'), { tools });
      expect([body.tools[0].eager_input_streaming, headers]).toEqual([true, undefined]);
    },
  );

  test("follows its model's rules under a cloud's id, and its cloud's without a catalog", () => {
    const sent = (dialect, ...where) => encoded(dialect, inCloud(...where)).body;
    expect(sent('anthropic', 'vertex', 'claude-sonnet-4@20250514', { effort: 'low' }).thinking.type).toBe('enabled');
    const gpt = sent('openai-responses', 'bedrock', 'us.openai.gpt-6.1-sol', { effort: 'none', temperature: 0 });
    expect([gpt.reasoning.effort, gpt.temperature]).toEqual(['low', undefined]);
    const { profile } = endpointFor('openai-chat', inCloud('vertex', 'gemini-3-pro', {}, { catalog: false }));
    expect(profile.quirks.pdfAsImage).toBe(true);
  });

  test.each([
    ['claude-sonnet-5-5', undefined],
    ['claude-sonnet-5', undefined],
    ['claude-sonnet-4-6', { type: 'tool', name: 'f' }],
  ])('forces a tool on %s with %j', (id, choice) => {
    expect(encoded('anthropic', at('anthropic', id), { tools, forcedTool: 'f' }).body.tool_choice).toEqual(choice);
  });

  test.each([
    ['google', 'image_url'],
    ['openrouter', 'file'],
  ])('for Gemini at %s has a PDF as %s', (providerId, type) => {
    const media = [{ kind: 'pdf', mediaType: 'application/pdf', name: 'a.pdf', bytes: Buffer.from('A') }];
    const { body } = encoded('openai-chat', at(providerId, 'gemini-3-pro'), {
      history: [{ role: 'user', text: 'Hi', media }],
    });
    expect([body.messages[1].content[1].type, JSON.stringify(body)]).toEqual([
      type,
      expect.stringContaining('data:application/pdf;base64,QQ=='),
    ]);
  });

  test.each([
    [{ maxOutputTokens: 16_384, contextWindow: 131_072 }, {}, {}, 16_384],
    [{ maxOutputTokens: 262_144, contextWindow: 262_144 }, {}, {}, 64_000],
    [{ maxOutputTokens: 32_768, contextWindow: 32_768 }, {}, {}, 16_384],
    [{ maxOutputTokens: 32_768, contextWindow: 32_768 }, { answerRoom: 8192 }, {}, 8192],
    [{ maxOutputTokens: 16_384 }, {}, { max_completion_tokens: 100 }, undefined],
    [{}, {}, {}, undefined],
  ])(
    "for a catalog's model with %j, %j and the extra body %j has the output limit %p",
    (facts, request, extraBody, limit) => {
      const { profile, connection } = endpointFor('openai-chat', { settings: { extraBody } });
      const target = { profile: { ...profile, ...facts }, connection };
      expect(withOutputLimit({ ...REQUEST, ...request }, target).outputLimit).toBe(limit);
    },
  );

  test.each([
    ['http://127.0.0.1:11434', {}, 600],
    ['https://gpu.example.com/v1', {}, 600],
    ['https://api.openai.com/v1', {}, undefined],
    ['https://api.openai.com/v1', { timeoutSeconds: 900 }, 900],
  ])('to %s with %j has %p seconds in place of the usual', (baseUrl, settings, seconds) => {
    expect(endpointFor('openai-chat', { baseUrl, settings }).profile.timeoutSeconds).toBe(seconds);
  });

  test("is given up at its provider's own timeout", async () => {
    const timeouts = { connectMs: 600_000, headersMs: 600_000, idleMs: 600_000 };
    const { failure } = await callServer('ollama', () => {}, { timeouts, settings: { timeoutSeconds: 1 } });
    expect(failure.detail).toMatch(/headers timeout/i);
  });
});
