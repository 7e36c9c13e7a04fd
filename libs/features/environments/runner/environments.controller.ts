import { Envelopes, subjects } from '@muster/bus';
import { anyRunnerRpc, type Environment, type RequestOf, type Toolchain } from '@muster/contracts';
import { Executor, PolledJobs, thisRunner } from '@muster/runner-kit';
import { Serve } from '@muster/service-kit';
import { Controller, Inject } from '@nestjs/common';
import type { Interpreters, NewToolchain, SetupWay } from '../contract/values.ts';
import { anyRunnerEnvironmentsRpc, environmentsRpc } from '../rules/runner-rpc.ts';
import { Environments } from './environments.ts';
import { findInterpreters } from './interpreters.ts';
import { Setups } from './setups.ts';
import { Toolchains } from './toolchains.ts';

@Controller()
export class EnvironmentsController {
  private readonly looking = new PolledJobs<{ way?: SetupWay }>();

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Toolchains) private readonly toolchains: Toolchains,
    @Inject(Environments) private readonly environments: Environments,
    @Inject(Setups) private readonly setups: Setups,
    @Inject(Executor) private readonly executor: Executor,
  ) {}

  @Serve(subjects.anyRunner, anyRunnerRpc.listToolchains)
  list(): Promise<Toolchain[]> {
    return this.toolchains.list();
  }

  @Serve(thisRunner, environmentsRpc.addToolchain)
  add(wanted: NewToolchain): Promise<Toolchain> {
    return this.toolchains.add(wanted);
  }

  @Serve(subjects.anyRunner, anyRunnerEnvironmentsRpc.removeToolchain)
  async remove({ name }: { name: string }): Promise<Record<string, never>> {
    await this.toolchains.remove(name);
    return {};
  }

  @Serve(thisRunner, environmentsRpc.syncToolchains)
  async sync(): Promise<Record<string, never>> {
    await this.toolchains.sync();
    return {};
  }

  @Serve(subjects.anyRunner, anyRunnerEnvironmentsRpc.findInterpreters)
  interpreters(environment: Environment): Promise<Interpreters> {
    return findInterpreters(this.environments, environment);
  }

  @Serve(thisRunner, environmentsRpc.resetSetup)
  async reset({ workspaceId }: { workspaceId: string }): Promise<Record<string, never>> {
    await this.setups.resultsOf({ workspaceId }).reset();
    return {};
  }

  @Serve(thisRunner, environmentsRpc.setupDue)
  due(request: RequestOf<typeof environmentsRpc.setupDue>): Promise<{ way?: SetupWay } | null> {
    const { copy, sessionId } = request;
    return this.looking.ask(sessionId, async () => ({
      way: await this.setups.due(request, await this.executor.internalShell(copy, sessionId)),
    }));
  }
}
