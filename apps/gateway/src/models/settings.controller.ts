import { AS_THE_TEAM, MAX_ALIASES, Refusal, type Routes, routes, type Settings } from '@muster/contracts';
import { changeModels, choiceIn, Db, getSettings, knownTimeZone, ownName, ownNames, saveSettings } from '@muster/store';
import { Controller, Inject } from '@nestjs/common';
import { PolicyChanges } from '../gate/policy-changes.ts';
import type { Call } from '../http/call.ts';
import { Handle } from '../http/handle.ts';

@Controller()
export class SettingsController {
  constructor(
    @Inject(Db) private readonly db: Db,
    @Inject(PolicyChanges) private readonly changes: PolicyChanges,
  ) {}

  @Handle(routes.getSettings)
  get(_: Call<Routes['getSettings']>): Promise<Settings> {
    return getSettings(this.db);
  }

  @Handle(routes.updateSettings)
  update({ body }: Call<Routes['updateSettings']>): Promise<Settings> {
    const saving = changeModels(this.db, async (tx, old) => {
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
    // Workers keep no other setting.
    return body.skills === undefined ? saving : this.changes.after(saving);
  }
}
