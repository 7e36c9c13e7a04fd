import { Id, line, ModelName, Name, prose, RoleName, spec } from '@muster/contracts';
import { z } from 'zod';
import { AGENT_LIMITS } from '../contract/values.ts';

const Message = prose(100_000);
const STORED = { repeatable: true, needsRoom: true, place: { kind: 'store' } } as const;

export const spawnAgentSpec = spec({
  name: 'spawn_agent',
  handsOnFiles: true,
  reach: 'direct',
  description: 'Start another agent on a task, in your files. It sees only the task. Gives its id at once.',
  tier: 'read',
  ...STORED,
  arguments: z.strictObject({
    task: Message,
    title: Name.optional(),
    role: RoleName.optional().describe('Such as reviewer or tester.'),
    model: ModelName.optional().describe('Yours by default'),
  }),
});

export const agentSpec = spec({
  name: 'agent',
  reach: 'direct',
  description: 'Wait for the answer of an agent that you started (of all, without an id), message it, or cancel it.',
  tier: 'read',
  goesAlone: true,
  ...STORED,
  arguments: z
    .strictObject({
      action: z.enum(['wait', 'message', 'cancel']),
      id: line(40).optional(),
      text: Message.optional(),
      timeout_seconds: z.int().min(1).max(AGENT_LIMITS.waitSeconds).optional(),
    })
    .refine(
      ({ action, id, text }) => action === 'wait' || (id && (action === 'cancel' || text)),
      'Give an id, and for a message a text.',
    ),
});

export const NO_PEERS = 'There is no other session.';

export const listPeersSpec = spec({
  name: 'list_peers',
  returns: '{peers: {id, title, status, active_at}[]}',
  description: "List this workspace's other sessions, the latest first.",
  tier: 'read',
  ...STORED,
  bulk: ['peers'],
  arguments: z.strictObject({}),
});

export const messagePeerSpec = spec({
  name: 'message_peer',
  startsTurnElsewhere: true,
  reach: 'direct',
  description: 'Send a request to a session from list_peers. Its answer stays there.',
  tier: 'write',
  ...STORED,
  arguments: z.strictObject({ id: line(40).pipe(Id), text: Message }),
});

export const continueElsewhereSpec = spec({
  name: 'continue_in_workspace',
  startsTurnElsewhere: true,
  reach: 'direct',
  description: 'Go on with this conversation in another workspace, as a fork, if the person agrees.',
  tier: 'read',
  ...STORED,
  confirm: ({ workspace }) =>
    `The whole conversation would be copied to a new private session in ${workspace}, and go on there.`,
  arguments: z.strictObject({ workspace: Name, task: Message }),
});
