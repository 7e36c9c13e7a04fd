import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal, runnerRpc } from '@muster/contracts';
import { LeaseLostError } from '@muster/core';
import { withOpenCredential } from '@muster/db';
import type { ClaimedSession } from '@muster/worker-kit';
import { callerOf, withDbRetry } from '@muster/worker-kit';
import type { Segment } from '../contract/values.ts';
import type { OutsideAgentPorts } from '../loop/ports.ts';
import { openAgent } from '../queries/agents.ts';
import { outsideAgentsRpc } from '../rules/runner-rpc.ts';

const BATCH_MS = 50;

/** The outside agent of one claimed session. It runs where the working copy is. */
export function agentClientFor({ services, claim, runners, models, halt }: ClaimedSession): OutsideAgentPorts {
  const { db, sealer, runners: client } = services;
  return {
    async access({ userId, terms: { agent = '' } }) {
      return withDbRetry(halt, () => openAgent(db, sealer, agent, userId));
    },

    async runner(cancel) {
      const answer = await runners.ask(runnerRpc.brief, (copy) => ({ copy }), cancel);
      return 'problem' in answer
        ? { problem: `The working copy could not be opened. ${answer.problem}` }
        : answer.runner;
    },

    fund: (turn, promptId, cancel) => models.allowUnpriced(callerOf(turn), promptId, cancel),

    async read({ runner, start, ...asked }, onDelta, cancel) {
      const placement = await withDbRetry(halt, () => client.placements.find(claim.copy.id));
      if (placement?.runner !== runner) return undefined;
      const { sessionId, epoch } = claim;
      const copy = { ...claim.copy, generation: placement.generation };
      const said = { text: '', reasoning: '' };
      for (let isFirst = true; ; isFirst = false) {
        const request = () => ({
          ...asked,
          sessionId,
          epoch,
          // The request that begins a prompt may be the one that has to clone.
          copy: isFirst && start ? { ...copy, credential: withOpenCredential(claim, sealer).credential } : copy,
          cancel: cancel.aborted,
          start: isFirst ? start : undefined,
          seen: { text: said.text.length, reasoning: said.reasoning.length },
        });
        const reply = await withDbRetry(halt, () =>
          client.ask(runner, outsideAgentsRpc.readSegment, request, halt),
        ).catch((error): Segment => {
          if (!(error instanceof Refusal)) throw error;
          return { text: '', reasoning: '', end: { finish: 'error', problem: error.message } };
        });
        const masker = await runners.masker();
        if (reply === 'dead') return masker.maskAll({ ...said, end: { finish: 'lost' } });
        if (!reply) continue;
        if ('isFenced' in reply) throw new LeaseLostError();
        for (const kind of ['reasoning', 'text'] as const) {
          said[kind] += reply[kind];
          if (reply[kind]) onDelta(`${kind}.delta`, masker.mask(reply[kind]));
        }
        // What is to be written must stay as it is.
        if (reply.call && !reply.call.result) return { ...masker.maskAll(said), call: reply.call };
        if (reply.call || reply.end) return masker.maskAll({ ...reply, ...said });
        await sleep(BATCH_MS, undefined, { signal: halt });
      }
    },
  };
}
