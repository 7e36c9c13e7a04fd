import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { WorkingCopy } from '@muster/api';
import { COPY_ID, type CopyRow, copyOf, type Db } from '@muster/db';
import { findPresent } from '@muster/installer';
import { isRoot } from '@muster/sandbox';
import { sql } from 'kysely';
import { z } from 'zod';
import type { DataDir } from '../data-dir.ts';
import { withParentDeathSignal } from '../launcher/parent-death.ts';
import { BUBBLEWRAP } from '../launcher/programs/catalog.ts';
import { serviceEntry } from '../launcher/service-entry.ts';
import { warn } from '../terminal.ts';
import { UserError } from '../user-error.ts';
import { FOLDERS } from './layout.ts';
import { Progress } from './progress.ts';

const Line = z.object({ id: z.string(), warning: z.string().optional() });

async function copiesIn(db: Db, data: DataDir): Promise<WorkingCopy[]> {
  const { rows } = await sql<CopyRow>`
    select distinct on (${COPY_ID}) s.id, s.workspace_id, s.ref, s.forked_from, s.copy_id, w.source, w.trusted, w.settings, w.sealed_credential
    from sessions s join workspaces w on w.id = s.workspace_id
    order by ${COPY_ID}, s.id`.execute(db);
  // A shared copy outlives its sessions.
  const shared = await sql<CopyRow>`
    select id, id as workspace_id, null as ref, null as forked_from, id as copy_id, source, trusted, settings, sealed_credential
    from workspaces where source->>'kind' <> 'git'`.execute(db);
  const copies = new Map([...shared.rows, ...rows].map((row) => copyOf(row).copy).map((copy) => [copy.id, copy]));
  return [...copies.values()].filter(({ id }) => fs.existsSync(data.at('copies', id)));
}

/** Root may work on the folders of services that are not root, as under Compose. */
export function giveToOwners(data: DataDir): void {
  for (const folder of isRoot ? FOLDERS.map((name) => data.at(name)) : []) {
    const { uid, gid } = fs.statSync(folder);
    if (uid !== 0) execFileSync('chown', ['-hR', `${uid}:${gid}`, `${folder}/`]);
  }
}

/** Has the tool-runner's code put into `blobs/` what is only in `copies/`, since no runner of a bucket needs to see that. */
export async function snapshotCopies(db: Db, data: DataDir, signal: AbortSignal): Promise<void> {
  const copies = await copiesIn(db, data);
  if (!copies.length && !fs.existsSync(data.at('copies', 'mirrors'))) return;
  const inherited = Object.entries(process.env).filter(([name]) => /^(PATH|TMPDIR|MUSTER_\w+_MIB)$/.test(name));
  const bubblewrap = process.env.MUSTER_BWRAP || (await findPresent(BUBBLEWRAP))?.path;
  const { program, args } = withParentDeathSignal('SIGKILL', process.execPath, [
    fileURLToPath(serviceEntry('tool-runner')),
    'snapshot-copies',
  ]);
  const child = spawn(program, args, {
    env: { ...Object.fromEntries(inherited), MUSTER_DATA_DIR: data.root, MUSTER_BWRAP: bubblewrap },
    signal,
  });
  child.stdin.on('error', () => {}).end(JSON.stringify(copies));
  using progress = new Progress(copies.length, 'Took snapshots of', 'working copies');
  createInterface(child.stdout).on('line', (line) => {
    const { id, warning } = Line.parse(JSON.parse(line));
    if (warning) warn([`The bucket will lack part of ${data.at('copies', id)}. ${warning}`]);
    progress.done++;
  });
  const [[code], said] = await Promise.all([once(child, 'close'), text(child.stderr)]).finally(() =>
    giveToOwners(data),
  );
  if (code !== 0) throw new UserError(`Cannot take a snapshot of the working copies. ${said.trim().slice(0, 2000)}`);
}
