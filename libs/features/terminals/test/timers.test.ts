import { jest } from '@jest/globals';
import { Masker } from '@muster/secrets';
import { MaskedOutput } from '../gateway/masked-output.ts';
import { OpenTerminal } from '../runner/open-terminal.ts';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function masking() {
  const sent = [];
  const masker = new Masker('00', ['quartz-4417-lantern']);
  return {
    sent,
    output: new MaskedOutput(
      () => masker,
      (...piece) => sent.push(piece),
    ),
  };
}

test('a key that could begin a secret is echoed at once', () => {
  const { sent, output } = masking();
  output.typed('q');
  output.write('q', 1);
  expect(sent).toEqual([['q', 1]]);
});

test('a secret in two pieces is masked, and a new connection would get it whole', () => {
  const { sent, output } = masking();
  output.typed('\r');
  output.write('key quartz-44', 13);
  expect(sent).toEqual([['key ', 4]]);
  output.write('17-lantern\r\n', 25);
  expect(sent[1]).toEqual([expect.not.stringMatching(/quartz|lantern/), 25]);
});

test('a prompt that only looks like the start of a secret is shown after all', () => {
  const { sent, output } = masking();
  output.write('Press q', 7);
  jest.runAllTimers();
  expect(sent).toEqual([
    ['Press ', 6],
    ['q', 7],
  ]);
});

test('a shell ends half an hour after its last client has left, with its changes stored first', async () => {
  const steps = [];
  const nothing = async () => {};
  const tracked = { snapshot: nothing, close: async () => steps.push('stored') };
  const copy = {
    hold: () => ({ [Symbol.dispose]: () => steps.push('let go') }),
    secretFiles: { scanEverywhere: nothing },
    tracker: { trackShell: async () => tracked },
  };
  const start = async (_, { signal }) => ({
    ended: new Promise((resolve) => signal.addEventListener('abort', () => resolve({ why: signal.reason }))),
  });
  const copies = { open: async () => copy, checkBeforeChange: nothing, pushSoon: nothing };
  const terminal = new OpenTerminal({ size: {}, copy: {} }, copies, {
    personalShell: () => ({ start }),
    saved: { fetch: nothing },
  });
  await terminal.started;
  terminal.countClients(1);
  await jest.advanceTimersByTimeAsync(60 * 60_000);
  terminal.countClients(-1);
  await jest.advanceTimersByTimeAsync(29 * 60_000);
  expect(steps).toEqual([]);
  await jest.advanceTimersByTimeAsync(60_000);
  await terminal.ended;
  expect([steps, terminal.process.scrollback.exit.why]).toEqual([
    ['stored', 'let go'],
    expect.stringMatching(/30 minutes/),
  ]);
});
