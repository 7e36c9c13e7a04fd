import { NO_INTENT, stamp, USUAL_WORKSPACE } from '@muster/contracts';
import { z } from 'zod';
import { drive } from '../src/drive.ts';
import { giveUp } from '../src/give-up.ts';
import { LeaseLostError, SessionLog } from '../src/session-log.ts';
import { EMPTY_SESSION } from '../src/state.ts';

export const tool = (name, tier) => ({
  name,
  description: '',
  arguments: z.looseObject({}),
  tier,
  repeatable: tier === 'read',
});
const TOOLS = [tool('look', 'read'), tool('act', 'exec')];

export const answer = (text, ...names) => ({
  text,
  reasoning: '',
  toolCalls: names.map((name) => ({ name, arguments: {} })),
  finish: names.length ? 'tool_calls' : 'stop',
  usage: null,
});

/**
 * One session, with its store, provider and runner in memory. `trouble` is asked at each point where the loop
 * touches the world, and may answer 'crash', 'lose-reply', 'runner-dies', 'steer', 'queue' or 'cancel'.
 * With 'no-room' a write that would take a hold is refused.
 * With 'give-up' the worker crashes, and the turn is failed as one that keeps killing workers is.
 */
export class Simulation {
  log = [];
  requests = [];
  /** How often each call was really run. */
  runs = new Map();
  commits = 0;
  /** The calls whose holds were taken ahead of their starts, each with the log's length then. */
  holds = new Map();
  #time = 0;
  #ids = 0;
  #epoch = 0;
  #runner = { id: 'runner-0', results: new Map() };

  /** `terms` are those of each turn, `whenParked` gives the inputs that a parked session gets, and `features` may be a function. */
  constructor({
    reply,
    trouble = () => undefined,
    mode = 'auto',
    terms,
    features = [],
    tools = [],
    ownTools = [],
    settings,
    whenParked = () => [],
  }) {
    Object.assign(this, { reply, trouble, mode, terms, features, tools: [...TOOLS, ...tools], ownTools, whenParked });
    this.settings = { ...USUAL_WORKSPACE, ...settings };
  }

  of(type) {
    return this.log.filter((event) => event.type === type);
  }

  queue() {
    const text = this.#newId();
    this.input({
      type: 'turn.queued',
      turnId: text,
      userId: 'u',
      text,
      whenBusy: 'queue',
      model: 'p/m',
      fallbacks: ['p/spare'],
      mode: this.mode,
      maxSteps: 3,
      intent: NO_INTENT,
      tools: null,
      programs: true,
      ...this.terms,
    });
  }

  /** What another writer appends, such as a person's decision. */
  input(draft) {
    this.log.push(...stamp([draft], this.log.length, 'some time'));
  }

  /** Starts one worker after another until the session has nothing left to do. */
  async settle() {
    for (let workers = 0; workers < 1000; workers++) {
      const wakeAt = await this.#work().catch((error) => {
        if (!(error instanceof LeaseLostError)) throw error;
        return 'at once';
      });
      const inputs = wakeAt === 'at once' ? [] : this.whenParked(this);
      for (const input of inputs) this.input(input);
      if (inputs.length) continue;
      if (!wakeAt) return;
      this.#time = Math.max(this.#time + 60_000, Date.parse(wakeAt) || 0);
    }
    throw new Error('The session never settled.');
  }

  #newId() {
    return `id-${++this.#ids}`;
  }

  async #work() {
    const epoch = ++this.#epoch;
    const halt = new AbortController();
    const clock = {
      now: () => new Date(this.#time),
      after(_, callback) {
        const timer = setImmediate(callback);
        return () => clearImmediate(timer);
      },
    };

    const point = async () => {
      const trouble = halt.signal.aborted ? 'crash' : this.trouble();
      const open = this.of('turn.started').find(
        ({ turnId }) => !this.of('turn.finished').some((e) => e.turnId === turnId),
      );
      if (trouble === 'give-up' && open && owned) {
        const own = this.log.filter(({ turnId }) => turnId === open.turnId);
        const step = own.slice(
          Math.max(
            own.findLastIndex(({ type }) => type === 'model.started'),
            0,
          ),
        );
        for (const draft of giveUp(open.turnId, step, { code: 'too_many_crashes', detail: '' })) this.input(draft);
      }
      if (trouble === 'crash' || trouble === 'give-up') {
        halt.abort();
        throw new LeaseLostError();
      }
      if (trouble === 'runner-dies') this.#runner = { id: this.#newId(), results: new Map() };
      if (trouble === 'queue') this.queue();
      if (trouble === 'steer' && open)
        this.input({ type: 'turn.steered', turnId: open.turnId, userId: 'u', text: this.#newId(), intent: NO_INTENT });
      if (trouble === 'cancel' && open) this.input({ type: 'turn.cancel_requested', turnId: open.turnId, userId: 'u' });
      if (trouble === 'cancel') await log.readOn();
      if (trouble === 'slow') await new Promise((resolve) => setImmediate(resolve));
      return trouble;
    };

    let owned = true;
    const journal = {
      load: async (reduce) => ({ state: this.log.reduce(reduce, EMPTY_SESSION), seq: this.log.length }),
      read: async (afterSeq) => ({ events: this.log.slice(afterSeq), owned: owned && epoch === this.#epoch }),
      append: async ({ afterSeq, events, release }) => {
        const trouble = await point();
        if (!owned || epoch !== this.#epoch || afterSeq !== this.log.length) return 'conflict';
        const isHeld = ({ type, holdUsd, callId }) => type !== 'model.started' || !holdUsd || this.holds.has(callId);
        if (trouble === 'no-room' && !events.every(isHeld)) return 'over-budget';
        this.log.push(...events);
        this.commits++;
        owned = !release;
        // Once it is released, an input would wake another worker, which `settle` does not model.
        if (owned && (await point()) === 'lose-reply') throw new Error('lost');
        return 'stored';
      },
      stored() {},
    };

    const call = async (request) => {
      await point();
      this.requests.push({ ...request, callId: this.of('model.started').at(-1).callId });
      await point();
      return this.reply(request, this.requests.length - 1);
    };
    const locate = async () => {
      await point();
      return this.#runner.id;
    };
    const run = async ({ id, runner, arguments: args }) => {
      await point();
      if (runner !== this.#runner.id) return 'lost';
      const { results } = this.#runner;
      if (!results.has(id)) this.runs.set(id, (this.runs.get(id) ?? 0) + 1);
      results.set(id, { result: { status: 'ok', text: 'done', structuredContent: args } });
      await point();
      return runner === this.#runner.id ? results.get(id) : 'lost';
    };

    const world = {
      clock,
      newId: () => this.#newId(),
      random: () => 0,
      mayAct: async () => true,
      models: {
        reserve: async () => ({
          name: 'p/m',
          sight: { takes: () => false, mediaBytes: 0 },
          tariff: { prices: { input: '1', output: '1' }, factor: '1' },
          tuning: {},
          programs: true,
          call,
          fullAnswerTokens: () => 1,
          hold: async (callId, ask) => {
            this.holds.set(callId, this.log.length);
            return { usd: ask.full };
          },
          noteBudgeted() {},
        }),
      },
      runners: {
        locate,
        inspect: async () => ({ runner: await locate(), targets: [] }),
        run,
        placeholderProblem: async () => undefined,
        brief: async () => ({ instructions: [], skills: [] }),
        findLostCalls: async () => [],
        closeTurn: async () => ({ fileCount: 0 }),
      },
      settings: this.settings,
      policy: async () => ({ settings: this.settings, rules: [] }),
      tools: this.tools,
      ownTools: [tool('bash', 'exec'), tool('check_file', 'read'), ...this.ownTools],
      publish() {},
    };
    const features = Array.isArray(this.features)
      ? this.features
      : this.features(this, { point, runners: world.runners });
    const log = new SessionLog(journal, clock, halt.signal, features);
    return drive(log, world, () => false);
  }
}

export async function simulate(options) {
  const session = new Simulation(options);
  session.queue();
  await session.settle();
  return session;
}
