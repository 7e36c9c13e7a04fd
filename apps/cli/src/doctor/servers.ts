import { connectionOptions } from '@muster/bus';
import { type Db, isDatabaseKey, MIGRATION_NAMES, Sealer, unknownMigrations, unopenedBy } from '@muster/db';
import { SEALED_COLUMNS } from '@muster/features/lists/queries';
import { isNewEnough, type ProgramRequirement } from '@muster/installer';
import { connect } from '@nats-io/transport-node';
import { Redis } from 'ioredis';
import { sql } from 'kysely';
import { describeUnopened, factsOf, withDatabase } from '../database-facts.ts';
import { NATS, POSTGRES, REDIS } from '../launcher/programs/catalog.ts';
import { causeOf, type Finding, failed, ok, warning, withTimeout } from './finding.ts';

export interface Server {
  url: string;
  /** What to do if it does not answer. */
  remedy: string;
}

/** Without the credentials. */
const addressOf = (url: string): string => URL.parse(url.split(',')[0] ?? '')?.host || 'its address';

const unreachableFinding = (check: string, { url, remedy }: Server, error: unknown): Finding =>
  failed(check, `Cannot use ${addressOf(url)}: ${causeOf(error)}.`, remedy);

function versionFinding(check: string, wanted: ProgramRequirement, version: string, { url }: Server): Finding {
  const { title, oldest } = wanted;
  const [major = 0, minor = 0] = version.split('.').map((part) => Number.parseInt(part, 10));
  const detail = `${title} ${version} answers at ${addressOf(url)}.`;
  return isNewEnough(wanted, major, minor)
    ? ok(check, detail)
    : failed(check, detail, `Use ${title} ${oldest.join('.')} or later.`);
}

function checkMigrations(applied: string[], isRunning: boolean): Finding {
  const unknown = unknownMigrations(applied);
  if (unknown.length)
    return failed(
      'migrations',
      `A newer Muster has applied ${unknown.join(', ')}.`,
      'Update this Muster, or restore a backup from before.',
    );
  const pending = MIGRATION_NAMES.filter((name) => !applied.includes(name));
  if (!pending.length) return ok('migrations', `All ${applied.length} are applied.`);
  return warning(
    'migrations',
    `Not applied yet: ${pending.join(', ')}.`,
    `${isRunning ? 'Restart' : 'Start'} Muster, which applies them. Separate services must all stop for that.`,
  );
}

/** Says nothing of a role that has all that `muster up`, a migration and a backup need. */
async function checkRights(db: Db): Promise<Finding[]> {
  const { rows } = await sql<{ role: string }>`
    select current_user as role where not has_schema_privilege('public', 'create') or exists (
      select from pg_tables where schemaname = 'public' and tablename = 'events' and not pg_has_role(tableowner, 'usage'))`.execute(
    db,
  );
  return rows.map(({ role }) =>
    warning(
      'postgres role',
      `The role ${role} does not own the database and its tables, so it cannot migrate, back up or restore them.`,
      "For those, and for `muster up`, set MUSTER_DATABASE_URL to the owner's role.",
    ),
  );
}

async function checkKey(db: Db, keys: string[]): Promise<Finding> {
  const check = 'encryption key';
  for (const sealer of keys.map((key) => new Sealer(key))) {
    if (!(await isDatabaseKey(db, sealer, SEALED_COLUMNS))) continue;
    const unopened = describeUnopened(await unopenedBy(db, sealer, SEALED_COLUMNS));
    return unopened
      ? warning(
          check,
          `These are under an earlier key: ${unopened}.`,
          'Enter them again, or run `muster rotate-key` with that key in MUSTER_OLD_SECRET_KEY.',
        )
      : ok(check, 'It opens every stored secret.');
  }
  return failed(
    check,
    'It is not the one that the database was sealed with.',
    'Bring back the earlier MUSTER_SECRET_KEY or secrets/secret-key, or see `muster rotate-key --help`.',
  );
}

/** `keys` are those that a start would try. A Muster that runs has checked its own. */
export function checkPostgres(
  server: Server,
  state: { isRunning: true } | { isRunning: false; keys: string[] },
): Promise<Finding[]> {
  const findings = withDatabase(server.url, async (db) => {
    const { major, minor, migrations } = await factsOf(db);
    const lacking = await checkRights(db);
    return [
      versionFinding('postgres', POSTGRES, `${major}.${minor}`, server),
      ...lacking,
      checkMigrations(migrations, state.isRunning),
      ...(!state.isRunning && migrations.length && !lacking.length ? [await checkKey(db, state.keys)] : []),
    ];
  });
  return withTimeout(findings).catch((error) => [unreachableFinding('postgres', server, error)]);
}

async function redisVersion(url: string): Promise<string> {
  // ioredis would take anything else for a path or a port.
  if (!/^rediss?:$/.test(URL.parse(url)?.protocol ?? ''))
    throw new Error('it is not a URL such as redis://:password@host:6379');
  const redis = new Redis(url, { lazyConnect: true, retryStrategy: () => null });
  const failure = new Promise<never>((_, reject) => redis.on('error', reject));
  const info = await withTimeout(Promise.race([failure, redis.info('server')])).finally(() => redis.disconnect());
  return /^redis_version:(\S+)/m.exec(info)?.[1] ?? '0';
}

export const checkRedis = (server: Server): Promise<Finding> =>
  redisVersion(server.url).then(
    (version) => versionFinding('redis', REDIS, version, server),
    (error) => unreachableFinding('redis', server, error),
  );

export async function checkNats(server: Server): Promise<Finding> {
  try {
    if (!/^(nats|tls):\/\/./.test(server.url))
      throw new Error('it is not a URL such as nats://user:password@host:4222');
    const connection = await withTimeout(
      connect({ ...connectionOptions(server.url, 'ledger'), name: 'doctor', reconnect: false }),
    );
    const { version = '0' } = connection.info ?? {};
    await connection.close();
    return versionFinding('nats', NATS, version, server);
  } catch (error) {
    return unreachableFinding('nats', server, error);
  }
}

export const namedBy = (variable: string, url: string): Server => ({
  url,
  remedy: `Check ${variable}, and that its server runs and can be reached from here.`,
});
