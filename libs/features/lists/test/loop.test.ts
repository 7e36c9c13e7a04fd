// The loop with every source of steps and every executor, under crashes and inputs at any point.
import * as fc from 'fast-check';
import { answer } from '../../../core/test/simulation.ts';
import { HAVE_EFFECTS, OWN_TOOLS, PLUGIN, REPLIES, run, TERMS, TOOLS, troubles } from './simulated.ts';

const idsOf = (events, field = 'callId') => events.map((event) => event[field]).sort();

function expectEachBeginningToHaveOneEnd(session, calls) {
  expect(session.log.map((event) => event.seq)).toEqual(session.log.map((_, index) => index + 1));
  expect(idsOf(session.of('turn.finished'), 'turnId')).toEqual(idsOf(session.of('turn.queued'), 'turnId'));
  expect(idsOf(session.of('model.finished'))).toEqual(idsOf(session.of('model.started')));
  expect(idsOf(session.of('tool.finished'))).toEqual(idsOf(calls, 'id'));
}

function expectNothingTwice(session, calls) {
  expect(new Set(idsOf(session.requests)).size).toBe(session.requests.length);
  const started = idsOf(session.of('tool.started'));
  for (const { id, name } of calls.filter((call) => session.runs.has(call.id))) {
    const starts = started.filter((callId) => callId === id).length;
    const isHeard = session.of('tool.finished').some(({ callId, status }) => callId === id && status === 'ok');
    // A read whose result was lost may have left no trace.
    expect(isHeard || HAVE_EFFECTS.includes(name) ? [1] : [0, 1]).toContain(starts);
    if (HAVE_EFFECTS.includes(name)) expect(session.runs.get(id)).toBe(1);
  }
}

function expectHistoriesToOnlyGrow({ requests }) {
  for (const [n, { history }] of requests.entries()) {
    const paired = history
      .filter((m) => m.role !== 'tool')
      .flatMap((m) => [m.role, ...(m.toolCalls ?? []).map((call) => call.id)]);
    expect(history.map((m) => m.callId ?? m.role)).toEqual(paired);
    const earlier = requests[n - 1]?.history ?? [];
    expect(history.slice(0, earlier.length)).toEqual(earlier);
  }
}

test('with no trouble, every source and every executor gets its calls done', async () => {
  const done = new Set();
  for (const terms of TERMS)
    for (const reply of REPLIES) {
      const session = await run({ terms, reply: (_, n) => (n ? answer('done') : reply) });
      expect(session.of('turn.finished')).toMatchObject([{ status: 'completed' }]);
      for (const { name, status } of session.of('tool.finished')) if (status === 'ok') done.add(name);
    }
  const all = [...TOOLS, ...OWN_TOOLS, PLUGIN].map(({ name }) => name);
  expect([...done].sort()).toEqual([...all, 'look', 'act', 'bash', 'check_file'].sort());
});

test('the promises hold whatever happens at any point of a turn', async () => {
  await fc.assert(
    fc.asyncProperty(
      troubles,
      fc.array(fc.constantFrom(...REPLIES)),
      fc.constantFrom(...TERMS),
      async (list, script, terms) => {
        const ahead = [...list];
        const session = await run({
          trouble: () => ahead.shift(),
          reply: (_, n) => script[n] ?? answer('done'),
          terms,
        });
        const calls = session.log.flatMap((event) => event.toolCalls ?? event.calls ?? []);
        expectEachBeginningToHaveOneEnd(session, calls);
        expectNothingTwice(session, calls);
        expectHistoriesToOnlyGrow(session);

        // A flow hands a steer to its children, and an outside agent gets it in a prompt.
        if (terms.flow || terms.agent) return;
        const completed = idsOf(
          session.of('turn.finished').filter(({ status }) => status === 'completed'),
          'turnId',
        );
        const heard = session.requests.at(-1)?.history.map((message) => message.text);
        for (const { turnId, text } of session.of('turn.steered'))
          if (completed.includes(turnId)) expect(heard).toContain(text);
      },
    ),
    { numRuns: Number(process.env.RUNS ?? 2000) },
  );
});
