import { announceInputs, Bus } from '@muster/bus';
import { type Approval, type Page, Refusal, type Routes, routes } from '@muster/contracts';
import { Db, decideApproval, getApproval, listApprovals } from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';

@Controller()
export class ApprovalsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Bus) private readonly bus: Bus,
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
  async decide({ user, params, body }: Call<Routes['decideApproval']>): Promise<Approval> {
    const approval = await getApproval(this.db, params.id);
    const { id: approvalId, sessionId, turnId, status, question } = approval;
    if (status !== 'pending') return approval;
    if (question && body.decision === 'allow' && !body.note)
      throw new Refusal('invalid_request', 'note: this is a question, so give the answer here.');
    const appended = await decideApproval(this.db, sessionId, {
      type: 'approval.decided',
      turnId,
      approvalId,
      userId: user.id,
      ...body,
    });
    announceInputs(this.bus, sessionId, appended);
    return getApproval(this.db, approvalId);
  }
}
