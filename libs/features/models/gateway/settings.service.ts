import { AS_THE_TEAM, MAX_ALIASES, Refusal, type Settings, type settingsRoutes } from '@muster/contracts';
import { changeModels, choiceIn, type Db, knownTimeZone, lockSettings, saveSettings } from '@muster/db';
import { type Call, type PolicyChanges, unlessStale } from '@muster/gateway-kit';
import { ownName, ownNames } from '../queries/model-names.ts';

export class SettingsService {
  constructor(
    private readonly db: Db,
    private readonly changes: PolicyChanges,
  ) {}

  update(call: Call<typeof settingsRoutes.updateSettings>): Promise<Settings> {
    const saving = unlessStale(this.db, call, lockSettings, (db) => this.save(db, call.body));
    // Workers keep no other setting.
    return call.body.skills === undefined ? saving : this.changes.after(saving);
  }

  private save(db: Db, body: Call<typeof settingsRoutes.updateSettings>['body']): Promise<Settings> {
    return changeModels(db, async (tx, old) => {
      const choice = await choiceIn(tx, AS_THE_TEAM);
      const aliases = new Map(Object.entries(old.aliases));
      for (const [alias, name] of Object.entries(body.aliases ?? {})) {
        if (name) aliases.set(alias, await ownName(tx, choice, `aliases.${alias}`, name));
        else aliases.delete(alias);
      }
      if (aliases.size > MAX_ALIASES)
        throw new Refusal('invalid_request', `aliases: there can be ${MAX_ALIASES} at most.`);
      return saveSettings(tx, {
        ...old,
        ...body,
        ...(await ownNames(tx, AS_THE_TEAM, body)),
        aliases: Object.fromEntries(aliases),
        billingTimeZone: body.billingTimeZone ? await knownTimeZone(tx, body.billingTimeZone) : old.billingTimeZone,
      });
    });
  }
}
