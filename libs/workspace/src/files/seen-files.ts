import { hash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { codeOf, isDiskFull, SEEN_FOLDER } from '@muster/contracts';
import type { SavedFiles } from './saved-files.ts';

const DIGESTS = `${SEEN_FOLDER}/digests`;
const DIGEST_CHARS = 32;
const FORGOTTEN = '-'.repeat(DIGEST_CHARS);

export const digestOf = (content: string | Uint8Array): string => hash('sha256', content).slice(0, DIGEST_CHARS);

const labelOf = (path: string): string => `\n${digestOf(path)} `;

/**
 * What each file held when a session's model last saw it. This is kept with the session's saved files and not in
 * memory, so it outlasts the runner and the working copy. A read only appends a line, and a path's last line holds.
 */
export class SeenFiles {
  private readonly file: string;

  constructor(private readonly saved: SavedFiles) {
    this.file = join(saved.folder, DIGESTS);
  }

  get(path: string): string | undefined {
    if (!fs.existsSync(this.file)) return undefined;
    const lines = fs.readFileSync(this.file);
    const label = labelOf(path);
    const at = lines.lastIndexOf(label);
    const digest = lines.toString('latin1', at + label.length, at + label.length + DIGEST_CHARS);
    return at < 0 || digest === FORGOTTEN ? undefined : digest;
  }

  /** Without a digest, the path is forgotten. */
  set(path: string, digest = FORGOTTEN): void {
    try {
      this.append(labelOf(path) + digest);
      this.saved.onWrite(DIGESTS, 'note');
    } catch (error) {
      // Reading must go on while the disk is full. An older or a cut digest can only refuse a write.
      if (!isDiskFull(error)) throw error;
    }
  }

  private append(line: string): void {
    try {
      fs.appendFileSync(this.file, line);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
      fs.mkdirSync(join(this.saved.made(), SEEN_FOLDER), { recursive: true, mode: 0o700 });
      fs.appendFileSync(this.file, line);
    }
  }
}
