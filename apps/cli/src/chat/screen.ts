import { randomUUID } from 'node:crypto';
import { type Component, matchesKey, type TUI } from '@earendil-works/pi-tui';
import { messageOf, routes, type WhenBusy } from '@muster/api';
import type { Client } from '@muster/client';
import type { Decision } from '../exec/approval-prompter.ts';
import type { ResumeOptions } from '../exec/resume.ts';
import type { SessionOptions } from '../exec/session.ts';
import { styled } from '../terminal.ts';
import { askingFor } from './approvals.ts';
import { Chat } from './chat.ts';
import { type Controls, commandIn, commandsFor } from './commands.ts';
import { completion } from './completion.ts';
import { History } from './history.ts';
import { InputArea } from './input-area.ts';
import { LogView } from './log-view.ts';
import { Outbox } from './outbox.ts';
import { SESSION_PICKER_TITLE, sessionItems } from './pick-session.ts';
import { drawActivity, drawOffline, drawPlan, drawQueue, drawStatus, SPINNER_MS } from './status.ts';
import { clean, cleanLine, dim, fitLine } from './text.ts';

/** Below this the library cannot lay out a wide character, so lines are drawn this wide and cut. */
const LEAST_WIDTH = 12;
const NO_ROWS: never[] = [];

/** The whole chat on the screen, and what its keys do. */
export class Screen implements Component {
  readonly chat: Chat;
  readonly outbox: Outbox;
  readonly input: InputArea;
  private log = new LogView();
  private isUnfolded = false;
  private isLeavingAtCtrlC = false;
  /** Once set, only the conversation is drawn, which stays in the terminal. */
  isClosing = false;
  private askedApprovals = new Set<string>();
  /** The start, and the commands so far. Messages and commands take effect in the order in which they were typed. */
  private settled: Promise<unknown> = Promise.resolve();
  private readonly controls: Controls;

  constructor(
    private readonly tui: TUI,
    client: Client,
    isLocal: boolean,
    options: SessionOptions & ResumeOptions,
    private readonly leave: (error?: unknown) => void,
  ) {
    const onChange = (): void => this.changed();
    const onError = (error: unknown): void => this.showError(error);
    const agrees = (question: string): Promise<boolean> => this.agrees(question);
    this.input = new InputArea(tui, new History(process.cwd()), onError);
    const dialog = { say: (text: string) => this.note([text]), agrees };
    this.chat = new Chat(client, isLocal, options, { dialog, onRefusal: leave, onChange });
    this.outbox = new Outbox({
      deliver: (message) => this.chat.deliver(message),
      giveBack: (text) => this.input.giveBack(text),
      onRefusal: onError,
      onChange,
    });
    this.controls = {
      chat: this.chat,
      note: (texts) => this.note(texts),
      pick: (title, items) => this.input.pick(title, items),
      agrees,
      changeSession: (go) => this.changeSession(go),
      showEarlier: () => this.showEarlier(),
      leave: () => leave(),
    };
    const { editor } = this.input;
    editor.onSend = (text) => this.submit(text, 'queue');
    editor.onChange = (text) => text === '/' && void this.chat.readSlashCommands();
    editor.setAutocompleteProvider(
      completion(
        (typed) => commandsFor(typed, this.chat),
        (typed) => this.chat.files(typed),
      ),
    );
  }

  start(): void {
    const starting = this.chat.start((sessions) => this.input.pick(SESSION_PICKER_TITLE, sessionItems(sessions)));
    // If the start fails, nothing that was typed meanwhile may go on to a session that was not asked for.
    this.settled = new Promise((resolve) => void starting.then(resolve, this.leave));
    setInterval(
      () => this.chat.conversation?.snapshot?.turn?.isWaiting === false && this.tui.requestRender(),
      SPINNER_MS,
    );
  }

  handleInput(data: string): void {
    const { editor } = this.input;
    const wasCtrlC = this.isLeavingAtCtrlC;
    this.isLeavingAtCtrlC = false;
    if (this.input.takes(data)) return;
    if (matchesKey(data, 'ctrl+c')) return wasCtrlC ? this.leave() : this.clearEditor();
    if (matchesKey(data, 'ctrl+d') && !editor.getText()) return this.leave();
    if (matchesKey(data, 'escape') && !editor.isShowingAutocomplete()) return this.report(this.stop());
    if (matchesKey(data, 'ctrl+s')) return this.submit(this.input.editor.take(), 'steer');
    if (matchesKey(data, 'ctrl+o')) this.isUnfolded = !this.isUnfolded;
    else editor.handleInput(data);
  }

  render(columns: number): string[] {
    const width = Math.max(columns, LEAST_WIDTH);
    const { conversation, workspace, userId } = this.chat;
    this.showRows();
    const log = this.log.render({
      width,
      isUnfolded: this.isUnfolded,
      sessionId: conversation?.session.id ?? '',
      userId,
    });
    const title = `${styled('bold', 'Muster')} ${dim(cleanLine(workspace?.name ?? process.cwd()))}`;
    const fitted = (lines: string[]): string[] => lines.map((line) => fitLine(line, columns));
    return fitted([title]).concat(
      width === columns ? log : fitted(log),
      // The library's last write is a space at the cursor.
      this.isClosing ? [''] : fitted(this.renderBelow(width)),
    );
  }

  invalidate(): void {}

  private renderBelow(width: number): string[] {
    const { conversation, client, settings } = this.chat;
    const snapshot = conversation?.snapshot;
    const isOffline = this.outbox.isRetrying || conversation?.isConnected === false;
    const activity = snapshot
      ? drawActivity(snapshot, Boolean(this.input.editor.getText()))
      : conversation
        ? [dim('Reading the session…')]
        : [];
    const blocks = [
      snapshot ? drawPlan(snapshot) : [],
      drawQueue(snapshot, this.outbox),
      this.input.renderPrompt(width),
      isOffline ? [drawOffline(client.url)] : activity,
    ];
    return [
      ...blocks.flatMap((lines) => (lines.length ? ['', ...lines] : [])),
      ...(blocks.some((lines) => lines.length) ? [] : ['']),
      ...this.input.renderEditor(width),
      this.isLeavingAtCtrlC
        ? ' Press Ctrl-C again to leave.'
        : drawStatus(settings, snapshot, conversation?.earlierCost),
    ];
  }

  private showRows(): void {
    const { conversation } = this.chat;
    this.log.show(conversation?.snapshot?.rows ?? NO_ROWS, conversation?.hasEarlier ?? false);
  }

  private async showEarlier(): Promise<void> {
    await this.chat.conversation?.readAll();
    this.showRows();
    this.log.showEarlier();
  }

  private note(texts: readonly string[]): void {
    this.showRows();
    this.log.note(texts);
    this.tui.requestRender();
  }

  private showError(error: unknown): void {
    this.note([styled('red', clean(messageOf(error)))]);
  }

  private report(work: Promise<unknown>): void {
    work.then(
      () => this.changed(),
      (error) => this.showError(error),
    );
  }

  private changed(): void {
    const { conversation, userId, client } = this.chat;
    const approvals = conversation?.approvals ?? [];
    const pending = new Set(approvals.map(({ id }) => id));
    for (const id of this.askedApprovals) if (!pending.has(id)) this.input.dismiss(id);
    for (const approval of approvals.filter(({ id }) => !this.askedApprovals.has(id))) {
      const decide = async (body: Decision): Promise<void> => {
        await client.call(routes.decideApproval, { params: { id: approval.id }, body });
        this.input.dismiss(approval.id);
      };
      this.input.ask(approval.id, askingFor(approval, userId, decide));
    }
    this.askedApprovals = pending;
    this.tui.requestRender();
  }

  private agrees(question: string): Promise<boolean> {
    const id = randomUUID();
    return new Promise((resolve) => {
      const answer = (isYes: boolean) => async (): Promise<void> => {
        this.input.dismiss(id);
        resolve(isYes);
      };
      this.input.ask(id, {
        lines: [clean(question)],
        choices: [
          { key: 'y', label: 'Yes', act: answer(true) },
          { key: 'n', label: 'No', act: answer(false) },
        ],
      });
    });
  }

  private submit(text: string, whenBusy: WhenBusy): void {
    if (!text) return;
    this.input.remember(text);
    const handle = async (): Promise<void> => {
      const found = commandIn(text, this.chat);
      if (!found) return this.outbox.add(text, whenBusy, this.settled);
      const run = (): unknown => found.command.run(this.controls, found.argument);
      if (found.command.isImmediate) return void run();
      const running = Promise.all([this.settled, this.outbox.emptied]).then(run);
      this.settled = Promise.all([this.settled, Promise.allSettled([running])]);
      await running;
    };
    this.report(handle());
  }

  private clearEditor(): void {
    const text = this.input.editor.take();
    if (text) this.input.remember(text);
    this.isLeavingAtCtrlC = true;
  }

  private async stop(): Promise<void> {
    await this.outbox.withdraw();
    await this.chat.conversation?.stop((text) => this.input.giveBack(text));
  }

  private async changeSession(go: () => unknown): Promise<void> {
    await go();
    this.log = new LogView();
  }
}
