import { type Envelopes, subjects } from '@muster/bus';
import { GROUP_MARK, MCP_LIMITS, Refusal } from '@muster/contracts';
import { withheldFor } from '@muster/core';
import { type Db, isOwnAndPrivate, type Policies } from '@muster/db';
import type { CommandScope, CommandSource } from '@muster/gateway-kit';
import { invalid, maskScopeOf } from '@muster/gateway-kit';
import { judge, type Policy } from '@muster/policy';
import { shortLine } from '@muster/prompts';
import { findListing } from '../queries/links.ts';
import { type ServerRow, serversInForce } from '../queries/servers.ts';
import { hintOf, promptNameIn, typedName } from '../rules/prompts.ts';
import { getPromptRpc } from '../rules/runner-rpc.ts';

const REPLY_MS = (MCP_LIMITS.startSeconds + 30) * 1000;

const callOf = ({ name: group }: ServerRow) => ({ name: `${group}${GROUP_MARK}get_prompt`, group });

/** It is judged as a call of the server's `get_prompt`. Whoever sends the command approves that call, if they may. */
function objectionTo(server: ServerRow, policy: Policy): string | undefined {
  const { name: tool, group } = callOf(server);
  const { effect, reason } = judge({ tool, group, tier: 'exec', targets: [] }, policy);
  if (effect === 'deny') return reason;
  return effect === 'ask' && policy.otherApprover
    ? `This workspace requires approval by a second person, so a rule must allow ${tool}.`
    : undefined;
}

/** MCP servers' prompts. */
export function promptCommands(db: Db, policies: Policies, envelopes: Envelopes): CommandSource {
  async function serversFor({ user, workspace, view }: CommandScope): Promise<ServerRow[]> {
    const isOwn = !view || (await isOwnAndPrivate(db, view.session.id, user.id));
    return serversInForce(db, { workspaceId: workspace.id, userId: isOwn ? user.id : null });
  }
  return {
    kind: 'mcp',

    async list(scope) {
      const lists = await Array.fromAsync(await serversFor(scope), async (server) =>
        ((await findListing(db, server))?.prompts ?? []).map((prompt) => ({
          name: `${server.name}:${typedName(prompt)}`,
          description: shortLine(prompt.description),
          argumentHint: shortLine(hintOf(prompt)),
          source: 'mcp' as const,
          problem: objectionTo(server, scope.policy),
        })),
      );
      return lists.flat();
    },

    async expand(scope, typed) {
      const { user, view, policy } = scope;
      const server = (await serversFor(scope)).find(({ name }) => promptNameIn(typed.name, name));
      const name = server && promptNameIn(typed.name, server.name);
      if (!server || !name) return undefined;
      const objection = objectionTo(server, policy);
      if (objection) throw new Refusal('forbidden', `text: /${typed.name} is refused. ${objection}`);
      const masker = await policies.masker(maskScopeOf(view, user));
      const request = {
        sessionId: view.session.id,
        userId: user.id,
        serverId: server.id,
        prompt: { name, rest: masker.mask(typed.rest) },
        withheld: withheldFor(callOf(server), { tier: 'exec', targets: [] }, policy),
      };
      const answer = await envelopes.request(subjects.anyWorker(getPromptRpc), getPromptRpc, request, REPLY_MS);
      if ('problem' in answer) throw invalid(masker.mask(`text: /${typed.name} cannot be used. ${answer.problem}`));
      return answer.text;
    },
  };
}
