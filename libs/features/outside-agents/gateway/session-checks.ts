import {
  flowCommand,
  hasOwnTerms,
  type NewTurn,
  Refusal,
  type Session,
  type WorkspaceModels,
  type WorkspaceSettings,
} from '@muster/contracts';
import type { Db, SessionView } from '@muster/db';
import type { SessionHook, TurnHook, TurnTerms } from '@muster/features/sessions/gateway';
import { invalid } from '@muster/gateway-kit';
import { tuningOf } from '@muster/models';
import { outsideModel } from '../contract/values.ts';
import { allAgents } from '../queries/agents.ts';

type Limits = Pick<WorkspaceSettings, 'tools'> & Pick<WorkspaceModels, 'allowedModels'>;

/** An agent brings its own models and tools, so it would make nothing of such a limit. */
async function requireAgent(db: Db, name: string, { tools, allowedModels }: Limits): Promise<void> {
  const names = (await allAgents(db)).map((agent) => agent.name);
  if (!names.includes(name))
    throw invalid(
      `agent: there is no outside agent ${name}. ${names.length ? `There is: ${names.join(', ')}.` : 'An admin registers them.'}`,
    );
  if (tools || allowedModels)
    throw new Refusal(
      'forbidden',
      `This workspace limits its ${tools ? 'tools' : 'models'}, so it takes no outside agent.`,
    );
}

function checkOutsideSession({ role, visibility }: Partial<Pick<Session, 'role' | 'visibility'>>): void {
  if (role) throw invalid('role: an outside agent has its own.');
  if (visibility === 'workspace')
    throw invalid("visibility: an outside agent runs with its person's own sign-in, so its session stays private.");
}

async function outsideTerms(
  db: Db,
  { session, copy, workspaceModels }: SessionView,
  agent: string,
  body: NewTurn,
): Promise<TurnTerms> {
  if (hasOwnTerms(body)) throw invalid('An outside agent takes no history, system, tuning or maxOutputTokens.');
  const { role, plan, pipeline, experiment, text } = body;
  if (role || plan || pipeline || experiment || flowCommand(text))
    throw invalid('A session with an outside agent has no roles, plans, pipelines or experiments.');
  await requireAgent(db, agent, { ...copy.settings, ...workspaceModels });
  return {
    agent,
    model: outsideModel(agent, session.model),
    fallbacks: [],
    tuning: tuningOf(session, workspaceModels),
  };
}

export const outsideSessionHook = (db: Db): SessionHook => ({
  async checkNew(session, workspace) {
    if (!session.agent) return;
    checkOutsideSession(session);
    await requireAgent(db, session.agent, workspace);
  },
  checkChanges(session, changes) {
    if (session.agent) checkOutsideSession(changes);
  },
});

export const outsideTurnHook = (db: Db): TurnHook => ({
  terms: ({ view, body }) => (view.session.agent ? outsideTerms(db, view, view.session.agent, body) : undefined),
});
