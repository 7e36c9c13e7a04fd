import { z } from 'zod';

export const FileChange = z
  .object({
    path: z.string(),
    status: z.enum(['added', 'modified', 'deleted']),
    linesAdded: z.int().nullable(),
    linesRemoved: z.int().nullable(),
    listedOnly: z.enum(['binary', 'large']).optional().meta({ description: 'Why it has no diff and cannot be undone' }),
    shared: z.literal(true).optional().meta({ description: 'Someone else may have changed it during the turn' }),
  })
  .meta({ id: 'FileChange' });
export type FileChange = z.infer<typeof FileChange>;

export const ChangeSummary = z
  .object({
    files: z.array(FileChange).meta({ description: 'The first 200, by path' }),
    fileCount: z.int(),
    linesAdded: z.int(),
    linesRemoved: z.int(),
    incomplete: z.string().optional().meta({ description: 'Why there may be more changes than these' }),
  })
  .meta({ id: 'ChangeSummary' });
export type ChangeSummary = z.infer<typeof ChangeSummary>;

export const FileDiff = FileChange.extend({
  diff: z.string().nullable().meta({ description: 'In the unified form, as git writes it' }),
  undone: z.boolean(),
}).meta({ id: 'FileDiff' });
export type FileDiff = z.infer<typeof FileDiff>;

const Skipped = z.object({ path: z.string(), reason: z.string() });
export type Skipped = z.infer<typeof Skipped>;

export const Restored = z.object({ restored: z.array(z.string()), skipped: z.array(Skipped) }).meta({ id: 'Restored' });
export type Restored = z.infer<typeof Restored>;

export const Direction = z.enum(['undo', 'redo']);
export type Direction = z.infer<typeof Direction>;
