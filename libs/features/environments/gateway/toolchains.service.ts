import type { RunnerClient } from '@muster/bus';
import { Refusal, type Toolchain } from '@muster/contracts';
import { type Db, workspacesWithToolchain } from '@muster/db';
import type { WorkingCopies } from '@muster/gateway-kit';
import type { NewToolchain } from '../contract/values.ts';
import { anyRunnerEnvironmentsRpc, environmentsRpc } from '../rules/runner-rpc.ts';

/** One runner makes each change, and the others follow it. */
export class ToolchainsService {
  constructor(
    private readonly db: Db,
    private readonly copies: WorkingCopies,
    private readonly runners: RunnerClient,
  ) {}

  async add(wanted: NewToolchain): Promise<Toolchain> {
    const toolchain = await this.copies.askEach(environmentsRpc.addToolchain, wanted);
    await this.tellRunners();
    return toolchain;
  }

  async remove(name: string): Promise<void> {
    const users = await workspacesWithToolchain(this.db, name);
    if (users.length) throw new Refusal('conflict', `${name} is used by these workspaces: ${users.join(', ')}.`);
    await this.copies.askAny(anyRunnerEnvironmentsRpc.removeToolchain, { name });
    await this.tellRunners();
  }

  /** A runner that misses this looks for itself. */
  private async tellRunners(): Promise<void> {
    await Promise.allSettled([this.runners.askAll(environmentsRpc.syncToolchains, {})]);
  }
}
