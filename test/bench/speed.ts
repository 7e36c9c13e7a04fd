// What a whole Muster costs, beside a bare relay. docs/explanation/performance.md has the method and the figures.
import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { longTurn, loops, streams } from './speed/against-relay.ts';
import { bucket } from './speed/bucket.ts';
import { commands } from './speed/commands.ts';
import { copies } from './speed/copies.ts';
import { growth } from './speed/growth.ts';
import { PacedModel } from './speed/model.ts';
import { previews } from './speed/previews.ts';
import { soak } from './speed/soak.ts';
import { stored } from './speed/stored.ts';
import { triggers } from './speed/triggers.ts';
import { makeFiles } from './speed/turns.ts';
import { waiting } from './speed/waiting.ts';

const QUICK = { streams, loops, long: longTurn, commands };
const PARTS = { ...QUICK, copies, bucket, growth, waiting, stored, soak, triggers, previews };
const MAX_RUNS = 20;

function refuse(why) {
  console.error(`${why}\nUsage: npm run bench -- [--runs N] [--repository URL] [${Object.keys(PARTS).join('] [')}]`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: { runs: { type: 'string', default: '3' }, repository: { type: 'string' } },
    });
  } catch (error) {
    return refuse(error.message);
  }
}

const { values, positionals } = readArguments();
const [runs, unknown] = [Number(values.runs), positionals.find((name) => !Object.hasOwn(PARTS, name))];
if (unknown !== undefined) refuse(`There is no part named "${unknown}".`);
if (!Number.isInteger(runs) || runs < 1 || runs > MAX_RUNS) refuse(`--runs must be from 1 to ${MAX_RUNS}.`);
if (process.platform !== 'linux') refuse('It reads /proc, so it needs Linux.');

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${availableParallelism()} cores (${cpus()[0]?.model.trim()}), ${memory}, Node ${process.versions.node}`);
const model = await new PacedModel().start();
const files = makeFiles();
try {
  for (const name of positionals.length ? positionals : Object.keys(QUICK))
    await PARTS[name]({ model, folder: files.path, runs, url: values.repository });
} finally {
  model.close();
  files.remove();
}
