const countBy = (items, keyOf) =>
  Object.fromEntries([...Map.groupBy(items, keyOf)].map(([key, group]) => [key, group.length]).sort());

function spread(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share) => Math.round(sorted[Math.ceil(share * sorted.length) - 1] / 100) / 10;
  return { p50: at(0.5), p99: at(0.99), max: at(1) };
}

/** From the lost worker's last heartbeat, or if later from when Postgres and any other worker were there to take over. */
function takeoverMs({ lost_at, other_since, taken_at }, faults) {
  // A worker that is cut off from NATS beats, and takes nothing.
  const outages = faults.filter(
    ({ target, kind, backAt }) => (target === 'postgres' || kind === 'cut off from nats') && backAt < taken_at,
  );
  return taken_at - Math.max(lost_at, other_since, ...outages.map(({ backAt }) => backAt));
}

export function figuresOf({ logs, rows, requests, effects, runs, takeovers, faults, providerFaults, seen }) {
  const events = Object.groupBy([...logs.values()].flat(), ({ type }) => type);
  return {
    faults: faults.length,
    faultsByTarget: countBy(faults, ({ target }) => target),
    faultsByKind: countBy(faults, ({ kind }) => kind),
    providerFaults,
    sessions: logs.size,
    clients: seen.size,
    turns: countBy(events['turn.finished'] ?? [], ({ status }) => status),
    toolCalls: countBy(events['tool.finished'] ?? [], ({ status }) => status),
    approvals: events['approval.requested']?.length ?? 0,
    programs: events['tool.started']?.filter(({ name }) => name === 'run_code').length ?? 0,
    plans: events['flow.started']?.length ?? 0,
    subagents: events['tool.started']?.filter(({ name }) => name === 'spawn_agent').length ?? 0,
    sideEffects: effects.length,
    notices: countBy(events.notice ?? [], ({ code }) => code),
    requests: requests.length,
    ledgerRows: countBy(rows, ({ outcome }) => outcome),
    runs: countBy(runs, ({ status }) => status),
    takeovers: takeovers.length,
    takeoverSeconds: spread(takeovers.map((one) => takeoverMs(one, faults))),
    takeoverSecondsWithOutages: spread(takeovers.map(({ lost_at, taken_at }) => taken_at - lost_at)),
  };
}
