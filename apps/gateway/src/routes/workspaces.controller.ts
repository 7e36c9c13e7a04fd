import { Bus, Envelopes, subjects } from '@muster/bus';
import {
  AS_THE_TEAM,
  anyRunnerRpc,
  type Member,
  MODEL_ROLES,
  type Page,
  Refusal,
  type ResponseOf,
  type Routes,
  routes,
  type Source,
  type Workspace,
  type WorkspaceModels,
} from '@muster/contracts';
import {
  choiceIn,
  createWorkspace,
  Db,
  deleteMember,
  findUser,
  listMembers,
  listWorkspaces,
  putMember,
  updateWorkspace,
} from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import { notFound } from '../http/access.ts';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';
import { Idempotency } from '../http/idempotency.ts';
import { ownNames } from '../models/naming.ts';

const CHECK_SOURCE_MS = 30_000;

@Controller()
export class WorkspacesController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Bus) private readonly bus: Bus,
    @Inject(Envelopes) private readonly envelopes: Envelopes,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
  ) {}

  @Handle(routes.createWorkspace)
  async create(call: Call<Routes['createWorkspace']>): Promise<Workspace> {
    const { name, source: given, ...asked } = call.body;
    const trusted = call.user.role === 'admin';
    const source = await this.checkSource(given, trusted);
    const models = { ...AS_THE_TEAM, ...(await this.checkModels(AS_THE_TEAM, asked)) };
    return this.idempotency.once(call, (db) => createWorkspace(db, call.user.id, { name, source, trusted, models }));
  }

  @Handle(routes.listWorkspaces)
  list({ user, query }: Call<Routes['listWorkspaces']>): Promise<Page<Workspace>> {
    return listWorkspaces(this.db, user, query);
  }

  @Handle(routes.getWorkspace)
  async get({ workspace }: Call<Routes['getWorkspace']>): Promise<Workspace> {
    return workspace;
  }

  @Handle(routes.updateWorkspace)
  async update({ workspace, body }: Call<Routes['updateWorkspace']>): Promise<Workspace> {
    const { name, ...asked } = body;
    return updateWorkspace(this.db, workspace.id, name, await this.checkModels(workspace, asked));
  }

  @Handle(routes.getWorkspaceModels)
  async models({ workspace }: Call<Routes['getWorkspaceModels']>): Promise<ResponseOf<Routes['getWorkspaceModels']>> {
    const choice = await choiceIn(this.db, workspace);
    const [usual = null, summary = null, embedding = null] = (
      await Promise.all(MODEL_ROLES.map((role) => choice.role(role)))
    ).map((chosen) => (chosen.kind === 'usable' ? chosen.name : null));
    return { default: usual, summary, embedding, fallbacks: await choice.fallbacks() };
  }

  @Handle(routes.listMembers)
  listMembers({ workspace, query }: Call<Routes['listMembers']>): Promise<Page<Member>> {
    return listMembers(this.db, workspace.id, query);
  }

  @Handle(routes.putMember)
  async putMember({ workspace, params, body }: Call<Routes['putMember']>): Promise<Member> {
    const user = await findUser(this.db, params.userId);
    if (!user) throw notFound('user');
    await putMember(this.db, workspace.id, user.id, body.role);
    return { userId: user.id, name: user.name, role: body.role };
  }

  @Handle(routes.deleteMember)
  async deleteMember({ workspace, params }: Call<Routes['deleteMember']>): Promise<undefined> {
    if (!(await deleteMember(this.db, workspace.id, params.userId))) throw notFound('member');
    this.bus.publish(subjects.rightsLost, params.userId);
  }

  /** The names must be models that the workspace, as it will be, allows. */
  private async checkModels(
    before: WorkspaceModels,
    asked: Partial<WorkspaceModels>,
  ): Promise<Partial<WorkspaceModels>> {
    return { ...asked, ...(await ownNames(this.db, { ...before, ...asked }, asked)) };
  }

  /** A runner tries the source now, so that a mistake is not first found in the middle of a turn. */
  private async checkSource(source: Source, trusted: boolean): Promise<Source> {
    if (source.kind === 'empty') return source;
    if (source.kind === 'folder' && !trusted)
      throw new Refusal('forbidden', 'source: only an admin may name a folder of the host.');
    const rpc = anyRunnerRpc.checkSource;
    return this.envelopes.request(subjects.anyRunner(rpc), rpc, { source, trusted }, CHECK_SOURCE_MS);
  }
}
