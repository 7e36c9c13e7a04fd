// What a session's files cost, on a small repository, a large one, a large one with dependencies, and any other.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { routes } from '@muster/api';
import { openSession, Stack, until } from '@muster/testkit';
import { fork, isOnDisk, queueIdle, undo } from '../../snapshots/support.ts';
import { git, repository } from '../../support.ts';
import { filesOf, script, timedTurn } from './command-turns.ts';
import { median, printTable } from './figures.ts';
import { cpuMs, ownCpuMs } from './processes.ts';

const COMMANDS = 20;
const EDIT = 'git ls-files -z | tail -z -n 20 | xargs -0 sed -i 1imore';
/** 20,000 files of 15 KB. */
const INSTALL = `node -e "for (let n = 0; n < 2e4; n++) { const at = 'node_modules/p' + (n % 800); fs.mkdirSync(at, { recursive: true }); fs.writeFileSync(at + '/' + n + '.js', crypto.getRandomValues(Buffer.alloc(2500)).toString('hex').repeat(3)); }"`;

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

const megabytes = (...paths) => Number(/(\d+)\ttotal/.exec(execFileSync('du', ['-skc', ...paths]))[1]) / 1024;

async function measure(stack, url, { setup, rules = 0, atOnce = 0 }, runs) {
  const [runner] = stack.pids('tool-runner');
  const first = await openSession(stack, script, { source: { kind: 'git', url }, workspace: { setup } });
  const another = () => openSession(stack, script, { workspaceId: first.workspaceId });
  const diskOf = ({ id }) =>
    megabytes(...['copies', 'blobs/snapshots'].map((folder) => join(stack.dataDir, folder, id)));
  const checkout = stack.folder();
  git(checkout, 'clone', '-q', url, '.');
  const isSmall = megabytes(checkout) < 2;
  const atRest = async () => {
    await until(
      'a spare',
      () => isSmall || fs.existsSync(join(stack.dataDir, 'copies/spares', first.workspaceId)),
      600,
    );
    await sleep(1500);
  };
  const figures = { 'Checked-out source, MB': megabytes('--exclude=.git', checkout) };
  figures["The first session's first command, s"] = (await timedTurn(first, 'true')).first / 1000;

  const further = [];
  for (let run = 0; run < runs; run++) {
    await atRest();
    const s = await another();
    further.push({ s, ...(await timedTurn(s, 'true')) });
  }
  const { s } = further[0];
  await atRest();
  figures["A further session's first command, ms"] = median(further.map((one) => one.first));
  figures['Its disk, MB'] = diskOf(s);
  figures['A turn that touches no file, in a new session, ms'] = (await timedTurn(await another(), '', 0)).all;

  for (let n = 0; n < rules; n++) await s.rule({ effect: 'deny', path: `**/secret-${n}/*.txt` });
  await atRest();
  await timedTurn(s, 'true');
  for (const [name, turns, times] of [
    [`a turn of ${COMMANDS}`, 1, COMMANDS],
    ['a turn of its own', COMMANDS, 1],
  ]) {
    const before = [ownCpuMs(runner), cpuMs(runner)];
    for (let turn = 0; turn < turns; turn++) await timedTurn(s, 'true', times);
    figures[`The runner's CPU for a command in ${name}, ms`] = (ownCpuMs(runner) - before[0]) / COMMANDS;
    figures[`With the programs that it runs, in ${name}, ms`] = (cpuMs(runner) - before[1]) / COMMANDS;
  }

  const edit = await timedTurn(s, EDIT);
  figures['A turn that edits 20 files, ms'] = edit.all;
  figures['Its review, ms'] = await timed(() => s.client.call(routes.listChanges, { params: edit.turn }));
  figures['The patch, ms'] = await timed(async () =>
    (await s.client.open(routes.getPatch, { params: s })).arrayBuffer(),
  );
  figures['A fork, ms'] = await timed(() => fork(s));
  figures['Undo, ms'] = await timed(() => undo(s, edit.turn));
  await queueIdle(stack, s);
  await until('the copy to be reduced', () => !isOnDisk(stack, s), 600);
  await sleep(3000);
  figures['Its disk when idle, MB'] = diskOf(s);
  figures['Its first command after that, s'] = (await timedTurn(s, 'true')).first / 1000;

  await atRest();
  const crowd = await Promise.all(Array.from({ length: atOnce }, another));
  if (atOnce)
    figures[`${atOnce} new sessions at once, s`] =
      (await timed(() => Promise.all(crowd.map((one) => timedTurn(one, 'true'))))) / 1000;
  await atRest();
  const inFolder = await openSession(stack, script, { source: { kind: 'folder', path: checkout } });
  figures['As a host folder, the first command, s'] = (await timedTurn(inFolder, 'true')).first / 1000;
  figures['Later ones, ms'] = (await timedTurn(inFolder, 'true')).first;
  return figures;
}

export async function copies({ runs, url }) {
  const cases = [
    ['30 files', 30, { atOnce: 20 }],
    ['30,000 files, 100 path rules', 30_000, { rules: 100 }],
    ['30,000 files and 300 MB of dependencies', 30_000, { setup: INSTALL }],
    ...(url ? [['--repository', url, { atOnce: 20 }]] : []),
  ];
  for (const [name, source, options] of cases) {
    const stack = new Stack({ ownServers: true });
    try {
      await stack.start();
      const figures = await measure(stack, source === url ? url : repository(stack, filesOf(source)), options, runs);
      printTable(
        "What a session's files cost",
        Object.entries(figures).map(([what, figure]) => ({ '': what, [name]: figure })),
      );
    } finally {
      await stack.close();
    }
  }
}
