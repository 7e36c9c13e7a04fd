// The long run of the chaos suite. Usage: npm run chaos -- [--faults N] [--seed N] [--minutes N] [--data-folder]
import { randomInt } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runChaos } from '../chaos/chaos.ts';
import { everyFault } from '../chaos/lanes.ts';
import { whyNoHosts } from '../hosts/several-hosts.ts';

const TAKEOVER_SECONDS = 15;

const option = (fallback) => ({ type: 'string', default: String(fallback) });
const { values } = parseArgs({
  options: {
    faults: option(1000),
    minutes: option(90),
    seed: option(randomInt(1e9)),
    'data-folder': { type: 'boolean' },
  },
});
const [count, seconds, { seed }] = [Number(values.faults), values.minutes * 60, values];
if (!(count > 0 && seconds > 0)) throw new Error('--faults and --minutes must be numbers above 0.');
const onHosts = !values['data-folder'];
const obstacle = onHosts && (await whyNoHosts());
if (obstacle) throw new Error(`Runners cannot have hosts of their own: ${obstacle}. Use --data-folder.`);
console.log(`Seed ${seed}: ${count} faults, in ${values.minutes} minutes at most.`);

const began = Date.now();
const { violations, figures, evidence, servicesSaid } = await runChaos({
  seed,
  onHosts,
  async inject(faults) {
    const progress = setInterval(() => console.log(`${faults.log.length} faults so far`), 60_000);
    await everyFault(faults, seed, { count, seconds }).finally(() => clearInterval(progress));
  },
});
console.log({ minutes: Math.round((Date.now() - began) / 6000) / 10, ...figures });
for (const [name, found] of Object.entries(violations))
  console.log(`VIOLATED (${found.length}): ${name}\n  ${found.slice(0, 10).join('\n  ')}`);

const isSlow = !(figures.takeoverSeconds.p99 < TAKEOVER_SECONDS);
if (isSlow) console.log(`VIOLATED: takeover under ${TAKEOVER_SECONDS} s at p99`);
if (isSlow || Object.keys(violations).length) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'muster-chaos-'));
  fs.writeFileSync(join(folder, 'services.log'), servicesSaid);
  fs.writeFileSync(
    join(folder, 'evidence.json'),
    JSON.stringify(evidence, (_, value) => (value instanceof Map ? Object.fromEntries(value) : value)),
  );
  console.log(`The logs and the evidence are in ${folder}.`);
  process.exit(1);
}
console.log(
  figures.faults < count ? `No violation, but the time was up after ${figures.faults} faults.` : 'No violation.',
);
process.exit(figures.faults < count ? 1 : 0);
