import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { messageOf } from '@muster/api';
import { isBehindPooler, UNFINISHED_RESTORE } from '@muster/db';
import type { Program } from '@muster/installer';
import { withDatabase } from '../database-facts.ts';
import { PG_DUMP } from '../launcher/programs/catalog.ts';
import { obtain } from '../launcher/programs/obtain.ts';
import { UserError } from '../user-error.ts';
import { LibpqConnection } from './libpq-connection.ts';

const STDERR_CHARS = 2000;
const LOADED = 'all-loaded';

// The schema itself stays, with its owner and its grants, and so do extensions. An identity's sequence goes with its table.
const EMPTY_SCHEMA = `
  set client_min_messages = error;
  do $$ declare statement text; begin
    foreach statement in array array(
      select format('drop %s if exists %s cascade', o.type, o.identity)
      from pg_depend d, pg_identify_object(d.classid, d.objid, 0) o
      where d.refclassid = 'pg_namespace'::regclass and d.refobjid = 'public'::regnamespace
        and d.classid in ('pg_class'::regclass, 'pg_proc'::regclass, 'pg_type'::regclass)
        and not exists (select from pg_depend e where (e.classid, e.objid, e.objsubid) = (d.classid, d.objid, 0) and e.deptype in ('e', 'i')))
    loop execute statement; end loop;
  end $$;`;

/** Workers make checkpoints again from the log, and no service runs on a database that is being restored. */
const WITHOUT_ROWS = ['checkpoints', 'running_services'].map((table) => `--exclude-table-data=public.${table}`);

/** pg_dump and its kin, of the server's own major version: an older one refuses it, and a newer one writes what it cannot load. */
export class PgTools implements Disposable {
  private constructor(
    private readonly pgDump: Program,
    private readonly database: LibpqConnection,
    private readonly signal: AbortSignal,
  ) {}

  static async for(url: string, major: number, signal: AbortSignal): Promise<PgTools> {
    // They empty their session's search path, and a pooler would then lend that session to Muster's services.
    if (await withDatabase(url, isBehindPooler))
      throw new UserError(
        'The database is reached through a connection pooler, which pg_dump and pg_restore cannot use. For this command, set MUSTER_DATABASE_URL to Postgres itself.',
      );
    return new PgTools(await obtain({ ...PG_DUMP, major }), new LibpqConnection(url), signal);
  }

  /** One snapshot of all that is in the schema. Roles and grants belong to the server, and are made at each start. */
  async dump(take: (dump: AsyncIterable<Uint8Array>) => Promise<void>): Promise<void> {
    const args = [
      '--format=custom',
      '--compress=1',
      '--schema=public',
      '--no-privileges',
      ...WITHOUT_ROWS,
      ...this.connection,
    ];
    const { child, ended } = this.run('pg_dump', args, ['ignore', 'pipe']);
    if (!child.stdout) throw new Error('pg_dump has no pipe.');
    // A full disk is the cause of pg_dump's failure too, so it comes first.
    for (const result of await Promise.allSettled([take(child.stdout), ended]))
      if (result.status === 'rejected') throw result.reason;
  }

  /** Replaces all that is in the schema, in one transaction. Until `beforeCommit` is called, nothing has changed. */
  async load(dumpFile: string, beforeCommit: () => unknown): Promise<void> {
    const list = await this.portableList(dumpFile);
    const psql = this.run(
      'psql',
      ['--no-psqlrc', '--quiet', '--set=ON_ERROR_STOP=1', ...this.connection],
      ['pipe', 'pipe'],
    );
    const script = this.run(
      'pg_restore',
      ['--file=-', '--schema=public', '--no-owner', '--no-privileges', `--use-list=${list}`, dumpFile],
      ['ignore', 'pipe'],
    );
    const { stdin: input, stdout: answers } = psql.child;
    const { stdout: statements } = script.child;
    if (!input || !answers || !statements) throw new Error('psql or pg_restore has no pipe.');
    input.on('error', () => {}).write(`begin;${EMPTY_SCHEMA}\n`);
    statements.pipe(input, { end: false });
    // Not --single-transaction, with which psql would commit a script that was cut short.
    const commit = async (): Promise<void> => {
      await script.ended;
      input.write(`\ncreate table public.${UNFINISHED_RESTORE} ();\n\\echo ${LOADED}\n`);
      for await (const [line] of lines) {
        if (line !== LOADED) continue;
        beforeCommit();
        return void input.write('commit;\nanalyze;\n');
      }
      throw new UserError('psql ended before the dump was loaded.');
    };
    const lines = on(createInterface(answers), 'line', { close: ['close'] });
    const steps = [psql.ended.finally(() => statements.destroy()), commit().finally(() => input.end())];
    for (const result of await Promise.allSettled(steps)) if (result.status === 'rejected') throw result.reason;
  }

  [Symbol.dispose](): void {
    this.database[Symbol.dispose]();
  }

  /** The server may lack pgvector. Where it has it, a worker makes those indexes again. */
  private async portableList(dumpFile: string): Promise<string> {
    const list = `${dumpFile}.list`;
    await this.run('pg_restore', ['--list', `--file=${list}`, dumpFile], ['ignore', 'ignore']).ended;
    await writeFile(list, (await readFile(list, 'utf8')).replace(/^.* INDEX public embeddings_near_.*\n/gm, ''));
    return list;
  }

  private get connection(): string[] {
    return ['--no-password', `--dbname=${this.database.address}`];
  }

  private run(
    name: string,
    args: string[],
    stdio: Exclude<StdioOptions, string>,
  ): { child: ChildProcess; ended: Promise<void> } {
    const inherited = Object.entries(process.env).filter(([variable]) => /^(PATH|HOME|PG\w+)$/.test(variable));
    const child = spawn(join(dirname(this.pgDump.path), name), args, {
      env: { PGCONNECT_TIMEOUT: '10', ...Object.fromEntries(inherited), ...this.pgDump.env, ...this.database.env },
      stdio: [...stdio, 'pipe'],
      signal: this.signal,
    });
    let said = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      said = (said + text).slice(0, STDERR_CHARS);
    });
    const ended = once(child, 'close').then(
      ([code, signal]) => (code === 0 ? undefined : said.trim() || `it ended with ${signal ?? code}`),
      messageOf,
    );
    return {
      child,
      ended: ended.then((why) => (why ? Promise.reject(new UserError(`${name} failed: ${why}`)) : undefined)),
    };
  }
}
