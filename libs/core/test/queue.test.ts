import { reducerOf } from '../src/fold/fold.ts';
import { next } from '../src/next.ts';
import { EMPTY_SESSION } from '../src/state.ts';

const queued = (turnId, terms) => ({ type: 'turn.queued', turnId, text: turnId, fallbacks: [], ...terms });
const ran = (turnId, status) => [
  { type: 'turn.started', turnId },
  { type: 'turn.finished', turnId, status },
];
const NOW = '2030-01-01T00:00:00.000Z';
const until = '2030-01-02T00:00:00.000Z';
const FAILED = [queued('a'), queued('b', { afterFailure: 'wait' }), ...ran('a', 'failed')];
const HELD = [...FAILED, { type: 'turn.held', turnId: 'b', until }];
const moveAfter = (log, now = NOW) => next(log.reduce(reducerOf([]), EMPTY_SESSION), now, []);

test('a held turn is told so, holds no worker, and ends after a day', () => {
  expect(moveAfter(FAILED).events).toEqual([HELD.at(-1)]);
  expect(moveAfter(HELD)).toEqual({ kind: 'park', until });
  expect(moveAfter(HELD, until).events).toEqual([{ type: 'turn.finished', turnId: 'b', status: 'cancelled' }]);
});

test.each([
  [{}, 'completed', 'append'],
  [{}, 'cancelled', 'park'],
  [{}, 'failed', 'park'],
  [{ run: {} }, 'completed', 'park'],
  [{ round: {} }, 'completed', 'park'],
  [{ from: {} }, 'completed', 'park'],
])('a turn with %j passes a held one, and once it has %s the move is %s', (terms, status, kind) => {
  const log = [...HELD, queued('c', terms)];
  expect(moveAfter(log).events).toEqual([{ type: 'turn.started', turnId: 'c' }]);
  expect(moveAfter([...log, ...ran('c', status)]).kind).toBe(kind);
});
