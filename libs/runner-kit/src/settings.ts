import { count, SETTINGS, Settings, token } from '@muster/service-kit';
import type { SnapshotLimits } from '@muster/workspace';
import { z } from 'zod';
import { defaultMemoryMib } from './limits/limited.ts';

const Folder = z.string().startsWith('/', 'must be an absolute path');

export class RunnerSettings extends Settings({
  ...SETTINGS.dataDir,
  ...SETTINGS.drain,
  MUSTER_SANDBOX: z.enum(['bubblewrap', 'none']).default('bubblewrap'),
  MUSTER_BWRAP: z.string().default('/usr/bin/bwrap'),
  MUSTER_TESSERACT_DIR: Folder.optional(),
  MUSTER_MCP_DIR: Folder.optional(),
  MUSTER_COPY_MIB: count(10_240, 100_000_000),
  MUSTER_SNAPSHOT_FILE_MIB: count(1024, 100_000_000),
  MUSTER_SESSION_MEMORY_MIB: z.coerce
    .number()
    .int()
    .min(64)
    .max(100_000_000)
    .default(() => defaultMemoryMib()),
  MUSTER_COMMAND_NICE: z.coerce.number().int().min(0).max(19).default(10),
  MUSTER_RUNNER_SAVED_MIB: count(2048, 100_000_000),
  MUSTER_RUNNER_COMMANDS: count(200, 10_000),
  MUSTER_RUNNER_PROCESSES: count(100, 10_000),
  MUSTER_LANGUAGE_IDLE_SECONDS: count(300, 86_400),
  MUSTER_EDIT_CHECK_SECONDS: count(4, 60),
}) {}

/** The runner holds the paths that are new to a snapshot in memory. */
const SNAPSHOT_PATHS = 500_000;
const MIB = 2 ** 20;

export const sandboxLimitsOf = (settings: RunnerSettings): { memoryBytes: number; nice: number } => ({
  memoryBytes: settings.MUSTER_SESSION_MEMORY_MIB * MIB,
  nice: settings.MUSTER_COMMAND_NICE,
});

export const snapshotLimitsOf = (settings: RunnerSettings): SnapshotLimits => ({
  maxFileBytes: settings.MUSTER_SNAPSHOT_FILE_MIB * MIB,
  maxBytes: settings.MUSTER_COPY_MIB * MIB,
  maxPaths: SNAPSHOT_PATHS,
});

/** The data folder with its links resolved, since the runner compares real paths. */
export const DATA_DIR = token<string>('DataDir');
