import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { EMPTY_SESSION, reducerOf } from '@muster/core';
import * as fc from 'fast-check';
import { answer, tool } from '../../../core/test/simulation.ts';
import { checklistFeature } from '../../checklist/loop/index.ts';
import { pluginHooksFeature } from '../../extensions/loop/plugin-hooks.ts';
import { knowledgeFeature } from '../../knowledge/loop/feature.ts';
import { memoryFeature } from '../../memory/loop/recall.ts';
import { repeatsFeature } from '../../repeats/loop/index.ts';
import { terminalsFeature } from '../../terminals/loop/index.ts';
import { featuresFor, REPLIES, run, TERMS, TOOLS, troubles } from './simulated.ts';

const reduce = reducerOf([
  ...featuresFor({}, { runners: {} }),
  memoryFeature({}),
  knowledgeFeature(),
  terminalsFeature(),
  repeatsFeature,
  checklistFeature,
  pluginHooksFeature([]),
]);

const PLANNING = {
  ...answer('', 'update_plan'),
  toolCalls: [{ name: 'update_plan', arguments: { plan: [{ step: 'half \ud83d and \0', status: 'pending' }] } }],
};
const SAVINGS = { messagesCompacted: 1, messagesDropped: 0, tokensSaved: 1, filesSaved: 0 };
const COMPACTED = { type: 'context.compacted', cause: 'limit', trimmedUpTo: 2, ...SAVINGS };
const ENTRY = { id: 'entry', scope: 'session', kind: 'fact', text: 'remembered', shown: 'full' };

/** What the simulated loop never logs. Each may come at any point of a turn. */
const OTHER_EVENTS = [
  COMPACTED,
  { ...COMPACTED, removed: { by: 'summary', upTo: 2, kept: [0], text: 'So far.' } },
  { type: 'topic.followed', topic: 'new', parts: ['a topic'], stamp: '1' },
  { type: 'memory.recalled', matches: [ENTRY], standing: { entries: [ENTRY], more: 0 } },
  { type: 'knowledge.recalled', passages: [{ id: 1, collection: 'c', path: 'a.md', text: 'known' }] },
  { type: 'instructions.followed', folder: '', path: 'AGENTS.md', digest: 'd', text: 'Be brief.' },
  { type: 'roles.listed', names: ['one'], text: 'Roles' },
  { type: 'index.listed', text: 'Skills' },
  { type: 'program.stored', changes: [['key', '1']] },
  { type: 'model.started', callId: 'plain', programs: false },
  { type: 'hooks.ran', point: 'before_model', rewrite: { replace: [['a', 'b']] } },
  { type: 'terminal.changes', until: 1, count: 1, paths: ['a'] },
  { type: 'turn.steered', text: 'See.', attachments: [{ path: '/session/a.txt', text: 'attached' }] },
];

/** It shows classes and functions, which a checkpoint would lose. */
const shown = (state) =>
  inspect(state, { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Number.POSITIVE_INFINITY });

function slicesInSource() {
  const folder = fileURLToPath(new URL('../..', import.meta.url));
  const texts = fs
    .globSync(['*/{loop,worker}/**/*.ts', '../core/src/**/*.ts'], { cwd: folder })
    .map((path) => fs.readFileSync(folder + path));
  return [...texts.join().matchAll(/(session|turn)Slice(?:<.*>)?\(\s*'(\w+)'/g)].map(([, of, name]) => `${of} ${name}`);
}

test("a checkpoint and the rest of the log give the whole log's state, in every feature's slice", async () => {
  const reached = new Set();
  const script = fc.array(fc.constantFrom(...REPLIES, PLANNING));
  const others = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...OTHER_EVENTS)), { maxLength: 12 });

  const holds = async (list, replies, terms, added, every) => {
    const ahead = [...list];
    const session = await run({
      trouble: () => ahead.shift(),
      reply: (_, n) => replies[n] ?? answer('done'),
      tools: [...TOOLS, tool('update_plan', 'read')],
      terms,
    });
    const log = JSON.parse(JSON.stringify(session.log));
    for (const [at, event] of added) log.splice(at % log.length, 0, { turnId: log[at % log.length].turnId, ...event });

    let whole = EMPTY_SESSION;
    let resumed = EMPTY_SESSION;
    for (const [at, event] of log.entries()) {
      // A turn's slices go with its end.
      if (event.type === 'turn.finished') expect(shown(resumed)).toBe(shown(whole));
      whole = reduce(whole, event);
      resumed = reduce(resumed, event);
      if ((at + 1) % every) continue;
      resumed = deserialize(serialize(resumed));
      for (const name of Object.keys(resumed.slices)) reached.add(`session ${name}`);
      for (const name of Object.keys(resumed.turn?.slices ?? {})) reached.add(`turn ${name}`);
    }
    expect(shown(resumed)).toBe(shown(whole));
  };
  await fc.assert(
    fc.asyncProperty(troubles, script, fc.constantFrom(...TERMS), others, fc.integer({ min: 1, max: 12 }), holds),
    { numRuns: Number(process.env.RUNS ?? 400), seed: Number(process.env.SEED ?? 1) },
  );
  // For a new slice, add its feature to `reduce` and an event that sets it to OTHER_EVENTS.
  expect([...reached].sort()).toEqual(slicesInSource().sort());
});

test('after a compaction, the state of a thousand turns is no larger than that of ten', async () => {
  const said = 'An answer. '.repeat(100);
  const { log } = await run({ reply: (_, n) => (n ? answer(said) : answer(said, 'look', 'wait')) });
  const turn = JSON.stringify(log);
  function sizeAfter(turns) {
    let state = EMPTY_SESSION;
    for (let n = 1000; n < 1000 + turns; n++)
      for (const event of JSON.parse(turn.replaceAll('id-', `id-${n}-`))) {
        const removed = { by: 'summary', upTo: state.history.length, kept: [], text: 'So far.' };
        if (event.type === 'turn.finished') state = reduce(state, { ...COMPACTED, turnId: event.turnId, removed });
        state = reduce(state, event);
      }
    return serialize(state).length;
  }
  expect(log.map(({ type }) => type)).toContain('child.finished');
  expect(sizeAfter(1000)).toBeLessThanOrEqual(sizeAfter(10) + 16);
});
