import { Bus } from '@muster/bus';
import type { ToolCall } from '@muster/contracts';
import { CHECK_FILE } from '@muster/contracts';
import { Db } from '@muster/db';
import { descendantsOf, turnsOfWork } from '@muster/features/sessions/queries';
import { provide } from '@muster/service-kit';
import { repeatingInLeader } from '@muster/service-kit/leadership';
import type { ClaimedSession, SessionFeature, WorkerFeature } from '@muster/worker-kit';
import { storeExecutor, withDbRetry } from '@muster/worker-kit';
import { Inject, Module } from '@nestjs/common';
import { subagentsFeature } from '../loop/feature.ts';
import { agent, runAgent, spawnAgent } from './agents.ts';
import { withArtifactAtRoot } from './child-artifacts.ts';
import { ChildSupervisor } from './child-supervisor.ts';
import { continueElsewhere } from './continuing.ts';
import { KnownPeers } from './known-peers.ts';
import { listPeers, messagePeer } from './peers.ts';

@Module({
  providers: [
    provide(KnownPeers, [Db]),
    provide(ChildSupervisor, [Db, Bus]),
    repeatingInLeader({ name: 'looking after children', pauseMs: 1000 }, [ChildSupervisor], (supervisor) =>
      supervisor.tendAll(),
    ),
  ],
})
export class SubagentsModule implements WorkerFeature {
  constructor(
    @Inject(ChildSupervisor) private readonly supervisor: ChildSupervisor,
    @Inject(KnownPeers) private readonly peers: KnownPeers,
  ) {}

  forSession(session: ClaimedSession): SessionFeature[] {
    const { supervisor } = this;
    const { services, claim, halt } = session;
    const { db, saved } = services;
    const tools = [runAgent, spawnAgent, agent, listPeers, messagePeer, continueElsewhere];
    const needsFamily = ({ name }: ToolCall): boolean =>
      name === CHECK_FILE || (name === 'present_artifact' && session.turn?.terms.run !== undefined);
    const aroundTheLoop: SessionFeature = {
      executors: [storeExecutor(session, tools, { supervisor })],
      idleTools: async ({ turn }) =>
        (await withDbRetry(halt, () => this.peers.hasAny(claim, turn.userId))) ? [] : [messagePeer.spec.name],
      addToCall: (call) =>
        needsFamily(call)
          ? turnsOfWork(db, { sessionId: claim.sessionId, turnId: call.turnId }).then((family) => ({ family }))
          : undefined,
      afterRun: ({ name }, result) => withArtifactAtRoot(name, result, claim, saved, halt),
      descendantsOf: async (turnId) => (await withDbRetry(halt, () => descendantsOf(db, [turnId]))).get(turnId) ?? [],
      onStored(event) {
        if (event.type !== 'turn.finished' || (!claim.ancestors.length && event.status === 'completed')) return;
        // The repeating job sees to whatever this misses, up to a second later.
        supervisor.tendFamily(claim.ancestors[0] ?? claim.sessionId).catch(() => {});
      },
    };
    return [subagentsFeature, aroundTheLoop];
  }
}
