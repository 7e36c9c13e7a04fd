import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { getPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, openSession, say, until } from '@muster/testkit';
import { isAlive, useStack } from '../support.ts';
import { openShell } from '../terminals/support.ts';

const NICE = 2;
const stack = useStack({ env: { MUSTER_SESSION_MEMORY_MIB: '160', MUSTER_COMMAND_NICE: String(NICE) } });

const OVER = /Stopped: it used \d+ MiB of memory.* the session's limit is 160 MiB\. Use less/;
const STOPPED = { status: 'error', text: expect.stringMatching(OVER) };
const FINE = { status: 'ok', text: 'fine\n[exit code 0]' };
const MEMFD_CREATE = { x64: 319, arm64: 279, riscv64: 279, ppc64: 360 }[process.arch];

const bash = (command, more) => call('bash', { command, timeout_ms: 300_000, ...more });
const holding = (mib, then = 'sleep 600') => `perl -e '$|=1; vec($x, ${mib} * 2**20 - 1, 8) = 1; ${then}'`;
const resultsOf = async (...script) => (await openSession(stack, script)).results();

const read = (path) => {
  try {
    return fs.readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
};
const childrenOf = (pid) => read(`${pid}/task/${pid}/children`).match(/\d+/g) ?? [];
const descendantsOf = (pid) => childrenOf(pid).flatMap((child) => [child, ...descendantsOf(child)]);

describe('the memory limit', () => {
  test.each([
    ['one process', holding(250)],
    ['many small processes', `for _ in {1..20}; do ${holding(12)} & done; wait`],
    ['a process that detaches', `(setsid ${holding(250)} &); sleep 600`],
    ['a file in /dev/shm', 'head -c 200M /dev/zero >/dev/shm/a; sleep 600'],
    [
      'a memfd that is not mapped',
      `perl -e '$n = "m"; open F, ">&=", syscall(${MEMFD_CREATE}, $n, 0); syswrite F, "x" x 2**20 for 1..200; sleep 600'`,
    ],
  ])('stops %s, and the session goes on', async (_, command) => {
    expect(await resultsOf(bash(command), bash('echo fine'))).toMatchObject([STOPPED, FINE]);
  });

  // Each lasts long enough to be measured several times.
  test.each([
    ['pages that forks share', holding(90, 'for (1..6) { fork or sleep(1), exit } 1 while wait > 0; print "fine\\n"')],
    [
      'address space that is only reserved',
      `node -e 'const kept = new WebAssembly.Memory({ initial: 16384 }); setTimeout(() => kept && console.log("fine"), 1000)'`,
    ],
    ['files on disk', 'head -c 200M /dev/zero >/tmp/a; sleep 1; rm /tmp/a; echo fine'],
  ])('does not count %s against it', async (_, command) => {
    expect(await resultsOf(bash(command))).toMatchObject([FINE]);
  });

  test("covers a session's sandboxes together, stops the largest, and leaves other sessions alone", async () => {
    const large = bash(holding(110, 'open F, ">held"; sleep 600'), { run_in_background: true });
    const held = bash('until [ -e held ]; do sleep 0.1; done');
    const other = await openSession(stack, [large, held]);
    await other.run();
    const small = bash(holding(70, 'select undef, undef, undef, 0.1 until -e "go"; print "fine\\n"'));
    const s = await openSession(stack, [large, held, small]);
    const turn = await s.send();
    const { text } = await until('its end', async () => (await s.events('process.ended'))[0]);
    expect(text).toMatch(/used 11\d MiB of memory, and with the session's other processes 1\d\d MiB/);
    await s.put('go', '');
    await s.ended(turn);
    expect((await s.events('tool.finished')).at(-1)).toMatchObject(FINE);
    expect(await other.events('process.ended')).toEqual([]);
  });

  test("ends a person's shell, and says why", async () => {
    const shell = await openShell(await openSession(stack, []));
    shell.link.type(`${holding(250)}\r`);
    expect(await shell.link.ended).toMatchObject({ reason: expect.stringMatching(OVER) });
  });
});

test('a command is nicer than the runner, also after setsid, and is what the kernel kills first', async () => {
  const [first, second] = await resultsOf(
    bash('nice; cat /proc/self/oom_score_adj'),
    bash(`setsid -w bash -c '
      echo 0 >/proc/$$/oom_score_adj
      until grep -qx 1000 /proc/$$/oom_score_adj && ! grep -qs "nice 0" /proc/$$/autogroup; do sleep 0.1; done'`),
  );
  expect(first.text).toBe(`${Math.min(getPriority() + NICE, 19)}\n1000\n[exit code 0]`);
  expect(second.status).toBe('ok');
  expect(read(`${stack.pids('tool-runner')[0]}/oom_score_adj`)).toBe(read('self/oom_score_adj'));
});

test('a runner that is out of descriptors fails the call with the reason, and lives', async () => {
  const [runner] = stack.pids('tool-runner');
  const s = await openSession(stack, ({ messages }) =>
    messages.at(-1).role === 'tool' ? say('Done.') : bash('echo fine'),
  );
  expect(await s.results()).toMatchObject([FINE]);
  const usual = /Max open files +(\d+)/.exec(read(`${runner}/limits`))[1];
  const limitTo = (count) => execFileSync('prlimit', [`--pid=${runner}`, `--nofile=${count}:`]);
  const texts = [];
  // Each further descriptor lets the call get to another place before it fails.
  for (const spare of [0, 1, 2, 4, 6, 9, 12, 15, 18]) {
    const open = new Set(fs.readdirSync(`/proc/${runner}/fd`).map(Number));
    limitTo(Array.from({ length: open.size + spare + 1 }, (_, fd) => fd).filter((fd) => !open.has(fd))[spare]);
    texts.push(...(await s.results().finally(() => limitTo(usual))).map(({ text }) => text));
  }
  expect(texts[0]).toMatch(/run out of open files/);
  for (const text of texts) expect(text).toMatch(/run out of open files|^fine/);
  expect(await s.results()).toMatchObject([FINE]);
  expect(stack.pids('tool-runner')).toEqual([runner]);
});

test('nothing that a runner has started outlives it, not even a helper that it had no time to end', async () => {
  const [runner] = stack.pids('tool-runner');
  const findHelper = () => childrenOf(runner).find((pid) => read(`${pid}/cmdline`).includes('listen(3128'));
  let helper;
  let ended;
  while (!helper) {
    const s = await openSession(stack, [bash('sleep 600', { run_in_background: true }), bash('true')]);
    let isOver = false;
    const turn = await s.send();
    const end = () => (isOver = true);
    ended = s.ended(turn).then(end, end);
    while (!isOver && !findHelper()) await sleep(2);
    process.kill(runner, 'SIGSTOP');
    helper = findHelper();
    if (!helper) process.kill(runner, 'SIGCONT');
  }
  const started = descendantsOf(runner);
  await stack.restart('tool-runner');
  await until('all of them to end', () => !started.some(isAlive));
  await ended;
});
