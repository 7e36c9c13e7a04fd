import { Refusal } from '@muster/contracts';
import type { Db, Policies, Sealer } from '@muster/db';
import { getTurn, turnExists } from '@muster/features/sessions/queries';
import { forgeOfWorkspace } from '@muster/features/workspaces/queries';
import { ForgeError } from '@muster/forges';
import type { AddressGuard, Logger } from '@muster/service-kit';
import { type DueReply, noteReply, noteTold, takeDueReplies } from '../../../queries/forge/replies.ts';
import { storable } from '../../../rules/messages.ts';
import { replyText } from '../../../rules/reply-text.ts';
import { readerOf } from '../reader.ts';

const AT_ONCE = 10;
const LEASE_SECONDS = 30;
/** A try ends well within its lease, so the next one finds whatever it has posted. */
const TRY_SECONDS = 20;
/** The pauses between tries. After the last, a reply has failed. */
const RETRY_SECONDS = [2, 10, 60, 300, 1800, 7200, 21_600];

/** Tells an issue or a pull request that its run has begun or waits, and then the answer. The forge takes each key once. */
export class ForgeReplier {
  private underWay = 0;

  constructor(
    readonly db: Db,
    readonly sealer: Sealer,
    readonly guard: AddressGuard,
    private readonly policies: Policies,
    private readonly logger: Logger,
  ) {}

  async startDue(): Promise<void> {
    for (const reply of await takeDueReplies(this.db, AT_ONCE - this.underWay, LEASE_SECONDS)) {
      this.underWay++;
      this.reply(reply)
        .catch((err) => this.logger.warn({ runId: reply.runId, err }, 'a reply is left for another try'))
        .finally(() => this.underWay--);
    }
  }

  private async reply(reply: DueReply): Promise<void> {
    const refusal = await this.post(reply).catch((error) => (error instanceof Refusal ? error : Promise.reject(error)));
    if (reply.part !== 'end') return noteTold(this.db, reply);
    if (!refusal) return noteReply(this.db, reply, { status: 'delivered', problem: null });
    const pause = RETRY_SECONDS[reply.tries - 1];
    const asked = (refusal instanceof ForgeError && refusal.retryAfterSeconds) || 0;
    const outcome = { status: pause ? 'pending' : 'failed', problem: storable(refusal.message) } as const;
    await noteReply(this.db, reply, outcome, Math.max(pause ?? 0, asked));
  }

  private async post(reply: DueReply): Promise<undefined> {
    const { runId, part, subject, threadId, workspaceId } = reply;
    using opened = await forgeOfWorkspace(this, workspaceId, AbortSignal.timeout(TRY_SECONDS * 1000));
    const text = replyText(reply, await this.answerOf(reply));
    await opened.forge.post(subject, { key: `${runId}-${part}`, text, threadId: threadId ?? undefined });
  }

  private async answerOf(reply: DueReply): Promise<string> {
    const { part, turnId } = reply;
    if (part !== 'end' || !turnId || !(await turnExists(this.db, turnId))) return '';
    const reader = await readerOf(this.db, this.policies, reply, false);
    return reader ? reader.masker.mask((await getTurn(this.db, turnId)).text) : 'The answer is only in the session.';
  }
}
