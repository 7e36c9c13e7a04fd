import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { call, openSession, say, until } from '@muster/testkit';
import { fork, obeying, patchOf, sh } from '../snapshots/support.ts';
import { repository, useSharedStack, useStack, WAITING_COMMAND } from '../support.ts';

const stack = useSharedStack();

async function run(command, args = {}) {
  return (await (await openSession(stack, [call('bash', { command, ...args })])).results())[0];
}

/** The host's processes whose command line holds the text. */
const processesWith = (text) =>
  fs.readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(text);
    } catch {
      return false;
    }
  });

describe('a command', () => {
  test('has no privilege, inside or on the host', async () => {
    const marker = randomUUID();
    const s = await openSession(stack, [
      call('bash', {
        command: `id -un; grep -E 'CapEff|NoNewPrivs' /proc/self/status; (exec -a ${marker} sleep 600) & ${WAITING_COMMAND}`,
      }),
    ]);
    const turn = await s.send();
    const pid = await until('the command', () => processesWith(marker)[0]);
    expect(fs.readFileSync(`/proc/${pid}/status`, 'utf8')).not.toMatch(/^Uid:.*\b0\b/m);
    await s.put('go', '');
    await s.ended(turn);
    expect((await s.events('tool.finished'))[0].text).toMatch(/^agent\nCapEff:\s+0+\nNoNewPrivs:\s+1\nfinished/);
    await until('what it left running to end', () => !processesWith(marker).length);
  });

  test('sees none of the host: no file, variable, process or port', async () => {
    const { text } = await run(`
      ls '${stack.scratch}' /root /var /run /etc/shadow 2>&1 | grep -vc 'No such file'
      cat /proc/[0-9]*/environ 2>/dev/null | grep -acE 'MUSTER|TEAM_KEY'
      cat /proc/[0-9]*/comm | grep -cE 'node|MainThread|postgres'
      (exec 3<>/dev/tcp/127.0.0.1/${stack.port}) 2>&1 | grep -m1 -o refused
      ls /proc/self/fd | xargs`);
    expect(text).toBe('0\n0\n0\nrefused\n0 1 2 3\n[exit code 0]');
  });

  test('can write to the workspace, its home and /tmp, and nowhere else', async () => {
    const { text } = await run(
      'for d in . ~ /tmp /dev/shm / /session /usr /etc /opt/muster/bin; do touch $d/probe 2>/dev/null && echo $d; done; true',
    );
    expect(text).toBe('.\n/home/agent\n/tmp\n/dev/shm\n[exit code 0]');
  });

  test("in a folder of Muster's own user, even if that is root, owns none of the host's devices", async () => {
    const command =
      'echo x > /dev/null && head -c 1 /dev/urandom | wc -c; stat -c %d:%i:%u /dev/null; test -w /proc/sysrq-trigger';
    const s = await openSession(stack, [call('bash', { command })], {
      source: { kind: 'folder', path: stack.folder() },
    });
    const [bytes, device, end] = (await s.results())[0].text.split('\n');
    const host = fs.statSync('/dev/null');
    expect([bytes, end]).toEqual(['1', '[exit code 1]']);
    expect(device).not.toBe(`${host.dev}:${host.ino}:1000`);
  });

  test('can reach a server of its own on loopback, with the Node that Muster brings', async () => {
    const script =
      "http.createServer((_, r) => r.end('hello')).listen(80_80, async () => { console.log(await (await fetch('http://localhost:8080')).text()); process.exit() })";
    expect((await run(`/opt/muster/bin/node -e "${script}"`)).text).toBe('hello\n[exit code 0]');
  });

  test('has no input, and its exit code and colourless output are reported', async () => {
    expect(await run("cat; printf '\\033[31mred\\033[0m\\n'; exit 3")).toMatchObject({
      status: 'error',
      text: 'red\n[exit code 3]',
    });
  });

  test('may be longer than an argument can be', async () => {
    expect((await run(`wc -c <<'END'\n${'x'.repeat(300_000)}\nEND`)).text).toBe('300001\n[exit code 0]');
  });

  test('is stopped at its timeout', async () => {
    expect(await run('sleep 600', { timeout_ms: 200 })).toMatchObject({
      status: 'error',
      text: expect.stringMatching(/Timed out after 200 ms/),
    });
  });
});

describe('searching', () => {
  const files = {
    '.gitignore': 'dist\n*.gen.ts\n',
    '.github/ci.yml': 'needle',
    'src/a.ts': 'one\r\nNeedle(x)\r\n',
    'src/deep/b.ts': '-needle',
    'src/c.gen.ts': 'needle',
    'src/old.txt': Buffer.from(`${'Il est dans la rue, et il attend. '.repeat(30)}${'x '.repeat(60)}caf\xe9`, 'latin1'),
    'dist/a.ts': 'needle',
    'node_modules/p/a.ts': 'needle',
  };
  let workspaceId;

  beforeAll(async () => {
    const outside = stack.folder({ secret: 'needle' });
    const s = await openSession(stack, [call('bash', { command: `ln -s '${outside}' out` })]);
    for (const [path, text] of Object.entries(files)) await s.put(path, text);
    await s.run();
    ({ workspaceId } = s);
  });

  test.each([
    ['grep', { pattern: 'needle' }, 'ok', '.github/ci.yml:1:needle\nsrc/deep/b.ts:1:-needle'],
    ['grep', { pattern: '-needle', path: '/workspace/src' }, 'ok', 'src/deep/b.ts:1:-needle'],
    ['grep', { pattern: 'needle(', literal: true, ignore_case: true, glob: '*.ts' }, 'ok', 'src/a.ts:2:Needle(x)'],
    ['grep', { pattern: 'one$' }, 'ok', 'src/a.ts:1:one'],
    [
      'grep',
      { pattern: 'needle', path: 'node_modules/p' },
      'ok',
      expect.stringMatching(/^node_modules\/p\/\S+:1:needle$/),
    ],
    ['grep', { pattern: 'needle', glob: 'dist/*' }, 'ok', 'Nothing matches.'],
    [
      'grep',
      { pattern: 'café', path: 'src/old.txt' },
      'ok',
      expect.stringMatching(/^src\/old.txt:1:…[x ]{99,101}café$/),
    ],
    ['grep', { pattern: 'nothing' }, 'ok', 'Nothing matches.'],
    ['grep', { pattern: '(' }, 'error', expect.stringMatching(/unclosed group/)],
    ['grep', { pattern: 'needle', path: 'out' }, 'error', 'out is outside the workspace.'],
    ['grep', { pattern: 'needle', path: 'gone' }, 'error', 'gone does not exist.'],
    ['find_files', { pattern: '**/*.ts' }, 'ok', 'src/a.ts\nsrc/deep/b.ts'],
    ['find_files', { pattern: 'src/deep/*' }, 'ok', 'src/deep/b.ts'],
    ['find_files', {}, 'ok', '.github/ci.yml\n.gitignore\nsrc/a.ts\nsrc/deep/b.ts\nsrc/old.txt'],
  ])('%s %j', async (name, args, status, text) => {
    expect(await (await openSession(stack, [call(name, args)], { workspaceId })).results()).toMatchObject([
      { status, text },
    ]);
  });
});

describe('where the sandbox does not work', () => {
  const broken = useStack({ env: { MUSTER_BWRAP: '/nonexistent/bwrap' } });

  test('the start and each command give the remedy, and the file tools still work', async () => {
    expect(broken.launcher.stdout).toMatch(/Warning: The sandbox does not work.*apt-get install bubblewrap/);
    const s = await openSession(broken, [
      say({ call: 'bash', args: { command: 'touch ran' } }, { call: 'grep', args: { pattern: 'x' } }),
    ]);
    await s.put('a', 'x');
    expect(await s.results()).toMatchObject([
      { status: 'error', text: expect.stringMatching(/was not run.*apt-get install bubblewrap/) },
      { status: 'ok', text: 'a:1:x' },
    ]);
    expect(await s.file('ran')).toBeNull();
  });

  test('a metric says so', async () => {
    const { metricsPort } = broken.run.processes.find(({ name }) => name === 'tool-runner');
    expect(await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text()).toMatch(/^muster_sandbox_broken 1$/m);
  });
});

describe('with MUSTER_SANDBOX=none', () => {
  const unconfined = useStack({
    env: { MUSTER_SANDBOX: 'none', MUSTER_BWRAP: '/nonexistent/bwrap', MUSTER_SESSION_MEMORY_MIB: '160' },
  });

  test('commands run, with a warning', async () => {
    expect(unconfined.launcher.stdout).toMatch(/Warning: MUSTER_SANDBOX=none/);
    const s = await openSession(unconfined, [call('bash', { command: 'echo x > ran; sleep 600 &' })]);
    expect([(await s.results())[0].status, await s.file('ran')]).toEqual(['ok', 'x\n']);
  });

  test('a command that only reads asks, since nothing could confine it', async () => {
    const s = await openSession(unconfined, [call('bash', { command: 'ls' })], { mode: 'write' });
    expect((await s.allowingAll()).asked).toMatchObject([{ rule: 'mode:write' }]);
  });

  test("a clone has its history, its home folder and its setup, and what commands make is the copy's owner's", async () => {
    const source = { kind: 'git', url: repository(unconfined, { a: '1\n' }) };
    const s = await obeying(unconfined, { source, workspace: { setup: 'echo kept | tee ~/tool > dependency' } });
    const { output } = await sh(
      s,
      'echo 2 > a && git commit -qam two && git fetch -q && git show HEAD~:a && cat ~/tool && touch "$PWD/new" && stat -c %u . new ~/tool | uniq | wc -l',
    );
    expect(output).toBe('1\nkept\n1');
    expect(`${await patchOf(s)}`).toMatch(/^-1\n\+2$/m);
    expect((await sh(await fork(s), 'git log -1 --format=%s && git status -s')).output).toBe('two\n?? new');
  });

  test('the memory limit holds, for an orphan too', async () => {
    const command = `cat /proc/self/oom_score_adj; (perl -e 'vec($x, 200 * 2**20, 8) = 1; sleep 600' &); sleep 600`;
    expect(await (await openSession(unconfined, [call('bash', { command })])).results()).toMatchObject([
      { status: 'error', text: expect.stringMatching(/^1000\n.*limit is 160 MiB/) },
    ]);
  });

  test('a background process dies with its runner, though it ignores SIGTERM', async () => {
    const marker = randomUUID();
    const command = `trap '' TERM; (exec -a ${marker} sleep 600 &); sleep 600`;
    await (await openSession(unconfined, [call('bash', { command, run_in_background: true })])).run();
    await until('the process', () => processesWith(marker).length);
    unconfined.signal('tool-runner', 'SIGKILL');
    await until('its end', () => !processesWith(marker).length);
  });
});
