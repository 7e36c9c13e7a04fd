import fs from 'node:fs';
import { join } from 'node:path';
import { isDraft, isMissing } from '../files.ts';

const SMALL_BYTES = 128 * 1024;
/** A folder's time moves in ticks, so a change within the same tick would not show. */
const TICK_MS = 50;

export interface Found {
  path: string;
  /** It differs after each replacement of the file. */
  stamp: string;
  modifiedAt: number;
  isLarge: boolean;
}

export type Captured = Found & ({ bytes: Buffer } | { fd: number });

/** Git's files under way, and the file secrets, which other services read under a key of their own. */
export const isLeftOut = (name: string): boolean =>
  isDraft(name) || /^(\.?tmp[_-]|fast_import_crash_|secrets\.json$)|\.keep$/.test(name);

export const stampOf = ({ ino, size, mtimeMs }: fs.Stats): string => `${ino} ${size} ${mtimeMs}`;

/**
 * Reads a folder whose files are replaced and never changed in place. It is synchronous, so it sees what a crash at
 * that moment would leave.
 */
export class FolderReader {
  /** Only a folder whose time has changed is read again. */
  private readonly listings = new Map<string, { stamp: string; files: Found[]; folders: string[] }>();

  constructor(private readonly root: string) {}

  /** All the files, and the content of those that `wants` picks. The caller closes the descriptors. */
  capture(wants: (all: readonly Found[]) => Found[]): { all: Found[]; captured: Captured[] } {
    for (let tries = 1; ; tries++) {
      const captured: Captured[] = [];
      try {
        const all = fs.existsSync(this.root) ? this.list('') : [];
        for (const found of wants(all)) {
          const path = join(this.root, found.path);
          captured.push(
            found.isLarge ? { ...found, fd: fs.openSync(path, 'r') } : { ...found, bytes: fs.readFileSync(path) },
          );
        }
        return { all, captured };
      } catch (error) {
        closeAll(captured);
        // Git may have merged packs meanwhile.
        if (!isMissing(error) || tries === 5) throw error;
        this.listings.clear();
      }
    }
  }

  private list(folder: string): Found[] {
    const stats = fs.statSync(join(this.root, folder));
    let listing = this.listings.get(folder);
    if (listing?.stamp !== stampOf(stats)) {
      const isSettled = stats.mtimeMs < Date.now() - TICK_MS;
      listing = { stamp: isSettled ? stampOf(stats) : '', files: [], folders: [] };
      for (const name of fs.readdirSync(join(this.root, folder)).filter((one) => !isLeftOut(one))) {
        const path = join(folder, name);
        const own = fs.lstatSync(join(this.root, path));
        if (own.isDirectory()) listing.folders.push(path);
        else
          listing.files.push({ path, stamp: stampOf(own), modifiedAt: own.mtimeMs, isLarge: own.size > SMALL_BYTES });
      }
      this.listings.set(folder, listing);
    }
    return [...listing.files, ...listing.folders.flatMap((path) => this.list(path))];
  }
}

export function closeAll(captured: readonly Captured[]): void {
  for (const file of captured) if ('fd' in file) fs.closeSync(file.fd);
}
