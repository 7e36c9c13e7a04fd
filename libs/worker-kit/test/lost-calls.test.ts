import { Refusal } from '@muster/contracts';
import { SessionRunners } from '../src/runners/session-runners.ts';

function runnersThat(askAbout) {
  const placements = { find: async () => ({ runner: 'new', generation: 2 }), deadAmong: async () => ['dead'] };
  const services = { runners: { placements, askAbout }, policies: { masker: async () => ({ mask: (text) => text }) } };
  const claim = { copy: { id: 'copy', workspaceId: 'copy', source: { kind: 'empty' } } };
  return new SessionRunners(services, claim, new AbortController().signal, undefined, () => 'user');
}

const calls = [
  { callId: 'before', runner: 'dead' },
  { callId: 'in the worker', runner: 'none' },
  { callId: 'after', runner: 'new' },
];

test("a dead runner's calls count as kept only if the next runner says so", async () => {
  const answering = runnersThat(async () => ({ runner: 'new', copy: { generation: 2 }, reply: [] }));
  expect(await answering.findLostCalls('turn', calls)).toEqual([]);
  const failing = runnersThat(() => Promise.reject(new Refusal('unavailable', 'No answer.')));
  expect(await failing.findLostCalls('turn', calls)).toEqual(['before']);
});
