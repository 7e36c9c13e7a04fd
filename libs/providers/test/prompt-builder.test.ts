import { DIALECTS } from '@muster/dialects';
import { z } from 'zod';
import { PromptBuilder } from '../src/prompt.ts';
import { endpointFor, REQUEST } from './support.ts';

const tools = [{ name: 'look', description: 'Looks.', arguments: z.object({}) }];
const step = (id) => [
  { role: 'assistant', text: '', reasoning: '', model: 'p/m', toolCalls: [{ id, name: 'look', arguments: {} }] },
  { role: 'tool', callId: id, name: 'look', status: 'ok', text: `Saw ${id}.` },
];
const whole = [...REQUEST.history, ...step('a'), { role: 'user', text: 'More' }, ...step('b'), ...step('c')];

test.each(Object.keys(DIALECTS))(
  'in %s, a request that builds on earlier ones is the same as a fresh one',
  (dialect) => {
    const usual = endpointFor(dialect);
    const other = endpointFor(dialect, { model: { id: 'mistral-large' }, providerId: 'mistral' });
    const compacted = [{ role: 'user', text: 'In short' }, ...whole.slice(4)];
    const requests = [
      ...[1, 3, 4, 6, 8, 3].map((length) => [usual, whole.slice(0, length)]),
      [other, whole],
      [other, compacted],
      [usual, compacted],
    ];
    const kept = new PromptBuilder();
    for (const [endpoint, history] of requests) {
      const json = (builder) =>
        JSON.stringify(DIALECTS[dialect].encode(endpoint, builder.build(endpoint, { ...REQUEST, history, tools })));
      expect(json(kept)).toBe(json(new PromptBuilder()));
    }
  },
);
