import { randomUUIDv7 } from 'node:crypto';
import {
  AS_THE_TEAM,
  MODEL_ROLES,
  Refusal,
  type ResponseOf,
  type Workspace,
  WorkspaceModels,
  WorkspaceSettings,
  type workspaceRoutes,
} from '@muster/contracts';
import {
  addAllowedHosts,
  atomically,
  choiceIn,
  createWorkspace,
  type Db,
  findWorkspaceFor,
  lockRow,
  type Sealer,
  sealCredential,
  sourceRowOf,
  updateWorkspace,
} from '@muster/db';
import { checkAllowedModel, checkDefaultIsAllowed, ownNames } from '@muster/features/models/queries';
import { checkToolNames } from '@muster/features/permissions/gateway';
import { type Call, type Idempotency, type PolicyChanges, unlessStale, type WorkingCopies } from '@muster/gateway-kit';
import type { WorkspaceHooks } from './hooks.ts';

// Each picks its own fields from a body.
const SomeModels = WorkspaceModels.partial();
const SomeSettings = WorkspaceSettings.partial();

export class WorkspacesService {
  constructor(
    private readonly db: Db,
    private readonly copies: WorkingCopies,
    private readonly sealer: Sealer,
    private readonly changes: PolicyChanges,
    private readonly idempotency: Idempotency,
    private readonly hooks: WorkspaceHooks,
  ) {}

  async create(call: Call<typeof workspaceRoutes.createWorkspace>): Promise<Workspace> {
    const { name, source: given, gitCredential: credential } = call.body;
    const trusted = call.user.role === 'admin';
    if (given.kind === 'folder' && !trusted)
      throw new Refusal('forbidden', 'source: only an admin may name a folder of the host.');
    const settings = SomeSettings.parse(call.body);
    const source = await this.copies.checkSource({ source: given, trusted, credential, settings });
    const id = randomUUIDv7();
    const sealedCredential = sealCredential(this.sealer, id, credential ?? null);
    const models = { ...AS_THE_TEAM, ...(await this.checkModels(AS_THE_TEAM, SomeModels.parse(call.body))) };
    checkToolNames('tools', settings.tools ?? []);
    await this.copies.checkToolchains(settings.toolchains);
    const creating = this.idempotency.once(call, (db) =>
      createWorkspace(db, call.user.id, { id, name, source, trusted, sealedCredential, models, settings }),
    );
    return credential ? this.changes.after(creating) : creating;
  }

  async update(call: Call<typeof workspaceRoutes.updateWorkspace>): Promise<Workspace> {
    const { user, workspace, body } = call;
    const models = await this.checkModels(workspace, SomeModels.parse(body));
    const { gitCredential: credential } = body;
    const { forgeUrl = workspace.forgeUrl } = body;
    if (credential)
      await this.copies.checkSource({
        ...(await sourceRowOf(this.db, workspace.id)),
        credential,
        settings: { forgeUrl },
      });
    const sealedCredential =
      credential === undefined ? undefined : sealCredential(this.sealer, workspace.id, credential);
    checkToolNames('tools', body.tools ?? []);
    await this.copies.checkToolchains(body.toolchains);
    const changes = { name: body.name, sealedCredential, models, settings: SomeSettings.parse(body) };
    const current = (tx: Db) =>
      lockRow(tx, 'workspaces', workspace.id).then(() => findWorkspaceFor(tx, workspace.id, user.id));
    const save = (db: Db) =>
      atomically(db, async (tx) => {
        const saved = await updateWorkspace(tx, workspace.id, changes);
        if (body.archived) await this.hooks.tell('archived', tx, workspace.id);
        return saved;
      });
    return this.changes.after(unlessStale(this.db, call, current, save));
  }

  allowHosts({ workspace, body }: Call<typeof workspaceRoutes.allowHosts>): Promise<Workspace> {
    return this.changes.after(addAllowedHosts(this.db, workspace.id, body.hosts));
  }

  async models({
    workspace,
  }: Call<typeof workspaceRoutes.getWorkspaceModels>): Promise<ResponseOf<typeof workspaceRoutes.getWorkspaceModels>> {
    const choice = await choiceIn(this.db, workspace);
    const [usual = null, summary = null, embedding = null] = (
      await Promise.all(MODEL_ROLES.map((role) => choice.role(role)))
    ).map((chosen) => (chosen.kind === 'usable' ? chosen.name : null));
    return { default: usual, summary, embedding, fallbacks: await choice.fallbacks() };
  }

  /** The names must be models that the workspace, as it will be, allows. */
  private async checkModels(
    before: WorkspaceModels,
    asked: Partial<WorkspaceModels>,
  ): Promise<Partial<WorkspaceModels>> {
    const added = asked.allowedModels?.filter((name) => !before.allowedModels?.includes(name)) ?? [];
    for (const name of added) await checkAllowedModel(this.db, name);
    const models = { ...asked, ...(await ownNames(this.db, { ...before, ...asked }, asked)) };
    if (asked.allowedModels || asked.defaultModel === null)
      await checkDefaultIsAllowed(this.db, { ...before, ...models });
    return models;
  }
}
