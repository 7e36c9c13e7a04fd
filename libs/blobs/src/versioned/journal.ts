import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { unlessMissing, writeFileWhole } from '../files.ts';

const readBootId = (): Promise<string | undefined> =>
  fs.readFile('/proc/sys/kernel/random/boot_id', 'utf8').catch(unlessMissing);

export interface Known {
  stamp: string;
  blob?: string | undefined;
}

/** A line of the journal. */
interface Step {
  writer?: string;
  /** The last generation under which this disk was known to have the latest version. */
  generation?: number;
  /** The key of the version that `files` describe. */
  head?: string | undefined;
  files?: Record<string, Known | null>;
}

/** What one disk knows of a versioned folder in the bucket. It is appended to, so a push costs only what it changed. */
export class Journal {
  writer: string = randomUUID();
  generation = -1;
  head: string | undefined;
  private boot: string | undefined;
  readonly files = new Map<string, Known>();

  private constructor(private readonly path: string) {}

  static async read(path: string): Promise<Journal> {
    const journal = new Journal(path);
    const lines = (await fs.readFile(path, 'utf8').catch(unlessMissing))?.split('\n') ?? [];
    // A crash may have cut the last line short.
    const isWhole = lines.pop() === '';
    const boot = await readBootId();
    // Nothing here is synced to disk, so after a power cut any file may be empty. The bucket's version is then the good one.
    const isOfThisBoot = lines[0]?.startsWith(`{"boot":${JSON.stringify(boot ?? null)},`);
    if (isOfThisBoot) for (const line of lines) journal.apply(JSON.parse(line));
    journal.boot = boot;
    if (!isWhole || !isOfThisBoot) await journal.rewrite({});
    return journal;
  }

  async append(step: Step): Promise<void> {
    await fs.appendFile(this.path, `${JSON.stringify(step)}\n`).catch(() => this.rewrite(step));
    this.apply(step);
  }

  /** The same, and it leaves one line. */
  async rewrite(step: Step): Promise<void> {
    this.apply(step);
    const { writer, generation, head, boot = null } = this;
    await writeFileWhole(
      this.path,
      `${JSON.stringify({ boot, writer, generation, head, files: Object.fromEntries(this.files) })}\n`,
    );
  }

  private apply({ writer = this.writer, generation = this.generation, head = this.head, files = {} }: Step): void {
    Object.assign(this, { writer, generation, head });
    for (const [path, known] of Object.entries(files))
      if (known) this.files.set(path, known);
      else this.files.delete(path);
  }
}
