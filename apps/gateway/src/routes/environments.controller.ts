import {
  anyRunnerRpc,
  type Interpreters,
  type Page,
  Refusal,
  type Routes,
  routes,
  type Secret,
  type Toolchain,
} from '@muster/contracts';
import { patternProblem } from '@muster/policy';
import { Db, deleteSecret, listSecrets, putSecret, Sealer, workspacesWithToolchain } from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import { PolicyChanges } from '../gate/policy-changes.ts';
import { notFound } from '../http/access.ts';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { WorkingCopies } from './working-copies.ts';

@Controller()
export class EnvironmentsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Sealer) private readonly sealer: Sealer,
    @Inject(WorkingCopies) private readonly copies: WorkingCopies,
    @Inject(PolicyChanges) private readonly changes: PolicyChanges,
  ) {}

  @Handle(routes.listToolchains)
  async listToolchains(): Promise<Page<Toolchain>> {
    return { items: await this.copies.askAny(anyRunnerRpc.listToolchains, {}), nextCursor: null };
  }

  @Handle(routes.addToolchain)
  addToolchain({ body }: Call<Routes['addToolchain']>): Promise<Toolchain> {
    return this.copies.askAny(anyRunnerRpc.addToolchain, body);
  }

  @Handle(routes.deleteToolchain)
  async deleteToolchain({ params: { toolchainName: name } }: Call<Routes['deleteToolchain']>): Promise<undefined> {
    const users = await workspacesWithToolchain(this.db, name);
    if (users.length) throw new Refusal('conflict', `${name} is used by these workspaces: ${users.join(', ')}.`);
    await this.copies.askAny(anyRunnerRpc.removeToolchain, { name });
  }

  @Handle(routes.getInterpreters)
  interpreters({ workspace }: Call<Routes['getInterpreters']>): Promise<Interpreters> {
    return this.copies.askAny(anyRunnerRpc.findInterpreters, workspace);
  }

  @Handle(routes.resetSetup)
  async reset({ workspace }: Call<Routes['resetSetup']>): Promise<undefined> {
    await this.copies.askAny(anyRunnerRpc.resetSetup, { workspaceId: workspace.id });
  }

  @Handle(routes.listSecrets)
  async listSecrets({ workspace }: Call<Routes['listSecrets']>): Promise<Page<Secret>> {
    return { items: await listSecrets(this.db, workspace.id), nextCursor: null };
  }

  @Handle(routes.putSecret)
  async putSecret({ workspace, params, body }: Call<Routes['putSecret']>): Promise<Secret> {
    const problem = body.commands.map(patternProblem).find(Boolean);
    if (problem) throw new Refusal('invalid_request', `commands: one ${problem}.`);
    return this.changes.after(
      putSecret(this.db, this.sealer, { workspaceId: workspace.id, name: params.secretName, ...body }),
    );
  }

  @Handle(routes.deleteSecret)
  async deleteSecret({ workspace, params }: Call<Routes['deleteSecret']>): Promise<undefined> {
    if (!(await this.changes.after(deleteSecret(this.db, workspace.id, params.secretName)))) throw notFound('secret');
  }
}
