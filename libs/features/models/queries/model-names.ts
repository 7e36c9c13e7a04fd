import type { AgentRole } from '@muster/contracts';
import {
  AS_THE_TEAM,
  type DraftOf,
  Refusal,
  type RoleTerms,
  type Session,
  splitModelName,
  type TuningFields,
  type WorkspaceModels,
} from '@muster/contracts';
import type { Db, SessionView } from '@muster/db';
import { choiceIn, findProviderRecord, listingsOf, roleNamed } from '@muster/db';
import { type ModelChoice, modelsOf, tuningOf } from '@muster/models';
import { roleTermsOf } from '@muster/policy';

const LISTED_MODELS = 12;

async function whyMissing(db: Db, name: string): Promise<string> {
  if (name === 'default')
    return 'there is no default model. An admin connects one in the settings, or with `muster provider add`.';
  if (!name.includes('/')) return `${name} is neither provider/model, an alias, nor a role that has a model.`;
  const { providerId, modelId } = splitModelName(name);
  const provider = await findProviderRecord(db, providerId);
  if (!provider) return `there is no provider ${providerId}.`;
  if (provider.removed.includes(modelId)) return `${name} was removed. An admin can restore it.`;
  const ids = modelsOf(provider, await listingsOf(db, provider)).map((model) => model.id);
  const more = ids.length > LISTED_MODELS ? `, and ${ids.length - LISTED_MODELS} more` : '';
  return `provider ${providerId} has no model ${modelId}. It has: ${ids.slice(0, LISTED_MODELS).join(', ') || 'none'}${more}.`;
}

/** The `provider/model` that a name comes to. Anything else is refused on behalf of the field that holds it. */
export async function ownName(db: Db, choice: ModelChoice, field: string, name: string): Promise<string> {
  const chosen = await choice.resolve(name);
  if (chosen.kind === 'usable') return chosen.name;
  if (chosen.kind === 'missing') throw new Refusal('model_not_found', `${field}: ${await whyMissing(db, name)}`);
  throw new Refusal(
    'model_not_allowed',
    `${field}: this workspace does not allow ${chosen.name}. Choose one of its allowedModels.`,
  );
}

interface Roles {
  defaultModel?: string | null | undefined;
  summaryModel?: string | null | undefined;
  embeddingModel?: string | null | undefined;
  fallbackModels?: string[] | null | undefined;
}

type Named = { [Field in keyof Roles]?: NonNullable<Roles[Field]> };

/** The roles and fallbacks that name a model, each as `provider/model`, so that none depends on an alias. */
export async function ownNames(db: Db, workspace: WorkspaceModels, roles: Roles): Promise<Named> {
  const named: Named = {};
  const choice = await choiceIn(db, workspace);
  for (const field of ['defaultModel', 'summaryModel', 'embeddingModel'] as const) {
    if (roles[field]) named[field] = await ownName(db, choice, field, roles[field]);
  }
  for (const [index, name] of (roles.fallbackModels ?? []).entries()) {
    named.fallbackModels = [
      ...(named.fallbackModels ?? []),
      await ownName(db, choice, `fallbackModels[${index}]`, name),
    ];
  }
  return named;
}

/** A model that is there, or all those of a provider that is. */
export async function checkAllowedModel(db: Db, name: string): Promise<void> {
  const { providerId, modelId } = splitModelName(name);
  if (modelId === '*' && (await findProviderRecord(db, providerId))) return;
  await ownName(db, await choiceIn(db, AS_THE_TEAM), 'allowedModels', name);
}

/** Otherwise every message that names no model would be refused. */
export async function checkDefaultIsAllowed(db: Db, workspace: WorkspaceModels): Promise<void> {
  const usual = await (await choiceIn(db, { ...workspace, allowedModels: null })).role('default');
  if (usual.kind !== 'usable' || (await (await choiceIn(db, workspace)).resolve(usual.name)).kind === 'usable') return;
  throw new Refusal(
    'invalid_request',
    `allowedModels: the default model, ${usual.name}, is not among them. Add it, or choose one of them as the default.`,
  );
}

type TurnModels = Pick<DraftOf<'turn.queued'>, 'model' | 'fallbacks' | 'tuning'>;

/** What a new turn runs on. `replaced` is the session's own model, if that is gone and the default takes its place. */
async function modelsForTurn(
  db: Db,
  {
    session,
    workspaceModels,
  }: Pick<SessionView, 'workspaceModels'> & { session: Pick<Session, 'model'> & TuningFields },
  choice: ModelChoice,
): Promise<TurnModels & { replaced: string | undefined }> {
  const own = session.model ? await choice.resolve(session.model) : undefined;
  const replaced = own?.kind === 'missing' ? (session.model ?? undefined) : undefined;
  const model =
    own?.kind === 'usable' ? own.name : await ownName(db, choice, 'model', (!replaced && session.model) || 'default');
  return { model, fallbacks: await choice.fallbacks(model), tuning: tuningOf(session, workspaceModels), replaced };
}

/**
 * The same, with its role. `asked` is a role for this turn alone, whose model then comes before the session's.
 * A role's model that is gone is refused, and not replaced: nobody in the session could put it right.
 */
export async function termsForTurn(
  db: Db,
  view: Parameters<typeof modelsForTurn>[1] & { session: Pick<Session, 'role'> },
  { choice, roles, asked }: { choice: ModelChoice; roles: readonly AgentRole[]; asked?: string | undefined },
): Promise<Awaited<ReturnType<typeof modelsForTurn>> & { role: RoleTerms | undefined }> {
  const { session } = view;
  const role = roleNamed(roles, asked ?? view.session.role);
  const own =
    role.model &&
    (asked || !session.model) &&
    (await ownName(db, choice, `the model of the role ${role.name}`, role.model));
  return {
    ...(await modelsForTurn(db, { ...view, session: { ...session, model: own || session.model } }, choice)),
    role: roleTermsOf(role),
  };
}
