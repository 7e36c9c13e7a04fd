import { type Member, type Page, workspaceRoutes } from '@muster/contracts';
import { Db, findMember, listMembers } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { Handle, notFound } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { MembersService } from './members.service.ts';

@Controller()
export class MembersController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(MembersService) private readonly members: MembersService,
  ) {}

  @Handle(workspaceRoutes.listMembers)
  list({ workspace, query }: Call<typeof workspaceRoutes.listMembers>): Promise<Page<Member>> {
    return listMembers(this.db, workspace.id, query);
  }

  @Handle(workspaceRoutes.getMember)
  async get({ workspace, params }: Call<typeof workspaceRoutes.getMember>): Promise<Member> {
    const member = await findMember(this.db, workspace.id, params.userId);
    if (!member) throw notFound('member');
    return member;
  }

  @Handle(workspaceRoutes.putMember)
  put(call: Call<typeof workspaceRoutes.putMember>): Promise<Member> {
    return this.members.put(call);
  }

  @Handle(workspaceRoutes.deleteMember)
  delete(call: Call<typeof workspaceRoutes.deleteMember>): Promise<undefined> {
    return this.members.delete(call);
  }

  @Handle(workspaceRoutes.leaveWorkspace)
  leave(call: Call<typeof workspaceRoutes.leaveWorkspace>): Promise<undefined> {
    return this.members.leave(call);
  }
}
