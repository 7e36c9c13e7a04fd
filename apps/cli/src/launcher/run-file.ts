import fs from 'node:fs';
import { BucketSettings } from '@muster/blobs';
import { z } from 'zod';
import type { DataDir } from '../data-dir.ts';

const RunFile = z.object({
  url: z.string(),
  localUrl: z.string(),
  pid: z.int(),
  /** Empty until the servers have started. */
  databaseUrl: z.string(),
  redisUrl: z.string().optional(),
  natsUrl: z.string().optional(),
  bucket: BucketSettings.optional(),
  /** The servers that the launcher runs itself. */
  ownServers: z.array(z.string()).optional(),
  /** Null under MUSTER_SANDBOX=none. */
  bubblewrap: z.string().nullish(),
  /** The network's proxies, without their users and passwords. */
  proxies: z.array(z.string()).optional(),
  processes: z.array(
    z.object({
      name: z.string(),
      pid: z.int().positive().optional(),
      identity: z.string().optional(),
      metricsPort: z.int().optional(),
    }),
  ),
});
export type RunFile = z.infer<typeof RunFile>;

/** It outlives a launcher that is killed, so it does not show that Muster runs. */
export function readRunFile(data: DataDir): RunFile | undefined {
  try {
    return RunFile.parse(JSON.parse(fs.readFileSync(data.runFile, 'utf8')));
  } catch {
    return undefined;
  }
}
