import { randomUUID } from 'node:crypto';
import { type Client, follow } from '@muster/client';
import { type EditorContext, type LoggedEvent, Mode, routes, type Turn, WhenBusy } from '@muster/contracts';
import { type Command, Option } from 'commander';
import { type ConnectOptions, connect } from '../connect.ts';
import { Asking } from '../exec/asking.ts';
import { readAttachments, upload } from '../exec/attaching.ts';
import { persistently } from '../exec/persistently.ts';
import { openSession, type SessionOptions } from '../exec/session.ts';
import { describeSpend, summarise } from '../exec/summary.ts';
import { Transcript } from '../exec/transcript.ts';
import { withTuningOptions } from '../model-options.ts';
import { clientCommand, wholeNumber } from '../options.ts';
import { readStdin, styled } from '../terminal.ts';
import { UserError } from '../user-error.ts';

const CANCEL_WAIT_MS = 10_000;
const EXIT_CODES = { completed: 0, failed: 1, cancelled: 130 };

interface ExecOptions extends ConnectOptions, SessionOptions {
  whenBusy: WhenBusy;
  background?: true;
  file?: EditorContext;
  attach?: string[];
  json?: true;
}

function parseFile(text: string): EditorContext {
  const [, activeFile, from, to = from] = /^(.*?)(?::(\d+)(?:-(\d+))?)?$/s.exec(text) ?? [];
  return { activeFile, selection: from ? { startLine: Number(from), endLine: Number(to) } : undefined };
}

export function addExec(program: Command): void {
  withTuningOptions(clientCommand(program, 'exec'))
    .description('run one turn, and show it as it happens')
    .argument('<prompt...>', 'what to do, or - to read that from standard input')
    .option('--workspace <name>', 'by name or id (default: this folder, on a local server)')
    .addOption(new Option('--session <id>', 'go on with a session').conflicts('workspace'))
    .addOption(
      new Option('--ref <ref>', 'in a git workspace, the branch, tag or commit to start from').conflicts('session'),
    )
    .option('--model <model>', "provider/model or an alias (default: the workspace's, else the team's)")
    .addOption(
      new Option(
        '--mode <mode>',
        "what the agent may do without asking (default: the workspace's, usually write)",
      ).choices(Mode.options),
    )
    .option('--max-steps <n>', 'model calls before it must answer (default: 30)', wholeNumber(500))
    .addOption(
      new Option('--when-busy <how>', 'if the session has a turn under way').choices(WhenBusy.options).default('queue'),
    )
    .option('--background', 'let others go first where the provider has no room')
    .option('--file <path[:from[-to]]>', 'what you are looking at, for the tool editor_context', parseFile)
    .option('--attach <file>', 'send a file of any type along; repeat it for more', (path, earlier: string[] = []) => [
      ...earlier,
      path,
    ])
    .option('--json', 'print each event as a line of JSON, and a summary last')
    .action(exec);
}

async function exec(words: string[], options: ExecOptions): Promise<void> {
  const text = words.join(' ') === '-' ? await readStdin() : words.join(' ');
  if (!text.trim()) throw new UserError('The prompt is empty.');
  const files = readAttachments(options.attach ?? []);
  const { client, isLocal } = connect(options);
  const session = await openSession(client, isLocal, options);
  const attachments = await upload(client, session.id, files);
  const turn = await send(client, session.id, { text, attachments }, options);
  cancelOnSignal(client, turn);

  const transcript = new Transcript(session.id);
  const asking = new Asking(
    client,
    transcript,
    Boolean(process.stdin.isTTY && process.stderr.isTTY) && !process.stdin.readableEnded,
  );
  const logged: LoggedEvent[] = [];
  // A steer joins a turn that began earlier, whose cost belongs in the summary too.
  const after = options.whenBusy === 'steer' ? 0 : session.lastSeq;
  for await (const event of follow(client, session.id, { after })) {
    if (event.turnId !== turn.id) continue;
    if ('seq' in event) logged.push(event);
    if (options.json) console.log(JSON.stringify(event));
    else transcript.show(event);
    await asking.notice(event);
    if (event.type !== 'turn.finished') continue;

    const summary = summarise(session.id, logged, event);
    if (options.json) console.log(JSON.stringify(summary));
    else transcript.note(styled('dim', `\nsession ${session.id}\n${event.status} · ${describeSpend(summary)}`));
    process.exitCode = EXIT_CODES[event.status];
    return;
  }
}

function send(
  client: Client,
  id: string,
  message: { text: string; attachments: string[] },
  { whenBusy, background, file }: ExecOptions,
): Promise<Turn> {
  const input = {
    params: { id },
    body: { ...message, whenBusy, editorContext: file, priority: background && ('background' as const) },
    idempotencyKey: randomUUID(),
  };
  return persistently(() => client.call(routes.createTurn, input));
}

/** Leaving does not stop a turn, so Ctrl-C has to ask for that. */
function cancelOnSignal(client: Client, turn: Turn): void {
  const giveUp = (): never => {
    console.error(`\nTurn ${turn.id} may still be running.`);
    process.exit(EXIT_CODES.cancelled);
  };
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      setTimeout(giveUp, CANCEL_WAIT_MS).unref();
      client.call(routes.cancelTurn, { params: { id: turn.id } }).catch(giveUp);
    });
  }
}
