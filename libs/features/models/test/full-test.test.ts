import { TOOL_SPECS } from '@muster/features/lists/tools';
import sharp from 'sharp';
import { runChecks } from '../worker/full-test/checks.ts';

const CLAIMS = { model: 'p/m', contextWindow: 200_000, hasCachePrice: true, whyNotShown: () => undefined };
const NAMES = { '255,0,0': 'Red', '0,170,0': 'Green', '0,0,255': 'Blue', '255,255,0': 'Yellow', '0,0,0': 'Black' };

const counts = (input, cacheRead = 0) => ({ input, cacheRead, cacheWrite: 0, output: 20, reasoning: 0 });
const reading = (...paths) => paths.map((path) => ({ name: 'read_file', arguments: { path } }));
const refusing = (code) => ({ finish: 'error', usage: null, failure: { code, detail: `Refused: ${code}` } });

async function look({ kind, bytes }) {
  if (kind === 'pdf') return /\((.*)\) Tj/.exec(String(bytes))[1];
  const { data, info } = await sharp(bytes).raw().toBuffer({ resolveWithObject: true });
  const lastRow = data.subarray(-3 * info.width);
  return [0, 1, 2, 3, 4].map((n) => NAMES[[...lastRow.subarray((n * lastRow.length) / 5).subarray(0, 3)]]).join(' ');
}

/** Runs the checks on a model that does everything right, but for `faults`: what differs in each kind of reply. */
async function checked({ claims, unmatched = 0, all, ...faults } = {}) {
  const requests = [];
  async function ask(request) {
    const last = request.history.at(-1);
    const kind = last.media?.[0].kind ?? (last.role === 'tool' ? 'second' : requests.length ? 'again' : 'first');
    const callId = `call-${requests.push(request)}`;
    if (faults[kind]?.code) return faults[kind];
    const opens = ['first', 'again'].includes(kind);
    return {
      ...{ callId, costUsd: '0.01', textMode: request.textMode, finish: 'stop' },
      text: last.media ? await look(last.media[0]) : last.text,
      reasoning: 'Both are prime.',
      toolCalls: opens ? reading('53.txt', '59.txt') : [],
      usage: kind === 'first' ? counts(9000) : counts(200, 8900),
      ...all,
      ...faults[kind],
    };
  }
  const found = await runChecks({ ...CLAIMS, ...claims }, TOOL_SPECS, { ask, countUnmatched: async () => unmatched });
  const named = (wanted) => found.checks.filter(({ status }) => status === wanted).map(({ name }) => name);
  return { ...found, requests, failed: named('failed'), skipped: named('skipped') };
}

test('a model that does everything right passes every check, in four calls with the real tools', async () => {
  const found = await checked();
  expect(found).toMatchObject({ failed: [], skipped: [], calls: 4, costUsd: '0.04' });
  for (const request of found.requests) expect(request).toMatchObject({ tools: TOOL_SPECS, outputCap: 4096 });
});

const NO_CACHE = { claims: { hasCachePrice: false } };

test.each([
  [['tool call'], /--text-mode/, { first: { toolCalls: [] } }],
  [['tool call'], /--text-mode/, { first: { toolCalls: [{ ...reading('53.txt')[0], malformed: 'not JSON' }] } }],
  [['tool call'], /valid credential/, { first: refusing('provider_auth') }],
  [['tool call'], /Raise the budget/, { first: { code: 'budget_exceeded', detail: 'Spent.' } }],
  [['tool call'], /is loaded/, { first: { finish: 'cancelled' } }],
  [['parallel calls'], /parallel_tool_calls/, { first: { toolCalls: reading('53.txt', '53.txt') } }],
  [['second step'], /chat template/, { second: { text: 'I see no result.' } }],
  [['second step'], /chat template/, { second: { text: '', toolCalls: reading('53.txt') } }],
  [['second step', 'reasoning'], /--save/, { second: refusing('reasoning_refused') }],
  [['reasoning'], /--no-reasons/, { first: { reasoning: '' } }],
  [['cache'], /cache_control/, { all: { usage: counts(9000) } }],
  [['cache'], /cache_control/, { all: { usage: counts(9000, 150) } }],
  [['image'], /p\/m --no-vision/, { image: { text: 'Red, red, red, red and red.' } }],
  [['image'], /p\/m --no-vision/, { image: refusing('provider_rejected') }],
  [['image'], /p\/m --no-vision/, { image: refusing('provider_unavailable') }],
  [['pdf'], /p\/m --no-pdf/, { pdf: { text: 'The code is 000000.' } }],
  [['pdf'], /in a minute/, { pdf: refusing('provider_rate_limit') }],
  [['usage'], /usage in streams/, { pdf: { usage: null } }],
  [['usage'], /cutting prompts/, { all: { usage: counts(512) } }],
  [['usage'], /twice or not at all/, { second: { usage: counts(9100, 8900) } }],
  [['usage'], /twice or not at all/, { ...NO_CACHE, second: { usage: counts(200) } }],
  [['ledger'], /--save/, { unmatched: 1 }],
  [['ledger'], /--input-price/, { all: { costUsd: null } }],
])('%j fails, with the remedy %s', async (names, remedy, faults) => {
  const { checks, failed } = await checked(faults);
  expect(failed).toEqual(names);
  expect(checks.flatMap((check) => check.remedy ?? [])).toEqual(names.map(() => expect.stringMatching(remedy)));
});

test('what a model does not claim is skipped with the reason, and costs no call', async () => {
  const claims = { hasCachePrice: false, whyNoReasoning: 'No thinker.', whyNotShown: ({ kind }) => `No ${kind}.` };
  const { checks, calls, failed } = await checked({ claims, all: { reasoning: '', usage: counts(9000) } });
  expect([calls, failed]).toEqual([2, []]);
  expect(checks.filter(({ status }) => status === 'skipped').map(({ detail }) => detail)).toEqual([
    'No thinker.',
    expect.stringMatching(/no lower price/),
    'No image.',
    'No pdf.',
  ]);
});

test('nothing more is sent after a first request that fails', async () => {
  const { requests, skipped } = await checked({ first: refusing('provider_credit') });
  expect([requests.length, skipped.length]).toEqual([1, 8]);
});

test('a cache that is slow to fill gets one more request', async () => {
  const cold = { usage: counts(9100) };
  expect(await checked({ second: cold, image: cold, pdf: cold })).toMatchObject({ failed: [], calls: 5 });
});

test('a server that refuses tools is tested in text mode', async () => {
  const { requests, failed } = await checked({ first: refusing('tools_unsupported') });
  expect([requests.map(({ textMode }) => textMode), failed]).toEqual([[false, true, true, true, true], []]);
});

test('a small window gets only the tools that a turn would keep', async () => {
  const { requests } = await checked({ claims: { contextWindow: 8192 } });
  expect(requests[0].tools).toEqual(TOOL_SPECS.filter(({ needsRoom }) => !needsRoom));
});
