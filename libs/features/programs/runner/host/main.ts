// A process in the sandbox that holds one isolate at a time. Usage: program-host.mjs ADDON
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import type IsolatedVm from 'isolated-vm';
import { PROGRAM_LIMITS, TIMED_OUT } from '../../rules/limits.ts';
import type { ProgramOutput } from '../../rules/values.ts';
import { type HostRequest, outOfMemory } from '../protocol.ts';
import { Catalog } from './catalog.ts';
import { compile } from './compile.ts';
import { Evaluation } from './evaluation.ts';

const WATCH_MS = 10;
/** The isolate's own limit does not protect its process: one large allocation passes it, or aborts everything. */
const GROWTH = 3;

const ivm: typeof IsolatedVm = createRequire(import.meta.url)(process.argv[2] ?? '').ivm;
const prelude = fs.readFileSync(new URL('program-runtime.js', import.meta.url), 'utf8');

let catalog = new Catalog([]);
// The next program's isolate is made while nobody waits for it.
let evaluation = new Evaluation(ivm, prelude, PROGRAM_LIMITS);
let atStart = { cpu: process.cpuUsage(), rss: 0 };
let starting: Extract<HostRequest, { kind: 'start' }> | undefined;
compile('');

const answer = (output: ProgramOutput, isLast = false): void =>
  fs.writeFileSync(1, `${JSON.stringify({ ...output, isLast })}\n`);

function overrun(deadline: number): string | undefined {
  const { cpuMs, memoryBytes } = PROGRAM_LIMITS;
  const { user, system } = process.cpuUsage(atStart.cpu);
  if (process.memoryUsage.rss() - atStart.rss > GROWTH * memoryBytes) return outOfMemory(PROGRAM_LIMITS);
  if (user + system > cpuMs * 1000)
    return `CpuError: the program computed for more than ${cpuMs / 1000} s. Waiting for tools does not count.`;
  return performance.now() > deadline ? TIMED_OUT : undefined;
}

/** The isolate runs on another thread, and cannot always be interrupted. So the whole process goes. */
async function watched(work: () => Promise<ProgramOutput>, remainingMs = Number.POSITIVE_INFINITY): Promise<void> {
  const deadline = performance.now() + remainingMs;
  const watchdog = setInterval(() => {
    const why = overrun(deadline);
    if (!why) return;
    answer(evaluation.failure(why), true);
    process.kill(process.pid, 'SIGKILL');
  }, WATCH_MS);
  answer(await work().finally(() => clearInterval(watchdog)));
}

for await (const line of createInterface({ input: process.stdin })) {
  const request: HostRequest = JSON.parse(line);
  switch (request.kind) {
    case 'catalog':
      catalog = new Catalog(request.tools);
      break;
    case 'start':
      starting = request;
      atStart = { cpu: process.cpuUsage(), rss: process.memoryUsage.rss() };
      break;
    case 'step':
      await watched(async () => {
        if (starting) await evaluation.start(starting.start, catalog);
        starting = undefined;
        return evaluation.step(request.input);
      }, request.remainingMs);
      break;
    case 'end':
      evaluation.dispose();
      evaluation = new Evaluation(ivm, prelude, PROGRAM_LIMITS);
  }
}
process.kill(process.pid, 'SIGKILL');
