import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { unlessMissing } from '@muster/blobs';
import { isDiskFull } from '@muster/contracts';
import { readTextOrEmpty, writeAtomically } from '../folders.ts';
import { INCARNATION } from '../incarnation.ts';
import type { StoredCopy } from './stored-copy.ts';

const MOST_RUNNERS = 50;

/** Whether the copy has been opened on another disk since its files here were last used. */
export async function isSuperseded(stored: StoredCopy): Promise<boolean> {
  const { custody } = stored.origin;
  if (!custody) return false;
  // The files are removed on this answer, so a token that cannot be read, or that a power cut has emptied, is no proof.
  const token = await fs.readFile(stored.at('token'), 'utf8').catch(unlessMissing);
  return token !== '' && token !== custody.token;
}

/** Notes that this runner has the copy's files. Unless it found them on disk, the last runner's latest work is not in them. */
export async function takeCustody(stored: StoredCopy, wereOnDisk: boolean): Promise<void> {
  const { custody } = stored.origin;
  if (wereOnDisk && custody?.runner === INCARNATION) return;
  const before = custody?.earlier ?? 'all';
  const known = before === 'all' ? [] : before;
  const earlier = !wereOnDisk
    ? known
    : custody && before !== 'all'
      ? [...known, custody.runner].slice(-MOST_RUNNERS)
      : 'all';
  try {
    const token = (await readTextOrEmpty(stored.at('token'))) || randomUUID();
    if (token !== custody?.token) await writeAtomically(stored.at('token'), token);
    stored.note({ custody: { token, runner: INCARNATION, earlier } });
  } catch (error) {
    // A command must still be able to make room.
    if (!wereOnDisk || !isDiskFull(error)) throw error;
  }
}
