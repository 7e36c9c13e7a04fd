import { routes, SERVICES } from '@muster/api';
import { Stack, until } from '@muster/testkit';
import { SeveralHosts } from '../hosts/several-hosts.ts';
import { query, repository } from '../support.ts';
import { violationsIn } from './checkers.ts';
import { readEvidence, watchTakeovers } from './evidence.ts';
import { Faults, REPLICAS } from './faults.ts';
import { figuresOf } from './figures.ts';
import { People } from './people.ts';
import { Provider } from './provider.ts';

const PROVIDERS = 5;

async function setUp(stack, people, provider, { sessions, schedules }) {
  const make = (route, body) => people.call(route, { body });
  const models = [{ id: 'm', prices: { input: '1', output: '5' }, contextWindow: 1e6 }];
  for (let n = 0; n < PROVIDERS; n++)
    await make(routes.createProvider, {
      id: `p${n}`,
      dialect: 'openai-chat',
      baseUrl: provider.baseUrl,
      models,
      maxConcurrency: n ? undefined : 4,
    });
  await make(routes.createBudget, { period: 'total', limitUsd: '1000000' });
  await make(routes.createRule, { team: true, effect: 'ask', command: 'tee *' });

  const git = { kind: 'git', url: repository(stack, { 'README.md': 'Chaos' }) };
  for (let n = 0; n < sessions; n++) {
    const { id: workspaceId } = await make(routes.createWorkspace, {
      name: `w${n}`,
      source: n % 10 === 9 ? git : undefined,
    });
    people.start(`person ${n}`, { workspaceId, model: `p${n % PROVIDERS}/m`, mode: 'auto' });
  }
  const made = [];
  for (let n = 0; n < schedules; n++) {
    const { id: workspaceId } = await make(routes.createWorkspace, { name: `s${n}` });
    const checks =
      n % 2
        ? [
            { kind: 'command', command: 'true' },
            { kind: 'exists', path: '.' },
          ]
        : [];
    const fields = { prompt: 'Go.', model: 'p1/m', tools: ['bash', 'list_dir', 'run_code'], everySeconds: 10, checks };
    made.push(
      await make(routes.createSchedule, { ...fields, workspaceId, name: `s${n}`, catchUp: n ? 'none' : 'latest' }),
    );
    await make(routes.createRule, { scheduleId: made[n].id, effect: 'allow' });
  }
  if (schedules) {
    const { id: workspaceId } = await make(routes.createWorkspace, { name: 'alerts' });
    const fields = { prompt: 'Go.', model: 'p1/m', tools: ['bash', 'list_dir', 'run_code'], maxQueued: 1 };
    const trigger = await make(routes.createTrigger, { ...fields, workspaceId, name: 'alerts', kind: 'webhook' });
    await make(routes.createRule, { scheduleId: trigger.id, effect: 'allow' });
    people.sendTo(trigger);
  }
  return made;
}

/** Whatever does not come to rest in time is the checkers' to find. */
async function settle(stack, people, schedules, seconds) {
  const has = async (rows) => (await query(stack.run.databaseUrl, `select from ${rows} limit 1`)).length > 0;
  const atRest = (what, rows) => until(what, async () => !(await has(rows)), seconds).catch(() => {});
  await atRest('the due times', "schedules where next_due_at < now() - interval '1 s'");
  for (const schedule of schedules) {
    schedule.pausedAt = Date.now();
    await people.call(routes.pauseSchedule, { params: schedule });
  }
  await people.leave(seconds * 1000);
  await atRest('the deliveries', "runs where status = 'queued'");
  await atRest('the turns', 'turns where end_seq is null');
  await atRest('the children', 'child_turns where not reported');
  await atRest(
    'the places at providers',
    'provider_slots s where exists (select from sessions where id = s.holder and owner is not null)',
  );
  await atRest('the runs', "runs where status = 'running'");
}

/**
 * Starts a Muster with two of each service, keeps it busy, and has `inject` do its worst. `calm` leaves out cancels and
 * the provider's faults, and `without` switches a safeguard off. `onHosts` gives it a bucket, and each runner a disk of its own.
 */
export async function runChaos({
  seed,
  sessions = 50,
  schedules = 4,
  thinkMs = 8000,
  settleSeconds = 120,
  calm = false,
  onHosts = false,
  without,
  inject,
}) {
  const faults = new Faults();
  const launched = SERVICES.filter((service) => !onHosts || service !== 'tool-runner');
  const args = launched.flatMap((service) => ['--scale', `${service}=${REPLICAS}`]);
  // Without a safeguard, work may never end.
  const env = { NODE_OPTIONS: await faults.nodeOptions(without), MUSTER_DRAIN_SECONDS: without ? '1' : '' };
  const stack = onHosts
    ? new SeveralHosts({ args, env, runners: REPLICAS, restarts: true, ports: [faults.port] })
    : new Stack({ args, ownServers: true, env });
  faults.stack = stack;
  let people;
  try {
    await stack.start();
    await watchTakeovers(stack);
    const provider = new Provider(stack.model, seed, !calm);
    people = new People(stack.admin, seed, { thinkMs, cancels: !calm });
    const made = await setUp(stack, people, provider, { sessions, schedules });
    await inject(faults);
    await settle(stack, people, made, settleSeconds);

    const { accepted, delivered, seen, surprises } = people;
    const read = (route, input) => until('an answer', () => stack.admin.call(route, input).catch(() => false));
    const evidence = {
      ...{ ...(await readEvidence(stack)), accepted, delivered, seen, surprises, schedules: made },
      ...{ requests: provider.collect(), providerFaults: provider.faults, faults: faults.log },
      budget: (await read(routes.listBudgets, {})).items[0],
      totals: (await read(routes.getUsage, {})).total,
    };
    return {
      violations: violationsIn(evidence),
      figures: figuresOf(evidence),
      evidence,
      servicesSaid: stack.launcher.stdout,
    };
  } finally {
    await people?.leave(0);
    await stack.close();
  }
}
