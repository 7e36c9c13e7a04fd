import { Refusal, splitModelName } from '@muster/contracts';
import { type Db, findProvider, getSettings, type SessionView } from '@muster/store';

const LISTED_MODELS = 20;

/** Refuses a name that is no model, on behalf of the field that holds it. No name is no problem. */
export async function checkModel(db: Db, field: string, name: string | null | undefined): Promise<void> {
  if (!name) return;
  const { providerId, modelId } = splitModelName(name);
  const provider = await findProvider(db, providerId);
  if (!provider) throw new Refusal('model_not_found', `${field}: there is no provider ${providerId}.`);
  const ids = provider.models.map((model) => model.id);
  if (ids.includes(modelId)) return;
  const known = ids.slice(0, LISTED_MODELS).join(', ');
  throw new Refusal('model_not_found', `${field}: provider ${providerId} has no model ${modelId}. It has: ${known}.`);
}

export async function modelForTurn(db: Db, { session, workspaceDefaultModel }: SessionView): Promise<string> {
  const name = session.model ?? workspaceDefaultModel ?? (await getSettings(db)).defaultModel;
  if (name) return name;
  throw new Refusal(
    'model_not_found',
    'model: the session has none, and there is no default. An admin adds one with `muster provider add`.',
  );
}
