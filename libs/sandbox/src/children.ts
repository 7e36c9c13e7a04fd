import { ChildProcess, spawn } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { readFileSync } from 'node:fs';
import { Socket } from 'node:net';

// It reads "+ PID" and "- PID" until its input closes, which happens however the parent ends.
// SIGTERM comes first, so that git removes its lock files.
const REAPER = `
while read -r sign pid; do if [ "$sign" = + ]; then living[pid]=1; else unset "living[pid]"; fi; done
gather() {
  local list children child
  [ "$1" = $$ ] && return
  all+=("$1" "-$1")
  for list in /proc/"$1"/task/*/children; do
    children=
    read -r children <"$list"
    for child in $children; do gather "$child"; done
  done
}
for pid in "\${!living[@]}"; do gather "$pid"; done
kill -TERM -- "\${all[@]}"
for _ in {1..10}; do kill -0 -- "\${all[@]}" || exit; sleep 0.1; done
kill -KILL -- "\${all[@]}"`;

const living = new Set<number>();
let reaper: ChildProcess | undefined;

const leadsSession = (): boolean =>
  readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1)?.split(' ')[3] === String(process.pid);

function startReaper(): void {
  const started = spawn('bash', ['--norc', '-c', REAPER, 'muster-reaper'], {
    cwd: '/',
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  if (!started.pid) return;
  reaper = started;
  started.unref();
  started.on('exit', () => {
    reaper = undefined;
  });
  if (started.stdin instanceof Socket) started.stdin.on('error', () => {}).unref();
  for (const pid of living) started.stdin.write(`+ ${pid}\n`);
}

function follow(child: ChildProcess): void {
  const { pid } = child;
  if (!pid || child === reaper) return;
  living.add(pid);
  child.once('exit', () => {
    living.delete(pid);
    reaper?.stdin?.write(`- ${pid}\n`);
  });
  if (reaper) return void reaper.stdin?.write(`+ ${pid}\n`);
  try {
    startReaper();
  } catch {
    // The next child tries again.
  }
}

/**
 * From now on every child of this process, whichever library starts it, ends when this process does, along with its
 * own children and its process group. And a child that cannot be started is no uncaught error.
 */
export function superviseChildren(): void {
  subscribe('child_process', (message) => {
    const child = Reflect.get(Object(message), 'process');
    if (child instanceof ChildProcess) child.on('error', () => {}).once('spawn', () => follow(child));
  });
  // A child that is being started as this process dies is still unknown, but is in its group.
  if (leadsSession()) living.add(process.pid);
  startReaper();
}
