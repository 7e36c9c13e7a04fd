import { BlobStore } from '@muster/blobs';
import {
  CallsModule,
  CONFINEMENT,
  Commands,
  Copies,
  CopiesModule,
  DATA_DIR,
  Executor,
  Guests,
  RunnerHooks,
  SandboxModule,
} from '@muster/runner-kit';
import { count, factory, LOGGER, onStart, provide, Settings } from '@muster/service-kit';
import { GitGuards } from '@muster/workspace';
import { Module } from '@nestjs/common';
import { OutsideAgents } from './agents.ts';
import { OutsideController } from './outside.controller.ts';
import { outsidePermission } from './permission-handler.ts';
import { SharedSignIns } from './shared-sign-ins.ts';
import { SignIns } from './sign-ins.ts';

class AgentSettings extends Settings({
  MUSTER_AGENT_IDLE_SECONDS: count(600, 86_400),
  MUSTER_RUNNER_AGENTS: count(20, 10_000),
}) {}

/** Runs other agents in the sandbox, and speaks the Agent Client Protocol with them. */
@Module({
  imports: [CallsModule, CopiesModule, SandboxModule],
  controllers: [OutsideController],
  providers: [
    AgentSettings,
    provide(SharedSignIns, [BlobStore, DATA_DIR]),
    factory(SignIns, [Guests, SharedSignIns], (guests, shared) => new SignIns({ guests, shared })),
    factory(
      OutsideAgents,
      [Guests, SharedSignIns, GitGuards, CONFINEMENT, LOGGER, Copies, Commands, Executor, RunnerHooks, AgentSettings],
      (guests, shared, guards, confinement, logger, copies, commands, executor, hooks, settings) => {
        return new OutsideAgents(
          { guests, shared, guards, confinement, logger, copies, commands, hooks, saved: executor.saved },
          { processes: settings.MUSTER_RUNNER_AGENTS, idleMs: settings.MUSTER_AGENT_IDLE_SECONDS * 1000 },
        );
      },
    ),
    onStart([RunnerHooks, OutsideAgents], (hooks, agents) => {
      hooks.callers.push((call) => agents.callerOf(call));
      hooks.processOwners.push(agents);
      hooks.handlers.set(outsidePermission.spec.name, () => outsidePermission);
    }),
  ],
})
export class OutsideAgentsModule {}
