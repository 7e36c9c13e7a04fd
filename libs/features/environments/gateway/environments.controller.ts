import { anyRunnerRpc, type Page, type Toolchain } from '@muster/contracts';
import { Db } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { Handle, notFound, PolicyChanges, WorkingCopies } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { environmentRoutes, type Secret } from '../contract/environments.ts';
import type { Interpreters } from '../contract/values.ts';
import { deleteSecret, findSecret, listSecrets } from '../queries/secrets.ts';
import { anyRunnerEnvironmentsRpc, environmentsRpc } from '../rules/runner-rpc.ts';
import { EnvironmentsService } from './environments.service.ts';
import { ToolchainsService } from './toolchains.service.ts';

@Controller()
export class EnvironmentsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(WorkingCopies) private readonly copies: WorkingCopies,
    @Inject(PolicyChanges) private readonly changes: PolicyChanges,
    @Inject(EnvironmentsService) private readonly environments: EnvironmentsService,
    @Inject(ToolchainsService) private readonly toolchains: ToolchainsService,
  ) {}

  @Handle(environmentRoutes.listToolchains)
  async listToolchains(): Promise<Page<Toolchain>> {
    return { items: await this.copies.askAny(anyRunnerRpc.listToolchains, {}), nextCursor: null };
  }

  @Handle(environmentRoutes.addToolchain)
  addToolchain({ body }: Call<typeof environmentRoutes.addToolchain>): Promise<Toolchain> {
    return this.toolchains.add(body);
  }

  @Handle(environmentRoutes.deleteToolchain)
  async deleteToolchain({
    params: { toolchainName: name },
  }: Call<typeof environmentRoutes.deleteToolchain>): Promise<undefined> {
    await this.toolchains.remove(name);
  }

  @Handle(environmentRoutes.getInterpreters)
  interpreters({ workspace }: Call<typeof environmentRoutes.getInterpreters>): Promise<Interpreters> {
    return this.copies.askAny(anyRunnerEnvironmentsRpc.findInterpreters, workspace);
  }

  @Handle(environmentRoutes.resetSetup)
  async reset({ workspace }: Call<typeof environmentRoutes.resetSetup>): Promise<undefined> {
    await this.copies.tellEvery(environmentsRpc.resetSetup, { workspaceId: workspace.id });
  }

  @Handle(environmentRoutes.listSecrets)
  async listSecrets({ workspace }: Call<typeof environmentRoutes.listSecrets>): Promise<Page<Secret>> {
    return { items: await listSecrets(this.db, workspace.id), nextCursor: null };
  }

  @Handle(environmentRoutes.getSecret)
  async getSecret({ workspace, params }: Call<typeof environmentRoutes.getSecret>): Promise<Secret> {
    const secret = await findSecret(this.db, workspace.id, params.secretName);
    if (!secret) throw notFound('secret');
    return secret;
  }

  @Handle(environmentRoutes.putSecret)
  putSecret(call: Call<typeof environmentRoutes.putSecret>): Promise<Secret> {
    return this.environments.putSecret(call);
  }

  @Handle(environmentRoutes.deleteSecret)
  async deleteSecret({ workspace, params }: Call<typeof environmentRoutes.deleteSecret>): Promise<undefined> {
    if (!(await this.changes.after(deleteSecret(this.db, workspace.id, params.secretName)))) throw notFound('secret');
  }
}
