import { announceInputs, type Bus } from '@muster/bus';
import type { RuleMatch } from '@muster/contracts';
import { type Approval, CONFIRMATION, Refusal } from '@muster/contracts';
import type { Appended } from '@muster/db';
import {
  addAuditEntry,
  atomically,
  countApproval,
  createRule,
  type Db,
  decideApproval,
  getApproval,
  type Policies,
} from '@muster/db';
import type { PolicyChanges, ScheduleAccess } from '@muster/gateway-kit';
import { addressOf, maskScopeOf } from '@muster/gateway-kit';
import type { Masker } from '@muster/secrets';
import type { Logger } from '@muster/service-kit';
import type { Proposal, ProposingTools } from './hooks.ts';
import { requireRightToAllow } from './rule-checks.ts';
import { type Deciding, rulesToSave } from './rules-to-save.ts';

/** What allowing or denying one call brings with it. */
interface Decision {
  approval: Approval;
  proposal: Proposal | undefined;
  /** The rules that the person asked to have remembered. */
  saved: RuleMatch[];
  masker: Masker;
}

export class ApprovalDecisions {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly logger: Logger,
    private readonly policies: Policies,
    private readonly changes: PolicyChanges,
    private readonly schedules: ScheduleAccess,
    private readonly proposingTools: ProposingTools,
  ) {}

  async decide(call: Deciding): Promise<Approval> {
    const approval = await getApproval(this.db, call.params.id);
    if (approval.status !== 'pending') return approval;
    const { id: approvalId, sessionId, turnId } = approval;
    const decision = await this.check(call, approval);
    const { appended, hasLearned } = await atomically(this.db, (tx) => record(tx, call, decision));
    if (decision.saved.length || hasLearned) await this.changes.announce();
    announceInputs(this.bus, sessionId, appended);
    if (appended.length)
      this.logger.info(
        { sessionId, turnId, approvalId, decision: call.body.decision, userId: call.user.id },
        'approval ended',
      );
    return getApproval(this.db, approvalId);
  }

  private async check(call: Deciding, approval: Approval): Promise<Decision> {
    const { user, token, view, body } = call;
    const { settings } = view.copy;
    const isAllowed = body.decision === 'allow';
    if (approval.question && isAllowed && !body.note)
      throw new Refusal('invalid_request', 'note: this is a question, so give the answer here.');
    const proposing = this.proposingTools.entries.find(({ name }) => name === approval.tool);
    if (proposing && !token) throw new Refusal('forbidden', 'Decide on this proposal in the console.');
    const proposal = isAllowed && token ? await proposing?.check(approval, { user, token, view }) : undefined;
    const isForSender = approval.question || proposal || approval.rule === CONFIRMATION;
    const needsOther = approval.needsOtherApprover || settings.otherApprover;
    if (isAllowed && approval.requestedBy === user.id && !isForSender && needsOther)
      throw new Refusal('forbidden', 'This workspace wants someone other than you to approve what your turns do.');
    const saved = body.remember ? await rulesToSave(approval, body) : [];
    if (approval.scheduleId && saved.length) await this.schedules.require(user, approval.scheduleId, 'manage');
    if (isAllowed && saved.length)
      await requireRightToAllow(this.db, user, { id: view.session.workspaceId, ...settings });
    return { approval, proposal, saved, masker: await this.policies.masker(maskScopeOf(view, user)) };
  }
}

/** Appends nothing if someone else has decided meanwhile. */
async function record(
  tx: Db,
  call: Deciding,
  { approval, proposal, saved, masker }: Decision,
): Promise<{ appended: Appended[]; hasLearned: boolean }> {
  const { user, token, view, body, request } = call;
  const { id: approvalId, sessionId, scheduleId, turnId } = approval;
  const { workspaceId } = view.session;
  const { decision, remember } = body;
  const appended = await decideApproval(tx, sessionId, {
    type: 'approval.decided',
    turnId,
    approvalId,
    userId: user.id,
    decision,
    note: body.note && masker.mask(body.note),
    saved,
    ...proposal?.eventFields,
  });
  if (!appended.length) return { appended, hasLearned: false };

  const audit = ({ details, ...entry }: Awaited<ReturnType<Proposal['apply']>>): Promise<string> =>
    addAuditEntry(
      tx,
      {
        ...entry,
        userId: user.id,
        tokenId: token?.id ?? null,
        address: request ? addressOf(request) : '',
        outcome: 'ok',
        details: { ...details, workspaceId, approvalId },
      },
      masker,
    );
  if (proposal) await audit(await proposal.apply(tx));

  const isForSession = !scheduleId && typeof remember === 'object' && remember.sessionOnly;
  const rule = {
    workspaceId,
    scheduleId,
    effect: decision,
    createdBy: user.id,
    sessionId: isForSession ? (view.ancestors?.[0] ?? sessionId) : null,
  };
  // A rule for everyone would show them all what a private session runs.
  const userId = view.session.visibility === 'private' && !scheduleId && !isForSession ? view.session.userId : null;
  for (const match of saved) {
    const { id } = await createRule(tx, { ...rule, match, source: 'manual', userId });
    const details = { sessionId: rule.sessionId, scheduleId, userId, effect: decision, ...match };
    await audit({ action: 'createRule', target: id, details });
  }
  const hasLearned = !saved.length && (await countTowardsLearning(tx, call, approval));
  for (const match of hasLearned ? approval.exact : [])
    await createRule(tx, { ...rule, match, source: 'learned', userId: user.id });
  return { appended, hasLearned };
}

/** Returns whether the person has now allowed this call often enough for it to become a rule. */
async function countTowardsLearning(tx: Db, { user, view, body }: Deciding, approval: Approval): Promise<boolean> {
  const { otherApprover, learnAfter } = view.copy.settings;
  if (!approval.learnable || approval.requestedBy !== user.id || otherApprover || !learnAfter) return false;
  const key = { workspaceId: view.session.workspaceId, userId: user.id };
  return countApproval(tx, key, approval.exact, body.decision === 'allow', learnAfter);
}
