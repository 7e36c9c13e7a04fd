import fs from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, SERVICES } from '@muster/api';
import { isRoot } from '@muster/sandbox';
import type { DataDir } from '../data-dir.ts';
import { checkOwner, claimDataDir, holderOfDataDir } from '../launcher/claim.ts';
import { keysOnDisk } from '../launcher/key-file.ts';
import { describeLeftovers, leftoversOf } from '../launcher/leftovers.ts';
import { checkPort, LOOPBACK } from '../launcher/ports.ts';
import { NATS, POSTGRES, REDIS } from '../launcher/programs/catalog.ts';
import { MIN_KEY_CHARS, Secrets } from '../launcher/secrets.ts';
import { accountForRoot, clusterVersion } from '../launcher/servers/postgres.ts';
import { startStandalonePostgres } from '../launcher/servers/standalone-postgres.ts';
import { serviceEntry } from '../launcher/service-entry.ts';
import { restoreMarker } from '../launcher/unfinished-restore.ts';
import { providersUntested } from './api.ts';
import { checkBlobs } from './blob-store.ts';
import { causeOf, type Finding, failed, ok, warning } from './finding.ts';
import { checkChromium, checkDisk, checkProgram, checkSandbox } from './host.ts';
import { checkProxyVariables } from './proxy.ts';
import { checkNats, checkPostgres, checkRedis, namedBy } from './servers.ts';

const START = 'Start it with `npm start`.';

function checkLauncher(data: DataDir): Finding {
  const leftovers = leftoversOf(data);
  if (leftovers.length)
    return warning(
      'launcher',
      `Muster was killed, and left ${describeLeftovers(leftovers)} running.`,
      `${START} That stops them.`,
    );
  const how = fs.existsSync(data.runFile) ? 'was not stopped in order, and is not running' : 'is not running';
  return warning('launcher', `Muster ${how}. These checks are of what a start needs.`, START);
}

const nearest = (path: string): string => (fs.existsSync(path) ? path : nearest(dirname(path)));

function checkFolder(data: DataDir): Finding {
  const check = 'data folder';
  try {
    checkOwner(data);
    const there = nearest(data.root);
    if (!fs.statSync(there).isDirectory()) throw new Error(`${there} is not a folder`);
    fs.accessSync(there, fs.constants.W_OK | fs.constants.X_OK);
  } catch (error) {
    return failed(
      check,
      `${causeOf(error)}.`,
      'Run Muster as a user who may write there, or choose another folder with --data-dir.',
    );
  }
  return fs.existsSync(data.at('secrets'))
    ? ok(check, `${data.root} can be written.`)
    : warning(
        check,
        `No Muster has run from ${data.root} yet.`,
        'If yours is elsewhere, name its folder with --data-dir.',
      );
}

const checkRestore = (data: DataDir): Finding[] =>
  fs.existsSync(restoreMarker(data.at('secrets')))
    ? [failed('restore', 'One was cut short here.', 'Run `muster restore FILE --force` again.')]
    : [];

function checkServices(): Finding {
  const absent = SERVICES.filter((service) => !fs.existsSync(serviceEntry(service)));
  return absent.length
    ? failed('services', `Not built: ${absent.join(', ')}.`, 'Run `npm run build`, or install Muster again.')
    : ok('services', `All ${SERVICES.length} are built.`);
}

/** Only starting it shows that it starts. */
async function checkOwnPostgres(data: DataDir, keys: string[]): Promise<Finding[]> {
  const remedy = `Mend what ${data.at('logs', 'postgres.log')} names. If the database is damaged, restore a backup with \`muster restore FILE --force\`.`;
  try {
    const major = clusterVersion(data);
    const program = await checkProgram('postgres', { ...POSTGRES, major }, isRoot ? accountForRoot() : undefined);
    if (program.status !== 'ok' || !major || leftoversOf(data).length) return [program];
    const holder = holderOfDataDir(data);
    if (holder)
      return [
        warning(
          'postgres',
          `Not tried, since process ${holder} has the folder.`,
          'Run this again when that backup, restore or start has ended.',
        ),
      ];
    const secrets = new Secrets(data.at('secrets'));
    if (!secrets.find('password-seed'))
      return [
        failed(
          'postgres',
          'secrets/password-seed is missing, so its password is unknown.',
          'Bring that file back, or restore a backup with `muster restore FILE --force`.',
        ),
      ];
    using _claim = await claimDataDir(data, '');
    await using postgres = await startStandalonePostgres(data, secrets);
    const findings = await checkPostgres({ url: postgres.url, remedy }, { isRunning: false, keys });
    return findings.map((one) =>
      one.check === 'postgres' && one.status === 'ok'
        ? { ...one, detail: `Postgres ${major} started, answered, and was stopped again.` }
        : one,
    );
  } catch (error) {
    return [failed('postgres', messageOf(error).trim(), remedy)];
  }
}

async function checkDatabase(data: DataDir): Promise<Finding[]> {
  const secrets = new Secrets(data.at('secrets'));
  const key = secrets.findSecretKey();
  const keys = [key ?? '', ...(process.env.MUSTER_SECRET_KEY ? [] : keysOnDisk(secrets))];
  const url = process.env.MUSTER_DATABASE_URL;
  const findings = await (url
    ? checkPostgres(namedBy('MUSTER_DATABASE_URL', url), { isRunning: false, keys })
    : checkOwnPostgres(data, keys));
  if (key === undefined || key.length >= MIN_KEY_CHARS) return findings;
  return [
    ...findings.filter(({ check }) => check !== 'encryption key'),
    failed(
      'encryption key',
      `It has fewer than ${MIN_KEY_CHARS} characters.`,
      'Mend MUSTER_SECRET_KEY or secrets/secret-key.',
    ),
  ];
}

/** What a start would meet, with this environment. It fetches nothing and migrates nothing. */
export async function examineStopped(data: DataDir, port: number, withProviders: boolean): Promise<Finding[]> {
  const { MUSTER_REDIS_URL, MUSTER_NATS_URL, MUSTER_SANDBOX, MUSTER_BWRAP } = process.env;
  const folder = checkFolder(data);
  // Without the folder, not even whether Muster runs is known.
  if (folder.status === 'failed') return [folder];
  const findings = await Promise.all([
    checkLauncher(data),
    folder,
    checkRestore(data),
    checkPort(LOOPBACK, port).then(
      () => ok('port', `${port} is free.`),
      (error) => failed('port', `Muster could not listen on ${port}.`, messageOf(error)),
    ),
    checkDatabase(data),
    MUSTER_REDIS_URL ? checkRedis(namedBy('MUSTER_REDIS_URL', MUSTER_REDIS_URL)) : checkProgram('redis', REDIS),
    MUSTER_NATS_URL ? checkNats(namedBy('MUSTER_NATS_URL', MUSTER_NATS_URL)) : checkProgram('nats', NATS),
    checkBlobs(data),
    checkServices(),
    checkSandbox(MUSTER_SANDBOX === 'none' ? null : MUSTER_BWRAP || undefined),
    checkChromium(),
    checkDisk(data),
    checkProxyVariables(),
    withProviders ? providersUntested('Start Muster, and run this again.') : [],
  ]);
  return findings.flat();
}
