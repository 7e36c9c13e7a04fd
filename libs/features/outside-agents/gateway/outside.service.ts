import type { RunnerClient } from '@muster/bus';
import { Refusal, type RequestOf, type ResponseOf } from '@muster/contracts';
import type { Db, Sealer } from '@muster/db';
import type { Call } from '@muster/gateway-kit';
import type { AgentModels, outsideRoutes, SignInAttempt } from '../contract/outside.ts';
import { type AgentAccess, OUTSIDE_LIMITS } from '../contract/values.ts';
import { openAgent } from '../queries/agents.ts';
import { outsideAgentsRpc } from '../rules/runner-rpc.ts';

export const RUNNER_MS = 15_000;

/** `ask` waits for a runner until its signal fires. */
async function withinTimeout<Reply>(ms: number, ask: (signal: AbortSignal) => Promise<Reply>): Promise<Reply> {
  const late = AbortSignal.timeout(ms);
  return ask(late).catch((error) => {
    throw late.aborted ? new Refusal('unavailable', 'No tool-runner answered. Try again.') : error;
  });
}

export class OutsideService {
  constructor(
    private readonly db: Db,
    private readonly sealer: Sealer,
    private readonly runners: RunnerClient,
  ) {}

  async models({ user, params }: Call<typeof outsideRoutes.listAgentModels>): Promise<AgentModels> {
    const access = await this.access(params.agentName, user.id);
    return withinTimeout(RUNNER_MS + 2 * OUTSIDE_LIMITS.startSeconds * 1000, (signal) =>
      this.runners.askAny(outsideAgentsRpc.agentModels, access, signal),
    );
  }

  async methods({
    user,
    params,
  }: Call<typeof outsideRoutes.listSignInMethods>): Promise<ResponseOf<typeof outsideRoutes.listSignInMethods>> {
    const access = await this.access(params.agentName, user.id);
    return withinTimeout(RUNNER_MS + OUTSIDE_LIMITS.startSeconds * 1000, (signal) =>
      this.runners.askAny(outsideAgentsRpc.signInMethods, access, signal),
    );
  }

  async signIn({ user, params, body }: Call<typeof outsideRoutes.signInToAgent>): Promise<SignInAttempt> {
    const access = await this.access(params.agentName, user.id);
    return this.progress((await this.runners.hello())?.runner, { access, offset: 0, ...body });
  }

  async continueSignIn({ user, params, body }: Call<typeof outsideRoutes.continueSignIn>): Promise<SignInAttempt> {
    return this.progress(body.attempt, { access: await this.access(params.agentName, user.id), ...body });
  }

  async signOut({ user, params }: Call<typeof outsideRoutes.signOutOfAgent>): Promise<undefined> {
    const { id, userId } = await this.access(params.agentName, user.id);
    await withinTimeout(RUNNER_MS, (signal) =>
      this.runners.tellEvery(outsideAgentsRpc.forgetAgent, { id, userId }, signal),
    );
  }

  /** An attempt is known by its runner, which has one for each person and agent. */
  private async progress(
    attempt: string | undefined,
    request: RequestOf<typeof outsideAgentsRpc.signIn>,
  ): Promise<SignInAttempt> {
    // Once only, or keys would be typed twice.
    const state =
      attempt &&
      (await this.runners.askOnce(attempt, outsideAgentsRpc.signIn, request, RUNNER_MS).catch((error) => {
        if (error instanceof Refusal) throw error;
      }));
    if (!state) throw new Refusal('unavailable', 'The tool-runner did not answer. Begin the sign-in again.');
    return { ...state, attempt };
  }

  private async access(name: string, userId: string): Promise<AgentAccess> {
    const found = await openAgent(this.db, this.sealer, name, userId);
    if ('problem' in found) throw new Refusal('not_found', found.problem);
    return found;
  }
}
