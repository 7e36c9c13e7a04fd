import type { Feature } from '@muster/core';
import { reduceAttachments, withdrawMedia } from './attachments.ts';
import { planCompaction } from './compact.ts';
import { gauge } from './gauge.ts';
import { instructionsFeature } from './instructions.ts';
import type { ContextPorts } from './ports.ts';
import { projectRolesFeature } from './project-roles.ts';
import { interceptSummaryCall, reduceCompaction, reduceCompactTurn } from './reduce.ts';
import { compaction, manualCompactionFocus, sessionContext } from './state.ts';
import { surroundingsFeature } from './surroundings.ts';

/** Keeps each request within the model's window, and shows the model its attachments and the project's instructions. */
export function contextFeatures(ports: ContextPorts): Feature[] {
  const window: Feature = {
    intercept: interceptSummaryCall,
    reduceTurn: reduceCompaction,
    reduce: (state, event, before) => reduceAttachments(reduceCompactTurn(state, event, before), event, before),
    recover: withdrawMedia,

    maintenance(turn) {
      const focus = manualCompactionFocus(turn);
      return focus === undefined ? undefined : { text: focus };
    },

    async request(context, { model, request: asked, started }) {
      const { world, state, turn } = context;
      const gauged = gauge(state, model, world.settings.contextTokens, asked);
      const plan = await planCompaction(context, gauged, ports);
      if (plan) return plan;
      const { request, use } = gauged;
      const shown = request.history.flatMap((message) => (message.role === 'user' && message.shown) || []);
      const media = sessionContext.of(state).attachments.filter((path) => shown.some((one) => one.of === path));
      return {
        model,
        request,
        started: { ...started, context: use, ...(media.length > 0 && { media }) },
        retriesOverflow: !compaction.of(turn).hasOverflowed,
      };
    },

    async finished({ turn }) {
      const { savings } = compaction.of(turn);
      return Object.values(savings).some(Boolean) ? { context: savings } : {};
    },
  };
  return [window, surroundingsFeature, projectRolesFeature, instructionsFeature];
}
