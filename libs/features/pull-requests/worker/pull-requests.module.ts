import { forgeOfWorkspace, hasForge } from '@muster/features/workspaces/queries';
import { AddressGuard } from '@muster/service-kit';
import { type ClaimedSession, type SessionFeature, storeExecutor, type WorkerFeature } from '@muster/worker-kit';
import { Inject, Module } from '@nestjs/common';
import { pullRequestsFeature } from '../loop/feature.ts';
import { FORGE_TOOLS } from './forge-tools.ts';
import { pushHooks } from './push-hooks.ts';

@Module({})
export class PullRequestsModule implements WorkerFeature {
  constructor(@Inject(AddressGuard) private readonly guard: AddressGuard) {}

  forSession(session: ClaimedSession): SessionFeature {
    const { services, claim } = session;
    const { copy } = claim;
    const access = { db: services.db, sealer: services.sealer, guard: this.guard };
    return {
      ...pullRequestsFeature(() => ({
        isClone: copy.source.kind === 'git',
        hasForge: hasForge(claim),
        otherApprover: copy.settings.otherApprover,
      })),
      ...pushHooks(session),
      executors: [storeExecutor(session, FORGE_TOOLS, { openForge: () => forgeOfWorkspace(access, copy.workspaceId) })],
    };
  }
}
