import { randomUUID } from 'node:crypto';
import type { SelectItem } from '@earendil-works/pi-tui';
import { type Direction, Mode, routes } from '@muster/api';
import { allPages, namedModels } from '@muster/client';
import type { FooterRow } from '@muster/transcript';
import { changedFiles, describeDiff, needsConfirmation } from '../exec/changes.ts';
import { sessionsIn } from '../exec/resume.ts';
import { withRetries } from '../exec/with-retries.ts';
import { everyPage } from '../lookup.ts';
import { styled } from '../terminal.ts';
import { UserError } from '../user-error.ts';
import type { Chat } from './chat.ts';
import type { CommandHelp } from './completion.ts';
import type { Conversation } from './conversation.ts';
import { SESSION_PICKER_TITLE, sessionItems } from './pick-session.ts';
import { clean, cleanLine, dim, joinFacts, paintDiffLine, shortCount } from './text.ts';
import { accent } from './theme.ts';

/** What a command can do with the screen. */
export interface Controls {
  chat: Chat;
  note(texts: readonly string[]): void;
  pick(title: string, items: readonly SelectItem[]): Promise<string | undefined>;
  agrees(question: string): Promise<boolean>;
  /** Empties the screen for the session that `go` leads to. */
  changeSession(go: () => unknown): Promise<void>;
  showEarlier(): Promise<void>;
  leave(): void;
}

export interface Command extends CommandHelp {
  /** It needs no server, so it does not wait for what was typed before it. */
  isImmediate?: true;
  run(controls: Controls, argument: string): unknown;
}

const MODES: Record<Mode, string> = {
  read_only: 'Only reads',
  ask: 'Asks before changes and commands',
  write: 'Changes files, and asks before commands',
  auto: 'Changes files and runs commands in the sandbox',
};

const KEYS: [string, string][] = [
  ['Enter', 'Send. During a turn, queue the message'],
  ['Ctrl-S', 'Send it into the turn that is running'],
  ['Ctrl-J, Shift-Enter', 'A new line'],
  ['Up, Down', 'What you typed before'],
  ['@', 'Complete the name of a file'],
  ['Esc', 'Stop the turn'],
  ['Ctrl-O', 'Unfold or fold calls and reasoning'],
  ['Ctrl-D, Ctrl-C twice', 'Leave. The turn goes on'],
];

function conversationOf({ conversation }: Chat): Conversation {
  if (!conversation) throw new UserError('There is no session yet. Your first message opens one.');
  return conversation;
}

const footersOf = (chat: Chat): FooterRow[] =>
  conversationOf(chat).snapshot?.rows.filter((row) => row.kind === 'footer') ?? [];

/** Those of the turns that changed files, as far back as the last that `isWanted`. */
async function changingFooters(chat: Chat, isWanted: (footer: FooterRow) => boolean): Promise<FooterRow[]> {
  await conversationOf(chat).readBackUntil((rows) =>
    rows.some((row) => row.kind === 'footer' && row.end.changes && isWanted(row)),
  );
  return footersOf(chat).filter(({ end }) => end.changes);
}

function help({ chat, note }: Controls): void {
  const row = ([name, meaning]: [string, string]): string => `${accent(name.padEnd(21))} ${meaning}`;
  const commands = allCommands(chat).map(({ name, description }) => row([`/${name}`, description]));
  const session = chat.conversation?.session.id;
  note([
    ...KEYS.map(row),
    '',
    ...commands,
    ...(session ? ['', `In the console: ${chat.client.url}/sessions/${session}`] : []),
  ]);
}

async function pickModel({ chat, pick }: Controls): Promise<string | undefined> {
  const providers = await allPages((cursor) => chat.client.call(routes.listProviders, everyPage(cursor)));
  const items = namedModels(providers, chat.workspace?.allowedModels).map(({ fullName, contextWindow, prices }) => ({
    value: fullName,
    label: fullName,
    description: joinFacts([
      contextWindow && shortCount(contextWindow),
      prices ? `$${prices.input} / $${prices.output}` : 'unpriced',
    ]),
  }));
  if (!items.length) throw new UserError('There is no model yet. Add one with `muster provider add`.');
  return pick('Models', items);
}

async function change({ chat, note }: Controls, settings: { mode?: Mode; model?: string }): Promise<void> {
  await chat.change(settings);
  const what = settings.mode ? `mode is ${settings.mode}` : `model is ${cleanLine(settings.model ?? '')}`;
  note([
    dim(
      `The ${what}${chat.conversation?.snapshot?.turn ? ` from the next ${settings.mode ? 'call' : 'turn'} on` : ''}.`,
    ),
  ]);
}

async function model(controls: Controls, typed: string): Promise<void> {
  const model = typed || (await pickModel(controls));
  if (model) await change(controls, { model });
}

async function mode(controls: Controls, typed: string): Promise<void> {
  const items = Mode.options.map((value) => ({ value, label: value, description: MODES[value] }));
  const chosen = typed || (await controls.pick('Modes', items));
  if (!chosen) return;
  const mode = Mode.safeParse(chosen).data;
  if (!mode) throw new UserError(`The modes are ${Mode.options.join(', ')}.`);
  await change(controls, { mode });
}

async function diff({ chat, note }: Controls): Promise<void> {
  const footer = (await changingFooters(chat, () => true)).at(-1);
  if (!footer) throw new UserError('No turn that has ended changed a file.');
  const files = await changedFiles(chat.client, footer.turnId);
  note(
    files.flatMap((file) => [
      ...(file.undone ? [styled('yellow', `${cleanLine(file.path)} has been undone.`)] : []),
      ...clean(describeDiff(file)).trimEnd().split('\n').map(paintDiffLine),
    ]),
  );
}

/** Undo walks back through the turns that changed files, and redo forward again. */
async function restore({ chat, note, agrees }: Controls, direction: Direction): Promise<void> {
  const stands = ({ undone }: FooterRow): boolean => !undone.length;
  const footers = await changingFooters(chat, stands);
  const last = footers.findLastIndex(stands);
  const footer = footers[direction === 'undo' ? last : last + 1];
  if (!footer) throw new UserError(`There is nothing to ${direction}.`);
  const call = (confirm: boolean) =>
    chat.client.call(direction === 'undo' ? routes.undoTurn : routes.redoTurn, {
      params: { id: footer.turnId },
      body: { confirm },
    });
  const result = await call(false).catch(async (error) => {
    if (!needsConfirmation(error)) throw error;
    return (await agrees(error.message)) ? call(true) : undefined;
  });
  if (!result) return;
  const skipped = result.skipped.map(({ path, reason }) => styled('yellow', clean(`Skipped ${path}: ${reason}`)));
  if (!result.restored.length || skipped.length)
    note(skipped.length ? skipped : [`There was nothing to ${direction}.`]);
}

async function pullRequest({ chat }: Controls, typed: string): Promise<void> {
  const { id, title } = conversationOf(chat).session;
  const input = { params: { id }, body: { title: typed || (title ?? '') }, idempotencyKey: randomUUID() };
  await withRetries(() => chat.client.call(routes.openPullRequest, input));
}

async function goOn({ chat }: Controls): Promise<void> {
  const footer = footersOf(chat).at(-1);
  if (!footer?.end.stopReason) throw new UserError('The last turn was not stopped at a limit. Send a message instead.');
  const input = { params: { id: footer.turnId }, idempotencyKey: randomUUID() };
  await withRetries(() => chat.client.call(routes.continueTurn, input));
}

async function retry({ chat }: Controls): Promise<void> {
  const footer = footersOf(chat).findLast(({ end, ran }) => ran || end.error);
  if (!footer?.end.error) throw new UserError('The last turn did not fail.');
  const input = { params: { id: footer.turnId }, idempotencyKey: randomUUID() };
  await withRetries(() => chat.client.call(routes.retryTurn, input));
}

async function sideQuestion({ chat, note }: Controls, text: string): Promise<void> {
  if (!text) throw new UserError('Write the question after /btw.');
  const answer = await chat.client.call(routes.askSideQuestion, {
    params: conversationOf(chat).session,
    body: { text },
  });
  note([dim(`On the side: ${cleanLine(text)}`), ...clean(answer.text).split('\n')]);
}

async function resume({ chat, pick, changeSession }: Controls): Promise<void> {
  const session = await pick(SESSION_PICKER_TITLE, sessionItems(await sessionsIn(chat.client, chat.workspace)));
  if (session) await changeSession(() => chat.enter({ session }));
}

/** Those that the chat answers itself. Any other goes to the server as a message. */
const COMMANDS: Command[] = [
  { name: 'help', description: 'Show the keys and commands', isImmediate: true, run: help },
  { name: 'mode', argumentHint: '[mode]', description: 'Choose what the agent may do without asking', run: mode },
  { name: 'model', argumentHint: '[model]', description: 'Choose the model', run: model },
  { name: 'diff', description: 'Show the last changes', run: diff },
  { name: 'undo', description: 'Take the last changes back', run: (controls) => restore(controls, 'undo') },
  { name: 'redo', description: 'Undo an undo', run: (controls) => restore(controls, 'redo') },
  { name: 'pull-request', argumentHint: '[title]', description: 'Open or update the pull request', run: pullRequest },
  { name: 'continue', description: 'Go on with a turn that was stopped at a limit', run: goOn },
  { name: 'retry', description: 'Try a failed turn again', run: retry },
  { name: 'btw', argumentHint: 'question', description: 'Ask on the side, outside the history', run: sideQuestion },
  {
    name: 'new',
    description: 'Begin a new session',
    run: ({ chat, changeSession }) => changeSession(() => chat.leaveSession()),
  },
  { name: 'resume', description: 'Go to another session', run: resume },
  { name: 'earlier', description: 'Show a long conversation from its start', run: ({ showEarlier }) => showEarlier() },
  { name: 'quit', description: 'Leave. The turn goes on', isImmediate: true, run: ({ leave }) => leave() },
];

const ALIASES = new Map([
  ['pr', 'pull-request'],
  ['exit', 'quit'],
  ['clear', 'new'],
]);

const ownCommand = (name: string): Command | undefined => COMMANDS.find((command) => command.name === name);

const aliasedBy = (name: string, { slashCommands }: Chat): Command | undefined =>
  slashCommands.some((command) => command.name === name) ? undefined : ownCommand(ALIASES.get(name) ?? '');

export function commandIn(text: string, chat: Chat): { command: Command; argument: string } | undefined {
  const [, name = '', argument = ''] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? [];
  const command = ownCommand(name) ?? aliasedBy(name, chat);
  // `/new tests are needed` is not to be taken for `/new`, with the rest dropped.
  if (command && argument && !command.argumentHint) throw new UserError(`/${name} takes nothing after it.`);
  return command && { command, argument };
}

export const allCommands = ({ slashCommands }: Chat): CommandHelp[] => [
  ...COMMANDS,
  ...slashCommands
    .filter(({ name }) => !ownCommand(name))
    .map(({ name, argumentHint, description }) => ({
      name: cleanLine(name),
      argumentHint: cleanLine(argumentHint),
      description: cleanLine(description),
    })),
];

/** An alias is listed once it is typed, or Enter after `/pr` would take a command such as `/prepare`. */
export function commandsFor(typed: string, chat: Chat): CommandHelp[] {
  const aliased = aliasedBy(typed, chat);
  return [...(aliased ? [{ ...aliased, name: typed }] : []), ...allCommands(chat)];
}
