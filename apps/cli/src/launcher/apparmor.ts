import fs from 'node:fs';
import { findPresent } from '@muster/installer';
import { UserError } from '../user-error.ts';
import { BUBBLEWRAP } from './programs/catalog.ts';

// This code runs from apps/cli/dist.
const PROFILE = new URL('../../../deploy/apparmor/muster-bwrap', import.meta.url);

/** The shipped profile, for the given bubblewrap or else the one that a start would find. */
export async function apparmorProfile(given: string | undefined): Promise<string> {
  const chosen = given || process.env.MUSTER_BWRAP || (await findPresent(BUBBLEWRAP))?.path;
  if (!chosen || !fs.statSync(chosen, { throwIfNoEntry: false })?.isFile())
    throw new UserError(`There is no ${chosen ?? 'bubblewrap'}. Install it with: sudo apt-get install bubblewrap`);
  // The kernel matches the file itself, and not a link to it.
  const path = fs.realpathSync(chosen);
  if (/[\p{Cc}"\\*?[\]{}^@]/u.test(path))
    throw new UserError(
      `AppArmor would read ${JSON.stringify(path)} as a pattern. Use a bubblewrap at a plainer path.`,
    );
  return fs.readFileSync(PROFILE, 'utf8').replace('"/usr/bin/bwrap"', () => `"${path}"`);
}
