import { createHmac } from 'node:crypto';
import type { SeenFile } from '@muster/contracts';

const DIGEST_CHARS = 16;

/**
 * What the model has seen of files, for the length of one call. The runner keeps nothing of it: `logged` comes with the
 * request and `changes` go back with the result, so a result that never reaches the log has shown the model nothing.
 */
export class SeenFiles {
  private readonly digests: Map<string, string | null>;
  private readonly changed = new Set<string>();

  /** Without a `key`, whoever reads the log could try guesses at a file's masked secrets against its digest. */
  constructor(
    private readonly key: string,
    logged: readonly SeenFile[] = [],
  ) {
    this.digests = new Map(logged.map(({ path, digest }) => [path, digest]));
  }

  get changes(): SeenFile[] {
    return Array.from(this.changed, (path) => ({ path, digest: this.digests.get(path) ?? null }));
  }

  has(path: string): boolean {
    return Boolean(this.digests.get(path));
  }

  matches(path: string, digest: string): boolean {
    return this.digests.get(path) === this.keyed(digest);
  }

  set(path: string, digest: string): void {
    this.put(path, this.keyed(digest));
  }

  move(from: string, to: string): void {
    if (this.has(from) || this.has(to)) this.put(to, this.digests.get(from) ?? null);
  }

  private put(path: string, digest: string | null): void {
    this.digests.set(path, digest);
    this.changed.add(path);
  }

  private keyed(digest: string): string {
    return createHmac('sha256', this.key).update(`seen ${digest}`).digest('hex').slice(0, DIGEST_CHARS);
  }
}
