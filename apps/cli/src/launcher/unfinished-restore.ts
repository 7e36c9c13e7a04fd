import fs from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../user-error.ts';

/** It lies with the secrets, since under Compose the step before every start sees no other folder. */
export const restoreMarker = (secretsFolder: string): string => join(secretsFolder, 'restore-unfinished');

/** Half a restore could pair a database with the wrong files, or go on with turns that it has not yet cancelled. */
export function checkRestoreFinished(secretsFolder: string): void {
  if (fs.existsSync(restoreMarker(secretsFolder)))
    throw new UserError('A restore was cut short here. Run `muster restore FILE --force` again.');
}
