import { randomUUID } from 'node:crypto';
import {
  type AgentContext,
  type ContentBlock,
  RequestError,
  type SessionUpdate,
  type StopReason,
} from '@agentclientprotocol/sdk';
import { type DraftOf, LIMITS, messageOf, routes } from '@muster/api';
import { type Client, everyItem, followTurn } from '@muster/client';
import { Transcript } from '@muster/transcript';
import { upload } from '../exec/attachments.ts';
import { withRetries } from '../exec/with-retries.ts';
import { placeOf } from '../lookup.ts';
import { choicesFor, requestFor } from './permissions.ts';
import { promptOf } from './prompt.ts';
import { textBlock, UpdateTranslator } from './updates.ts';

const STOP_REASONS = {
  max_steps: 'max_turn_requests',
  repeated_calls: 'max_turn_requests',
  max_pauses: 'max_turn_requests',
  length: 'max_tokens',
  content_filter: 'refusal',
  other: 'end_turn',
} as const;

/** A session of Muster's, as one editor has it open. */
export class EditorSession {
  private cancelling = new AbortController();
  private announced = '';

  /** With `isInPlace`, the agent works in the editor's own folder. */
  constructor(
    private readonly client: Client,
    private readonly editor: AgentContext,
    private readonly id: string,
    private readonly cwd: string,
    private readonly isInPlace: boolean,
  ) {}

  async replay(): Promise<void> {
    const events = everyItem((cursor) =>
      this.client.call(routes.listEvents, {
        params: { id: this.id },
        query: { cursor: cursor ? Number(cursor) : undefined, limit: LIMITS.pageItems },
      }),
    );
    const transcript = new Transcript();
    let translator = new UpdateTranslator(this.cwd);
    for await (const event of events) {
      if (event.type === 'turn.started') translator = new UpdateTranslator(this.cwd);
      if (event.type === 'turn.finished') transcript.dropFinished();
      for (const update of transcript.apply(event)) {
        if (update.kind === 'message-sent')
          await this.notify({ sessionUpdate: 'user_message_chunk', content: textBlock(update.row.text) });
        for (const translated of translator.translate(update)) await this.notify(translated);
      }
    }
  }

  async prompt(blocks: readonly ContentBlock[]): Promise<StopReason> {
    this.cancelling = new AbortController();
    const { client, id: sessionId } = this;
    const { signal } = this.cancelling;
    const params = { id: sessionId };
    const { files, ...message } = promptOf(blocks, this.cwd);
    const { lastSeq: after } = await client.call(routes.getSession, { params });
    const input = {
      params,
      body: { ...message, attachments: await upload(client, sessionId, files) },
      idempotencyKey: randomUUID(),
    };
    const turn = await withRetries(() => client.call(routes.createTurn, input));
    const cancel = (): Promise<unknown> =>
      withRetries(() => client.call(routes.cancelTurn, { params: turn })).catch(() => {
        // The protocol has no answer to a cancel. The turn is followed to its end either way.
      });
    signal.aborted ? await cancel() : signal.addEventListener('abort', cancel);

    const translator = new UpdateTranslator(this.cwd);
    const followed = { sessionId, turnId: turn.id, after };
    const { end, outcome } = await followTurn(client, followed, async ({ updates, child }) => {
      for (const update of updates) {
        for (const translated of translator.translate(update, child !== undefined)) await this.notify(translated);
        if (update.kind === 'approval-requested') this.askInBackground(update.request);
      }
    }).finally(() => signal.removeEventListener('abort', cancel));
    this.announceCommands();
    if (!this.isInPlace && outcome.hasChangedFiles)
      await this.sendMessage(
        `These changes are in Muster's copy. To have them here, run \`muster pull ${sessionId}\`.`,
      );
    if (signal.aborted || end.status === 'cancelled') return 'cancelled';
    if (end.error) throw new RequestError(-32603, end.error.detail, { code: end.error.code });
    return end.stopReason ? STOP_REASONS[end.stopReason] : 'end_turn';
  }

  /** Nothing waits for the list. An editor takes it only once it has had the answer that names the session. */
  announceCommands(): void {
    this.sendCommands().catch(() => {
      // The editor then completes no command, and one that is typed out still works.
    });
  }

  cancel(): void {
    this.cancelling.abort();
  }

  private get link(): string {
    return `It waits at ${this.client.url}/sessions/${this.id}`;
  }

  /** Nothing waits for the answer: the turn may end, or someone else decide, while the editor shows the question. */
  private askInBackground(request: DraftOf<'approval.requested'>): void {
    this.ask(request)
      .catch((error) => this.sendMessage(`${messageOf(error)} ${this.link}`))
      .catch(() => {
        // The editor has gone, so there is nobody to tell. The approval still waits in the console.
      });
  }

  private async ask({ approvalId: id }: DraftOf<'approval.requested'>): Promise<void> {
    const approval = await this.client.call(routes.getApproval, { params: { id } });
    if (approval.status !== 'pending') return;
    if (approval.needsOtherApprover && !approval.question)
      return this.sendMessage(`Someone else must approve ${approval.tool}. ${this.link}`);
    const { outcome } = await this.editor.request(
      'session/request_permission',
      requestFor(approval, this.id, this.cwd),
    );
    if (outcome.outcome === 'cancelled') return this.cancel();
    const body = choicesFor(approval)[Number(outcome.optionId)]?.body ?? { decision: 'deny' };
    await this.client.call(routes.decideApproval, { params: { id }, body });
  }

  private async sendCommands(): Promise<void> {
    const { items } = await this.client.call(
      routes.listSlashCommands,
      await placeOf(this.client, { session: this.id }),
    );
    const availableCommands = items
      .filter(({ problem }) => !problem)
      .map(({ name, description, argumentHint }) => ({ name, description, input: { hint: argumentHint } }));
    const listed = JSON.stringify(availableCommands);
    if (listed === this.announced) return;
    this.announced = listed;
    await this.notify({ sessionUpdate: 'available_commands_update', availableCommands });
  }

  private sendMessage(text: string): Promise<void> {
    return this.notify({ sessionUpdate: 'agent_message_chunk', content: textBlock(`\n\n${text}\n\n`) });
  }

  private notify(update: SessionUpdate): Promise<void> {
    return this.editor.notify('session/update', { sessionId: this.id, update });
  }
}
