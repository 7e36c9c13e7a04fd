import type { BlobStore } from '@muster/blobs';
import { Toolchain } from '@muster/contracts';
import { z } from 'zod';

/** Beside what workspaces begin from, so that a backup or a move takes it along. */
const PREFIX = 'bases/toolchains';

/** `stamp` is new each time that an admin adds it. */
export const TeamToolchain = z.object({
  ...Toolchain.pick({ name: true, path: true, origin: true }).shape,
  stamp: z.string(),
});
export type TeamToolchain = z.infer<typeof TeamToolchain>;

/** The toolchains that every runner is to have. They are in the blob store, since runners need not share a disk. */
export class TeamToolchains {
  constructor(private readonly blobs: BlobStore) {}

  async list(): Promise<TeamToolchain[]> {
    const keys = await Array.fromAsync(this.blobs.list(PREFIX), ({ key }) => key);
    const texts = await Promise.all(keys.filter((key) => key.endsWith('.json')).map((key) => this.blobs.readText(key)));
    return texts.flatMap((text) => (text ? TeamToolchain.parse(JSON.parse(text)) : []));
  }

  put(toolchain: TeamToolchain): Promise<void> {
    return this.blobs.put(`${PREFIX}/${toolchain.name}.json`, JSON.stringify(TeamToolchain.parse(toolchain)));
  }

  remove(name: string): Promise<void> {
    return this.blobs.remove(`${PREFIX}/${name}.json`);
  }
}
