import { RunnerClient } from '@muster/bus';
import type { Page, ResponseOf } from '@muster/contracts';
import { Db, Sealer } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import { Handle, Idempotency, notFound, PolicyChanges, unlessStale } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { type AgentModels, type OutsideAgent, outsideRoutes, type SignInAttempt } from '../contract/outside.ts';
import { allAgents, deleteAgent, lockAgents, saveAgent } from '../queries/agents.ts';
import { completeAgent } from '../rules/new-agent.ts';
import { outsideAgentsRpc } from '../rules/runner-rpc.ts';
import { OutsideService, RUNNER_MS } from './outside.service.ts';

const agentNamed = async (db: Db, name: string): Promise<OutsideAgent | undefined> =>
  (await allAgents(db)).find((agent) => agent.name === name);

@Controller()
export class OutsideController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(Sealer) private readonly sealer: Sealer,
    @Inject(RunnerClient) private readonly runners: RunnerClient,
    @Inject(PolicyChanges) private readonly changes: PolicyChanges,
    @Inject(Idempotency) private readonly idempotency: Idempotency,
    @Inject(OutsideService) private readonly outside: OutsideService,
  ) {}

  @Handle(outsideRoutes.listAgents)
  async list(_: Call<typeof outsideRoutes.listAgents>): Promise<Page<OutsideAgent>> {
    return { items: await allAgents(this.db), nextCursor: null };
  }

  @Handle(outsideRoutes.createAgent)
  create(call: Call<typeof outsideRoutes.createAgent>): Promise<OutsideAgent> {
    const { name, ...fields } = completeAgent(call.body);
    return this.changes.after(this.idempotency.once(call, (db) => saveAgent(db, this.sealer, name, fields, true)));
  }

  @Handle(outsideRoutes.getAgent)
  async get({ params }: Call<typeof outsideRoutes.getAgent>): Promise<OutsideAgent> {
    const agent = await agentNamed(this.db, params.agentName);
    if (!agent) throw notFound('agent');
    return agent;
  }

  @Handle(outsideRoutes.updateAgent)
  update(call: Call<typeof outsideRoutes.updateAgent>): Promise<OutsideAgent> {
    const { agentName } = call.params;
    const current = (tx: Db) => lockAgents(tx).then(() => agentNamed(tx, agentName));
    return this.changes.after(
      unlessStale(this.db, call, current, (db) => saveAgent(db, this.sealer, agentName, call.body, false)),
    );
  }

  @Handle(outsideRoutes.deleteAgent)
  async delete({ params }: Call<typeof outsideRoutes.deleteAgent>): Promise<undefined> {
    const id = await this.changes.after(deleteAgent(this.db, params.agentName));
    // The agent can no longer be used, so the deletion need not fail if no runner answers.
    this.runners.tellEvery(outsideAgentsRpc.forgetAgent, { id }, AbortSignal.timeout(10 * RUNNER_MS)).catch(() => {});
  }

  @Handle(outsideRoutes.listAgentModels)
  models(call: Call<typeof outsideRoutes.listAgentModels>): Promise<AgentModels> {
    return this.outside.models(call);
  }

  @Handle(outsideRoutes.listSignInMethods)
  methods(
    call: Call<typeof outsideRoutes.listSignInMethods>,
  ): Promise<ResponseOf<typeof outsideRoutes.listSignInMethods>> {
    return this.outside.methods(call);
  }

  @Handle(outsideRoutes.signInToAgent)
  signIn(call: Call<typeof outsideRoutes.signInToAgent>): Promise<SignInAttempt> {
    return this.outside.signIn(call);
  }

  @Handle(outsideRoutes.continueSignIn)
  continueSignIn(call: Call<typeof outsideRoutes.continueSignIn>): Promise<SignInAttempt> {
    return this.outside.continueSignIn(call);
  }

  @Handle(outsideRoutes.signOutOfAgent)
  signOut(call: Call<typeof outsideRoutes.signOutOfAgent>): Promise<undefined> {
    return this.outside.signOut(call);
  }
}
