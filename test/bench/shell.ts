// What Muster adds to a key's echo. docs/guides/shell.md has the method and the figures.
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { routes } from '@muster/api';
import { TerminalLink } from '@muster/client/terminal-link';
import { openSession, Stack, until } from '@muster/testkit';

const KEYS = 500;
const WARM_UP = 100;
const PAUSE_MS = 20;

function keyboard() {
  const one = { text: '', times: [], answer() {}, type(_) {} };
  const hear = (text) => {
    one.text += text;
    one.answer();
  };
  return Object.assign(one, { hear });
}

/** Every other key takes the last one back, so the line stays short. */
async function press(one, n) {
  const { promise, resolve } = Promise.withResolvers();
  one.answer = resolve;
  const from = performance.now();
  one.type(n % 2 ? '\x7f' : 'q');
  await promise;
  if (n >= WARM_UP) one.times.push(performance.now() - from);
  await sleep(PAUSE_MS);
}

const percentile = ({ times }, part) => times.toSorted((a, b) => a - b)[Math.floor(times.length * part)];

const stack = new Stack();
const bare = spawn('script', ['-qc', 'PS1="$ " bash --norc -i', '/dev/null']);
try {
  const direct = Object.assign(keyboard(), { type: (text) => bare.stdin.write(text) });
  bare.stdout.on('data', direct.hear);

  await stack.start();
  const s = await openSession(stack, []);
  // The masker then has a secret that begins with the key.
  const secret = { params: { id: s.workspaceId, secretName: 'KEY' }, body: { value: 'quartz-4417-lantern' } };
  await stack.admin.call(routes.putSecret, secret);
  const { id: terminalId } = await stack.admin.call(routes.openTerminal, { params: s, body: {} });
  const remote = Object.assign(keyboard(), { type: (text) => link.type(text) });
  const link = new TerminalLink(
    stack.admin,
    { id: s.id, terminalId },
    {
      onOutput(text, done) {
        remote.hear(text);
        done();
      },
    },
  );
  await until('both prompts', () => [direct, remote].every(({ text }) => text.includes('$ ')));

  for (let n = 0; n < WARM_UP + KEYS; n++) for (const one of [direct, remote]) await press(one, n);
  link.close();
  for (const [name, part] of Object.entries({ median: 0.5, p95: 0.95, p99: 0.99 })) {
    const [alone, through] = [percentile(direct, part), percentile(remote, part)];
    console.log(
      `${name}: bare ${alone.toFixed(2)} ms, through Muster ${through.toFixed(2)} ms, added ${(through - alone).toFixed(2)} ms`,
    );
  }
} finally {
  bare.kill('SIGKILL');
  await stack.close();
}
