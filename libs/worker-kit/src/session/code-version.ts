import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';

/**
 * Changes with any code that folds a log, since this file is bundled with the core and every feature.
 * Plugins are not in the bundle, and have no part in the fold.
 */
export const codeVersion = (): string =>
  `${process.version} ${hash('sha256', readFileSync(import.meta.filename), 'base64url')}`;
