import { type EditorContext, WhenBusy } from '@muster/contracts';
import { type Command, Option } from 'commander';
import { type ConnectOptions, connect } from '../connect.ts';
import { readAttachments, upload } from '../exec/attaching.ts';
import { promptIn, runTurn } from '../exec/running.ts';
import { openSession, type SessionOptions, withSessionOptions } from '../exec/session.ts';
import { clientCommand, commaList, repeated } from '../options.ts';

interface ExecOptions extends ConnectOptions, SessionOptions {
  whenBusy: WhenBusy;
  background?: true;
  file?: EditorContext;
  attach?: string[];
  plan?: boolean;
  reviewPlan?: true;
  pipeline?: string[];
  json?: true;
}

function parseFile(text: string): EditorContext {
  const [, activeFile, from, to = from] = /^(.*?)(?::(\d+)(?:-(\d+))?)?$/s.exec(text) ?? [];
  return { activeFile, selection: from ? { startLine: Number(from), endLine: Number(to) } : undefined };
}

export function addExec(program: Command): void {
  withSessionOptions(clientCommand(program, 'exec'))
    .description('run one turn, and show it as it happens')
    .argument('<prompt...>', 'what to do, or - to read that from standard input')
    .addOption(
      new Option('--agent <name>', 'hand the session to an outside agent').conflicts(['session', 'role', 'model']),
    )
    .option('--plan', 'break it into steps with checks, and run those')
    .option('--review-plan', 'likewise, once you have agreed to the plan')
    .option('--no-plan', 'not even where the workspace plans by itself')
    .option('--pipeline <roles>', 'pass it through these roles in order, as in implementer,reviewer', commaList)
    .addOption(
      new Option('--when-busy <how>', 'if the session has a turn under way').choices(WhenBusy.options).default('queue'),
    )
    .option('--background', 'let others go first where the provider has no room')
    .option('--file <path[:from[-to]]>', 'what you are looking at, for the tool editor_context', parseFile)
    .option('--attach <file>', 'send a file of any type along; repeat it for more', repeated)
    .option('--json', 'print each event as a line of JSON, and a summary last')
    .action(exec);
}

async function exec(words: string[], options: ExecOptions): Promise<void> {
  const { whenBusy, background, file: editorContext, pipeline } = options;
  const [text, files] = [await promptIn(words), readAttachments(options.attach ?? [])];
  const { client, isLocal } = connect(options);
  const session = await openSession(client, isLocal, options);
  const attachments = await upload(client, session.id, files);
  const plan = options.reviewPlan ? { review: true } : options.plan;
  const priority = background && ('background' as const);
  await runTurn(
    client,
    session,
    { text, attachments, whenBusy, editorContext, priority, plan, pipeline },
    options.json,
  );
}
