// What a bucket adds to a turn, and what a move to another runner costs. It needs root, for the runners' namespaces.
import { openSession } from '@muster/testkit';
import { SeveralHosts } from '../../hosts/several-hosts.ts';
import { repository } from '../../support.ts';
import { filesOf, script, timedTurn } from './command-turns.ts';
import { median, printTable } from './figures.ts';

const TURNS = 15;

async function measure(stack, files) {
  const s = await openSession(stack, script, { source: { kind: 'git', url: repository(stack, filesOf(files)) } });
  const first = await timedTurn(s, 'date +%N > changed');
  const later = [];
  for (let n = 0; n < TURNS; n++) later.push((await timedTurn(s, 'date +%N > changed')).all);
  const host = await stack.hostOf(s);
  const began = performance.now();
  await host.drain();
  const drainMs = performance.now() - began;
  const moved = await timedTurn(s, 'cat changed');
  await host.start();
  return {
    files,
    'the first turn, ms': first.all,
    'a later turn that changes a file, ms': median(later),
    'a drain, ms': drainMs,
    'the next command, on a runner that has nothing, ms': moved.first,
  };
}

export async function bucket() {
  const stack = new SeveralHosts({ runners: 2 });
  try {
    await stack.start();
    printTable('With SeaweedFS on loopback', [await measure(stack, 30), await measure(stack, 10_000)]);
  } finally {
    await stack.close();
  }
}
