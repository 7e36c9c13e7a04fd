import { bashParser } from '@muster/bash';
import { announceInputs, Bus } from '@muster/bus';
import { type Approval, type Page, Refusal, type Routes, type RuleMatch, routes } from '@muster/contracts';
import { readCommandLine, surelyMatches } from '@muster/policy';
import { LOGGER, type Logger } from '@muster/service-kit';
import {
  addAuditEntry,
  atomically,
  countApproval,
  createRule,
  Db,
  decideApproval,
  getApproval,
  listApprovals,
  Policies,
} from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { addressOf } from '../http/site.ts';
import { PolicyChanges } from './policy-changes.ts';
import { checkMatch, demandRightToAllow } from './rule-checks.ts';

type Deciding = Call<Routes['decideApproval']>;

/** Where "Always" is not offered, a plain `true` saves nothing, and the answer shows that. */
async function rulesToSave({ always }: Approval, { remember, decision }: Deciding['body']): Promise<RuleMatch[]> {
  const edited = typeof remember === 'object' ? remember.rules : undefined;
  if (edited && !always.length)
    throw new Refusal(
      'invalid_request',
      'remember: this call asks whatever the rules say, so it can only be allowed once.',
    );
  if (edited?.some((match) => !Object.keys(match).length))
    throw new Refusal('invalid_request', 'remember: a rule with no field would match every call.');
  edited?.forEach(checkMatch);
  const parse = await bashParser();
  const commands = always.flatMap(({ command }) => (command ? readCommandLine(command, parse).commands : []));
  const stray = edited?.find(({ command }) => command && !commands.some((one) => surelyMatches(command, one)));
  if (stray) throw new Refusal('invalid_request', `remember: "${stray.command}" does not match this call's command.`);
  if (!edited && decision === 'deny' && always.length > 1)
    throw new Refusal('invalid_request', 'remember: this call has several parts, so name the rules that are to deny.');
  return edited ?? always;
}

@Controller()
export class ApprovalsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(LOGGER) private readonly logger: Logger,
    @Inject(Policies) private readonly policies: Policies,
    @Inject(PolicyChanges) private readonly changes: PolicyChanges,
  ) {}

  @Handle(routes.listApprovals)
  list({ user, query }: Call<Routes['listApprovals']>): Promise<Page<Approval>> {
    return listApprovals(this.db, user, query);
  }

  @Handle(routes.getApproval)
  get({ params }: Call<Routes['getApproval']>): Promise<Approval> {
    return getApproval(this.db, params.id);
  }

  @Handle(routes.decideApproval)
  async decide({ user, token, view, params, body, request }: Deciding): Promise<Approval> {
    const approval = await getApproval(this.db, params.id);
    if (approval.status !== 'pending') return approval;
    const { id: approvalId, sessionId, turnId, question, always } = approval;
    const [{ workspaceId }, { settings }, { decision, remember }] = [view.session, view.copy, body];
    const [isAllowed, isOwn] = [decision === 'allow', approval.requestedBy === user.id];
    if (question && isAllowed && !body.note)
      throw new Refusal('invalid_request', 'note: this is a question, so give the answer here.');
    if (isAllowed && isOwn && !question && (approval.needsOtherApprover || settings.otherApprover)) {
      throw new Refusal('forbidden', 'This workspace wants someone other than you to approve what your turns do.');
    }
    const saved = remember ? await rulesToSave(approval, body) : [];
    if (isAllowed && saved.length) await demandRightToAllow(this.db, user, { id: workspaceId, ...settings });

    const masker = await this.policies.masker();
    const note = body.note && masker.mask(body.note);
    const decided = { type: 'approval.decided', turnId, approvalId, userId: user.id, decision, note, saved } as const;
    const rule = {
      workspaceId,
      effect: decision,
      createdBy: user.id,
      sessionId: typeof remember === 'object' && remember.sessionOnly ? sessionId : null,
    };
    const { appended, hasLearned } = await atomically(this.db, async (tx) => {
      const appended = await decideApproval(tx, sessionId, decided);
      if (!appended.length) return { appended, hasLearned: false };
      for (const match of saved) {
        const { id } = await createRule(tx, { ...rule, match, source: 'manual', userId: null });
        await addAuditEntry(tx, {
          action: 'createRule',
          userId: user.id,
          tokenId: token.id,
          address: addressOf(request),
          target: id,
          details: masker.maskAll({ workspaceId, sessionId: rule.sessionId, effect: decision, ...match, approvalId }),
          outcome: 'ok',
        });
      }
      const counts = approval.learnable && isOwn && !saved.length && !settings.otherApprover;
      const isHabit =
        counts &&
        settings.learnAfter &&
        (await countApproval(tx, { workspaceId, userId: user.id }, always, isAllowed, settings.learnAfter));
      for (const match of isHabit ? always : [])
        await createRule(tx, { ...rule, match, source: 'learned', userId: user.id });
      return { appended, hasLearned: isHabit };
    });
    if (saved.length || hasLearned) await this.changes.announce();
    announceInputs(this.bus, sessionId, appended);
    if (appended.length)
      this.logger.info({ sessionId, turnId, approvalId, decision, userId: user.id }, 'approval ended');
    return getApproval(this.db, approvalId);
  }
}
