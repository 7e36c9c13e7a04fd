import { setTimeout as sleep } from 'node:timers/promises';
import { randomOf } from './random.ts';

const COMMITS = [
  'model.started',
  'model.finished',
  'tool.started',
  'tool.finished',
  'approval.requested',
  'program.waiting',
  'turn.finished',
];
const around = (names) => names.flatMap((name) => [`before ${name}`, `after ${name}`]);

/** Past a worker's lease of 8 s and a runner's 10 s of silence. */
const long = (random) => random.between(11_000, 14_000);
const replica = (random) => random.pick([0, 1]);

const signal = (name) => (faults, target, random) => faults.signal(target, replica(random), name);
const pause = (faults, target, random) => faults.pause(target, replica(random), long(random));
const killAt = (point) => (faults, target, random) => faults.trap(target, replica(random), point);
const pauseAt = (point) => (faults, target, random) => faults.trap(target, replica(random), point, long(random));
const cut = (wire) => (faults, _, random) =>
  faults.cut(replica(random), wire, random.between(11_000, 22_000), random.pick(['mended', 'reset']));
const killBoth = (faults, target) => Promise.all([0, 1].map((one) => faults.signal(target, one, 'SIGKILL')));

const ofService = (points) => [
  signal('SIGKILL'),
  signal('SIGKILL'),
  signal('SIGTERM'),
  killBoth,
  pause,
  ...points.map(killAt),
  ...points.map(pauseAt),
];
const times = (count, ...kinds) => Array(count).fill(kinds).flat();

/** For each target: the longest rest between two of its faults, in seconds, and their kinds. The lanes run side by side, so faults overlap. */
const LANES = {
  'agent-worker': [
    10,
    [...ofService([...around(COMMITS), 'after claim']), ...times(3, signal('SIGKILL'), cut('postgres'), cut('nats'))],
  ],
  'tool-runner': [24, ofService(around(['call']))],
  gateway: [6, [...ofService(around(['commit'])), ...times(3, signal('SIGKILL'), killAt('after commit'))]],
  scheduler: [6, [...ofService(around(['commit'])), ...times(3, signal('SIGKILL'), killAt('before commit'))]],
  ledger: [8, [...ofService(around(['commit'])), ...times(2, killAt('before commit'))]],
  postgres: [60, ['SIGINT', 'SIGQUIT', 'SIGKILL'].map(signal)],
  nats: [40, ['SIGINT', 'SIGKILL', 'wipe'].map(signal)],
  redis: [20, [signal('SIGTERM'), signal('SIGKILL'), (faults) => faults.flushRedis()]],
};

const wipeDisk = (faults, _, random) => faults.wipeDisk(replica(random));
const cutS3 = (silently) => (faults, _, random) => faults.cutS3(random.between(3000, 15_000), silently);

/** With a bucket and separate disks. A third entry is a lane's first fault, so that the shortest run has it. */
const LANES_OF_HOSTS = {
  ...LANES,
  'tool-runner': [24, [...ofService(around(['call'])), ...times(4, wipeDisk)], wipeDisk],
  s3: [40, [cutS3(false), cutS3(false), cutS3(true)], cutS3(false)],
};

/** Injects faults until there are `count` or the time is up. Each target has its first within `firstSeconds`. */
export async function everyFault(faults, seed, { seconds, count = Number.POSITIVE_INFINITY, firstSeconds = 15 }) {
  const timeUp = AbortSignal.timeout(seconds * 1000);
  async function lane([target, [restSeconds, kinds, first]]) {
    const random = randomOf(seed, target);
    await sleep(random.between(2, firstSeconds) * 1000);
    for (const kind of random.cycle(kinds, first)) {
      await kind(faults, target, random);
      await sleep(random.between(0, restSeconds) * 1000, undefined, { signal: timeUp }).catch(() => {});
      if (timeUp.aborted || faults.log.length >= count) return;
    }
  }
  const lanes = faults.stack.s3 ? LANES_OF_HOSTS : LANES;
  const failed = (await Promise.allSettled(Object.entries(lanes).map(lane))).find(({ reason }) => reason);
  if (failed) throw failed.reason;
}
