import { type Page, type ResponseOf, type Workspace, type WorkspaceSummary, workspaceRoutes } from '@muster/contracts';
import { Db, listWorkspaces } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { Handle } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { DeletingService } from './deleting.service.ts';
import { WorkspacesService } from './workspaces.service.ts';

@Controller()
export class WorkspacesController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(WorkspacesService) private readonly workspaces: WorkspacesService,
    @Inject(DeletingService) private readonly deleting: DeletingService,
  ) {}

  @Handle(workspaceRoutes.createWorkspace)
  create(call: Call<typeof workspaceRoutes.createWorkspace>): Promise<Workspace> {
    return this.workspaces.create(call);
  }

  @Handle(workspaceRoutes.listWorkspaces)
  list({ user, query }: Call<typeof workspaceRoutes.listWorkspaces>): Promise<Page<WorkspaceSummary>> {
    return listWorkspaces(this.db, user, query);
  }

  @Handle(workspaceRoutes.getWorkspace)
  async get({ workspace }: Call<typeof workspaceRoutes.getWorkspace>): Promise<WorkspaceSummary> {
    return workspace;
  }

  @Handle(workspaceRoutes.updateWorkspace)
  update(call: Call<typeof workspaceRoutes.updateWorkspace>): Promise<Workspace> {
    return this.workspaces.update(call);
  }

  @Handle(workspaceRoutes.deleteWorkspace)
  delete(call: Call<typeof workspaceRoutes.deleteWorkspace>): Promise<undefined> {
    return this.deleting.delete(call);
  }

  @Handle(workspaceRoutes.allowHosts)
  allowHosts(call: Call<typeof workspaceRoutes.allowHosts>): Promise<Workspace> {
    return this.workspaces.allowHosts(call);
  }

  @Handle(workspaceRoutes.getWorkspaceModels)
  models(
    call: Call<typeof workspaceRoutes.getWorkspaceModels>,
  ): Promise<ResponseOf<typeof workspaceRoutes.getWorkspaceModels>> {
    return this.workspaces.models(call);
  }
}
