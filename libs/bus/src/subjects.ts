import type { Rpc, ServiceName } from '@muster/contracts';

export const subjects = {
  anyRunner: (rpc: Rpc): string => `rpc.runners.${rpc.name}`,
  runner: (runner: string, rpc: Rpc): string => `rpc.runner.${runner}.${rpc.name}`,
  /** The frames of byte streams go where requests and replies do, so they need no permission of their own. */
  runnerFrames: (runner: string): string => `rpc.runner.${runner}.frames`,
  gatewayFrames: (gateway: string): string => `inbox.gateway.${gateway}.frames`,
  anyWorker: (rpc: Rpc): string => `rpc.workers.${rpc.name}`,
  ledger: (rpc: Rpc): string => `rpc.ledger.${rpc.name}`,
  /** A session's logged events and its model's deltas, on one subject so that they keep their order. */
  log: (sessionId: string): string => `live.${sessionId}.log`,
  output: (sessionId: string): string => `live.${sessionId}.output`,
  /** It has the form of a session's log, so that it needs no permission of its own. */
  listsChanged: 'live.lists.log',
  /** Holds a session's id: publish the text so far of its open calls again. */
  resend: 'signal.resend',
  /** Holds a session's id: it has new input. */
  input: (workerId: string): string => `signal.input.${workerId}`,
  /** The same for a session that has no owner. */
  wake: 'signal.input.any',
  /** Holds a runner's state, once a second. */
  runnerAlive: 'signal.runner-alive',
  /** A provider has answered 429. */
  slowDown: 'signal.slow-down',
  /** Calls have settled, or the ledger has other work. */
  usage: 'signal.usage',
  /** Holds a user's, a token's or a session's id: its open streams may no longer be allowed. */
  rightsLost: 'signal.rights-lost',
  /** A rule, a workspace's settings, a model, an MCP server, a skill or a stored credential has changed. */
  policyChanged: 'signal.policy-changed',
  /** Holds a session's id, for every runner. It has the form of a request, so that it needs no permission of its own. */
  savedFilesChanged: 'rpc.runners.saved-files-changed',
  /** Holds a working copy's id. It goes where replies do, for the same reason. */
  fileSecretsChanged: (service: ServiceName): string => `inbox.${service}.file-secrets-changed`,
  inbox: (service: ServiceName): string => `inbox.${service}`,
};

export function serviceAt(rpcSubject: string): ServiceName {
  if (rpcSubject.startsWith('rpc.runner')) return 'tool-runner';
  return rpcSubject.startsWith('rpc.workers') ? 'agent-worker' : 'ledger';
}

const inboxOf = (service: ServiceName): string => `${subjects.inbox(service)}.>`;

/** What each service's NATS user may do. The scheduler needs none. */
export const NATS_PERMISSIONS = {
  gateway: {
    publish: [
      'rpc.>',
      subjects.log('*'),
      subjects.resend,
      subjects.input('*'),
      subjects.rightsLost,
      subjects.policyChanged,
      subjects.usage,
    ],
    subscribe: ['live.>', subjects.runnerAlive, subjects.rightsLost, subjects.policyChanged, inboxOf('gateway')],
  },
  'agent-worker': {
    publish: [
      'rpc.runner.>',
      'rpc.runners.>',
      subjects.log('*'),
      subjects.usage,
      subjects.input('*'),
      subjects.slowDown,
      inboxOf('gateway'),
    ],
    subscribe: [
      'rpc.workers.>',
      subjects.runnerAlive,
      subjects.resend,
      subjects.policyChanged,
      subjects.slowDown,
      subjects.input('*'),
      inboxOf('agent-worker'),
    ],
  },
  'tool-runner': {
    publish: [subjects.output('*'), subjects.runnerAlive, inboxOf('gateway'), inboxOf('agent-worker')],
    subscribe: ['rpc.runner.>', 'rpc.runners.>', subjects.resend],
  },
  ledger: { publish: [inboxOf('gateway')], subscribe: ['rpc.ledger.>', subjects.usage] },
} satisfies Partial<Record<ServiceName, { publish: string[]; subscribe: string[] }>>;
