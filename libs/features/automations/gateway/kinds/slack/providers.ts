import { Db, Policies, Sealer } from '@muster/db';
import { ApprovalDecisions } from '@muster/features/permissions/gateway';
import { AttachmentsService } from '@muster/features/sessions/gateway';
import { AddressGuard, LOGGER, onStart, provide, repeat, ServiceContext } from '@muster/service-kit';
import { Leadership } from '@muster/service-kit/leadership';
import { ReceivingService } from '../../receiving.service.ts';
import { RunsService } from '../../runs.service.ts';
import { SlackArrivals } from './arrivals.ts';
import { SlackConnections } from './connections.ts';
import { SlackPreparer } from './preparer.ts';
import { SlackPresses } from './presses.ts';
import { SlackReplier } from './replier.ts';
import { ThreadView } from './thread-view.ts';

const TICK_MS = 1000;

export const SLACK_PROVIDERS = [
  provide(SlackArrivals, [Db, Policies, ReceivingService]),
  provide(SlackPresses, [Db, ApprovalDecisions]),
  provide(SlackPreparer, [Db, Policies, AttachmentsService, RunsService]),
  provide(ThreadView, [Db, Policies]),
  provide(SlackReplier, [Db, SlackPreparer, ThreadView, LOGGER]),
  provide(SlackConnections, [Db, Sealer, Policies, AddressGuard, SlackArrivals, SlackPresses, SlackReplier, LOGGER]),
  onStart([ServiceContext, SlackConnections, Leadership], (context, connections, leadership) => {
    const stop = repeat(context.logger, 'serving Slack', TICK_MS, () => connections.tick(leadership.isLeader));
    context.onStop(() => stop().then(() => connections.close()), 'drain');
  }),
];
