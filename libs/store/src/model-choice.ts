import type { Settings, WorkspaceModels } from '@muster/contracts';
import { ModelChoice } from '@muster/models';
import type { Db } from './database.ts';
import { findModelAt } from './providers.ts';
import { getSettings } from './settings.ts';

/** Which models the names come to in a workspace, as things are stored now. */
export async function choiceIn(db: Db, workspace: WorkspaceModels, team?: Settings): Promise<ModelChoice> {
  return new ModelChoice(team ?? (await getSettings(db)), workspace, async (name) => {
    const at = await findModelAt(db, name);
    return at && `${at.provider.id}/${at.found.model.id}`;
  });
}
