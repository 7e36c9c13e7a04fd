import { StreamPosition } from '../src/streams/stream-position.ts';

const delta = (offset, text) => ({ type: 'text.delta', callId: 'c', offset, text });

test('a client gets each event and each character once, and a gap is noticed', () => {
  const position = new StreamPosition(4);
  const outcome = (event) => {
    const step = position.advance({ event, json: JSON.stringify(event) });
    return step.kind === 'send' ? JSON.parse(/data: (.*)/.exec(step.frame)[1]) : step.kind;
  };
  const started = { type: 'model.started', callId: 'c', seq: 5 };
  const finished = { type: 'model.finished', callId: 'c', seq: 6 };
  const story = [
    [delta(0, 'early'), 'skip'],
    [finished, 'log-gap'],
    [started, started],
    [started, 'skip'],
    [delta(0, 'ab'), delta(0, 'ab')],
    [delta(3, 'd'), 'text-gap'],
    [delta(0, 'abcd'), delta(2, 'cd')],
    [delta(0, 'abcd'), 'skip'],
    [{ type: 'log.grew', seq: 6 }, 'log-gap'],
    [finished, finished],
    [delta(4, 'late'), 'skip'],
  ];
  expect(story.map(([item]) => outcome(item))).toEqual(story.map(([, expected]) => expected));
});
