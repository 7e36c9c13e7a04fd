import { DATABASE_SERVICES, MIGRATION_NAMES } from '@muster/db';
import { UserError } from '../user-error.ts';
import { upgradeDatabase } from './database.ts';
import { namedLogin } from './service-logins.ts';

/** For services that run apart, whose operator keeps their secrets. It needs no folder. */
export async function migrateNamedDatabase({ wait }: { wait: number }): Promise<void> {
  const url = process.env.MUSTER_DATABASE_URL;
  if (!url)
    throw new UserError(
      "Set MUSTER_DATABASE_URL, with the role that owns the database. `muster up` migrates a data folder's own.",
    );
  // A mistake in one of these is refused before anything is changed.
  const logins = new Map(DATABASE_SERVICES.map((service) => [service, namedLogin(service)]));
  await upgradeDatabase(
    { url, kind: 'named', waitMs: wait * 1000, loginOf: (service) => logins.get(service) },
    (_, roles) => {
      console.log(`The database is up to date, at ${MIGRATION_NAMES.at(-1)}.`);
      if (roles.length) console.log(`These roles have their services' grants: ${roles.join(', ')}.`);
    },
  );
}
