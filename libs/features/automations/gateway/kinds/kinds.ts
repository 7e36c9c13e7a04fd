import type { Db, Policies, Sealer } from '@muster/db';
import type { PullFollowers } from '@muster/features/workspaces/gateway';
import type { AddressGuard } from '@muster/service-kit';
import type { TriggerKind } from '../../contract/schedules.ts';
import { forgeKind } from './forge/forge.ts';
import type { Kind } from './kind.ts';
import { slackKind } from './slack/slack.ts';
import { webhookKind } from './webhook/webhook.ts';

export class Kinds {
  private readonly all: Record<TriggerKind, Kind>;

  constructor(db: Db, sealer: Sealer, guard: AddressGuard, policies: Policies, followers: PullFollowers) {
    const services = { db, sealer, guard, policies, followers };
    this.all = {
      webhook: webhookKind(policies),
      github: forgeKind('github', services),
      gitlab: forgeKind('gitlab', services),
      gitea: forgeKind('gitea', services),
      slack: slackKind(services),
    };
  }

  of(kind: TriggerKind): Kind {
    return this.all[kind];
  }
}
