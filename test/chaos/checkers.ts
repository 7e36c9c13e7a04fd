// They use nothing of the product's code: only what is in its tables and files, and what the provider and the clients saw.
import { isDeepStrictEqual } from 'node:util';
import { subjectOf } from './provider.ts';

const tally = (values) => values.reduce((counts, value) => counts.set(value, (counts.get(value) ?? 0) + 1), new Map());
const ofType = (logs, ...types) => [...logs.values()].flat().filter(({ type }) => types.includes(type));
const callsIn = (logs) =>
  ofType(logs, 'model.finished', 'program.waiting', 'checks.started', 'setup.started', 'flow.started').flatMap(
    (event) => event.toolCalls ?? event.calls,
  );

const lineOf = ({ name, arguments: args }) => name === 'bash' && /line-\d+/.exec(args.command)?.[0];

function* onceEach(what, ids, events, field) {
  const counts = tally(events.map((event) => event[field]));
  for (const id of ids) if (counts.get(id) !== 1) yield `${id} has ${counts.get(id) ?? 0} ${what}`;
  for (const id of new Set(counts.keys()).difference(new Set(ids))) yield `${id} has ${what}, and no beginning`;
}

/** Each yields its violations. */
export const CHECKERS = {
  *'every accepted turn ended'({ logs, accepted }) {
    const peoples = new Map(accepted.map(({ sessionId }) => [sessionId, logs.get(sessionId)]));
    const inputs = ofType(peoples, 'turn.queued', 'turn.steered');
    const turnOf = new Map(inputs.map(({ text, turnId }) => [text, turnId]));
    const copies = tally(inputs.map(({ text }) => text));
    for (const { text, turnId } of accepted)
      if (copies.get(text) !== 1 || turnOf.get(text) !== turnId)
        yield `"${text}" is ${copies.get(text) ?? 0} times in the log`;
    const ends = ofType(logs, 'turn.finished');
    yield* onceEach(
      'ends',
      ofType(logs, 'turn.queued').map(({ turnId }) => turnId),
      ends,
      'turnId',
    );
    const failures = tally(ofType(logs, 'model.finished').flatMap(({ error, turnId }) => (error ? turnId : [])));
    const [started, stopped] = ['turn.started', 'turn.cancel_requested'].map(
      (type) => new Set(ofType(logs, type).map(({ turnId }) => turnId)),
    );
    for (const { turnId, status, error } of ends) {
      // Five of the provider's faults in a row do fail a turn.
      if (error && !(error.code.startsWith('provider_') && failures.get(turnId) >= 5))
        yield `${turnId} failed: ${error.detail}`;
      if (status === 'cancelled' && started.has(turnId) && !stopped.has(turnId))
        yield `${turnId} was cancelled by nobody`;
    }
  },

  *'each child was started once, and its end reached its parent once'({ logs }) {
    const given = ofType(logs, 'turn.queued').flatMap(({ from, turnId }) => (from ? turnId : []));
    yield* onceEach('starts', given, ofType(logs, 'child.started'), 'childTurnId');
    yield* onceEach('reports', given, ofType(logs, 'child.finished'), 'childTurnId');
    for (const [id, count] of tally(ofType(logs, 'child.started').map(({ callId }) => callId)))
      if (count > 1) yield `${id} started ${count} children`;
  },

  *'no side effect happened twice'({ effects }) {
    const lines = tally(effects);
    for (const [line, count] of lines) if (count > 1) yield `${line} was appended ${count} times`;
  },

  *'results tell the truth about side effects'({ logs, effects, deadRunners }) {
    const [lines, explained] = [new Set(effects), new Set()];
    const started = new Map(ofType(logs, 'tool.started').map(({ callId, runner }) => [callId, runner]));
    const results = new Map(ofType(logs, 'tool.finished').map((event) => [event.callId, event]));
    for (const { id, name, arguments: args } of callsIn(logs)) {
      const [line, result] = [lineOf({ name, arguments: args }), results.get(id)];
      // A run whose commands were all lost or refused has written nothing, and its check rightly says so.
      if (result?.status === 'error' && !/^Nothing was done|has not been written since\.$/.test(result.text))
        yield `${id} (${name}) failed: ${result.text}`;
      if (result?.status === 'unknown' && !(deadRunners.get(started.get(id)) <= Date.parse(result.at)))
        yield `${id} is unknown, and its runner lived`;
      if (!line) continue;
      const mayHaveRun = started.has(id) && !/^(Not run|Nothing was done)/.test(result?.text);
      if (mayHaveRun && result?.decided?.decision !== 'deny') explained.add(line);
    }
    for (const line of lines.difference(explained)) yield `${line} was appended by no call that had begun`;
  },

  *"every finished turn's files survive, but for what it was told that it had lost"({ logs, effects, sharesDisk }) {
    const lines = new Set(effects);
    const results = new Map(ofType(logs, 'tool.finished').map((event) => [event.callId, event]));
    const ends = new Map(ofType(logs, 'turn.finished').map(({ turnId, seq }) => [turnId, seq]));
    const told = new Set();
    for (const { code, turnId, seq, callIds } of ofType(logs, 'notice')) {
      if (code !== 'changes_lost') continue;
      if (sharesDisk) yield `${turnId} was told of a loss, although the runners share a disk`;
      for (const id of callIds) if (results.get(id)?.turnId === turnId && !(ends.get(turnId) < seq)) told.add(id);
    }
    for (const call of callsIn(logs))
      if (lineOf(call) && results.get(call.id)?.status === 'ok' && !lines.has(lineOf(call)) && !told.has(call.id))
        yield `${call.id} is ok, ${lineOf(call)} is missing, and nobody was told`;
  },

  *'each log has no gaps'({ logs, lastSeqs }) {
    for (const [id, log] of logs)
      if (log.length !== lastSeqs.get(id) || log.some(({ seq }, at) => seq !== at + 1)) yield `${id} has a gap`;
  },

  *'every call has one result'({ logs }) {
    yield* onceEach(
      'results',
      callsIn(logs).map(({ id }) => id),
      ofType(logs, 'tool.finished'),
      'callId',
    );
    yield* onceEach(
      'answers',
      ofType(logs, 'model.started').map(({ callId }) => callId),
      ofType(logs, 'model.finished'),
      'callId',
    );
    for (const [id, count] of tally(ofType(logs, 'tool.started').map(({ callId }) => callId)))
      if (count > 1) yield `${id} started ${count} times`;
  },

  *'the provider saw only valid histories'({ requests }) {
    for (const { subject, shape } of requests) {
      const messages = JSON.parse(shape);
      const proper = messages.filter(({ role }) => role !== 'tool').flatMap(({ role, calls = [] }) => [role, ...calls]);
      const ids = messages.flatMap(({ calls = [] }) => calls);
      if (
        !isDeepStrictEqual(
          messages.map(({ role, answers }) => answers ?? role),
          proper,
        ) ||
        new Set(ids).size < ids.length
      )
        yield `${subject} sent ${shape}`;
    }
  },

  *'the ledger has one row for each request'({ logs, requests, rows }) {
    const subjects = new Map(
      [...logs].map(([id, [first]]) => [
        id,
        first?.run ? `${first.run.name} ${first.run.dueAt}` : subjectOf(first?.text ?? ''),
      ]),
    );
    const [sent, booked] = [
      Map.groupBy(requests, ({ subject }) => subject),
      Map.groupBy(rows, (row) => subjects.get(row.session_id)),
    ];
    for (const subject of new Set([...sent.keys(), ...booked.keys()])) {
      const [asked, own] = [sent.get(subject) ?? [], booked.get(subject) ?? []];
      // A person's cancel can also stop a request on its way, before anything has come back.
      const unsure = own.filter(
        (row) => row.outcome === 'unknown' || (row.outcome === 'cancelled' && row.first_token_ms === null),
      );
      if (own.length < asked.length || own.length - unsure.length > asked.length)
        yield `${subject} sent ${asked.length} requests, and has the rows ${own.map((row) => row.outcome)}`;
      const serials = new Set(asked.map(({ serial }) => serial));
      for (const row of own)
        if (row.outcome === 'ok' && !serials.delete(Number(row.input))) yield `${row.id} matches no request of its own`;
    }
  },

  *'no hold is left open, and the totals equal the rows'({ rows, budget, totals, costUsd, slots }) {
    for (const { holder } of slots) yield `${holder} still has a place at a provider`;
    for (const { id, outcome, cost_usd } of rows)
      if (outcome === null || cost_usd === null) yield `${id} is not settled`;
    if (budget.heldUsd !== '0') yield `$${budget.heldUsd} is still held`;
    if (budget.spentUsd !== costUsd || totals.costUsd !== costUsd || totals.calls !== rows.length)
      yield `${rows.length} rows cost $${costUsd}; the budget has $${budget.spentUsd}, and the totals $${totals.costUsd} in ${totals.calls}`;
  },

  *'each client saw each event once, in order'({ logs, seen }) {
    for (const [id, events] of seen)
      if (!isDeepStrictEqual(JSON.parse(JSON.stringify(events)), logs.get(id)))
        yield `${id} has ${logs.get(id).length} events, and its client got ${events.map(({ seq }) => seq)}`;
  },

  *'every due time has one row'({ logs, runs, schedules }) {
    const begun = tally(ofType(logs, 'turn.queued').flatMap(({ run }) => (run ? run.id : [])));
    for (const { id, nextTimes, everySeconds, pausedAt } of schedules) {
      const own = runs.filter((run) => run.schedule_id === id);
      const dueAt = (count) => Date.parse(nextTimes[0]) + count * everySeconds * 1000;
      if (own.some((run, at) => run.due_at.getTime() !== dueAt(at)) || dueAt(own.length) < pausedAt - 5000)
        yield `${id} has the rows ${own.map((run) => run.due_at.toISOString())}`;
    }
    for (const { id, status, started_at, retry_status } of runs) {
      const turns = Number(started_at !== null) + Number(retry_status === 'started');
      if (status === 'running' || (begun.get(id) ?? 0) !== turns)
        yield `run ${id} is ${status}, with ${begun.get(id) ?? 0} turns`;
    }
  },

  *'every delivery that was acknowledged has run once'({ runs, delivered }) {
    for (const { eventId, runId } of delivered) {
      const own = runs.filter((run) => run.event_id === eventId);
      if (own.length !== 1 || own[0].id !== runId || !own[0].started_at)
        yield `${eventId} was acknowledged as run ${runId}, and has ${own.map(({ id, status }) => `${id} ${status}`)}`;
    }
  },

  *'nothing broke by itself'({ surprises, launcherSaid }) {
    yield* surprises;
    for (const [line] of launcherSaid.matchAll(
      /^(gateway|agent-worker|tool-runner|scheduler|ledger) (ended \((?!0\)|SIGKILL|SIGTERM)|has been stuck).*/gm,
    ))
      yield line;
  },
};

/** By checker, for those that found any. */
export const violationsIn = (evidence) =>
  Object.fromEntries(
    Object.entries(CHECKERS)
      .map(([name, check]) => [name, [...check(evidence)]])
      .filter(([, found]) => found.length),
  );
