import { setTimeout as sleep } from 'node:timers/promises';
import { refuse, say } from '@muster/testkit';
import { randomOf } from './random.ts';

const pause = (ms) => ({
  get opened() {
    return sleep(ms);
  },
});

/** Each line that it has a command append is new, so one that is there twice was run twice. */
const append = (line) => `echo ${line} >> effects`;
const CALLS = [
  (line) => [{ call: 'bash', args: { command: append(line()) } }],
  (line) => [{ call: 'bash', args: { command: `${append(line())}; sleep 1.2` } }],
  (line) => [
    { call: 'bash', args: { command: `sleep 0.5; ${append(line())}` } },
    { call: 'list_dir', args: {} },
  ],
  // Reads are run before they are stored.
  () => [{ call: 'list_dir', args: {} }],
  (line) => {
    const input = `await tools.list_dir({}).catch(text); await tools.bash({ command: '${append(line())}' }).catch(text);`;
    return [{ call: 'run_code', args: { input } }];
  },
  // A rule has this one ask.
  (line) => [{ call: 'bash', args: { command: `echo ${line()} | tee -a effects` } }],
  (line) => {
    const commands = [append(line()), `echo ${line()} | tee -a effects`, append(line())];
    const input = `for (const command of ${JSON.stringify(commands)}) await tools.bash({ command }).catch(text);`;
    return [{ call: 'run_code', args: { input } }];
  },
];

const delegating = (subject) => [
  ...[1, 2].map(() => ({ call: 'spawn_agent', args: { task: `Help ${subject}` } })),
  { call: 'agent', args: { action: 'wait' } },
];

const PLAN = JSON.stringify({
  steps: [
    { id: 'a', title: 'Write', task: 'Go.', checks: [{ kind: 'command', command: 'true' }] },
    ...['b', 'c'].map((id) => ({
      id,
      title: 'Read',
      task: 'Go.',
      dependsOn: ['a'],
      readOnly: true,
      checks: [{ kind: 'exists', path: '.' }],
    })),
    { id: 'd', title: 'Write', task: 'Go.', dependsOn: ['b', 'c'], checks: [{ kind: 'command', command: 'true' }] },
  ],
});

/** A person's message names its session, and so does a child's task. A run's first names its schedule and due time. */
export const subjectOf = (text) =>
  /^(?:Task \d+ of|Help) (\S+)|(?:schedule|trigger) "(\S+)", (?:due|for a delivery that came) at (\S+)\./m
    .exec(text)
    ?.slice(1)
    .filter(Boolean)
    .join(' ');

/** Plays the model, with a provider's own faults, and keeps a note of each request. */
export class Provider {
  requests = [];
  faults = {};
  #lines = 0;
  #serials = new WeakMap();

  constructor(model, seed, isFaulty) {
    Object.assign(this, { seed, isFaulty });
    const { baseUrl, requests } = model.add((body, _) => this.#reply(body));
    Object.assign(this, { baseUrl, received: requests });
  }

  /** Notes what has arrived, also what the scripted model refused by itself, and lets the bodies go. */
  collect() {
    for (const { body } of this.received.splice(0)) {
      const subject = body.messages.map(({ role, content }) => role === 'user' && subjectOf(content)).find(Boolean);
      const shape = body.messages.map((one) => ({
        role: one.role,
        answers: one.tool_call_id,
        calls: one.tool_calls?.map(({ id }) => id),
      }));
      this.requests.push({ subject, shape: JSON.stringify(shape), serial: this.#serials.get(body) });
    }
    return this.requests;
  }

  #reply(body) {
    // The count of input tokens, by which a row of the ledger is matched to its request.
    const serial = 1000 + ++this.#lines;
    this.#serials.set(body, serial);
    this.collect();
    const { messages } = body;
    const task = messages.findLastIndex(({ role, content }) => role === 'user' && subjectOf(content));
    const step = messages.slice(task).filter(({ role }) => role === 'assistant').length;
    const random = randomOf(this.seed, `request ${serial}`);
    const { content } = messages[task];
    // A person's steer reaches the planner and the steps too, and leaves them what they are.
    const said = (pattern) => messages.some((one) => one.role === 'user' && pattern.test(one.content));
    const [isPlanner, isChild] = [said(/^Break this goal/), said(/^Help|<your_step>/)];
    const isLast = isPlanner || step >= (isChild ? 1 : 4) || (step > 0 && random.chance(0.4));
    const delegates = !isChild && content.startsWith('Task') && random.chance(0.1);
    const calls = () =>
      delegates ? delegating(subjectOf(content)) : random.pick(CALLS)(() => `line-${++this.#lines}`);
    const pieces = ['Let me ', pause(random.between(0, 400)), isPlanner ? PLAN : 'see.', ...(isLast ? [] : calls())];
    const usage = { prompt_tokens: serial, completion_tokens: 10 };

    const fault = this.isFaulty && random.chance(0.06) && random.pick(['429', 'cut', 'stall']);
    if (fault) this.faults[fault] = (this.faults[fault] ?? 0) + 1;
    if (fault === '429') return refuse(429, 'Slow down.', { 'retry-after': '1' });
    if (fault === 'cut') return say(...pieces.slice(0, random.pick([1, 3, 9])), { cut: true });
    return { ...say(...(fault ? pieces.toSpliced(1, 0, pause(random.between(3000, 12_000))) : pieces)), usage };
  }
}
