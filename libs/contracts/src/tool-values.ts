import { z } from 'zod';
import { FilePath } from './values.ts';

export const ToolStatus = z.enum(['ok', 'error', 'denied', 'cancelled', 'unknown']);
export type ToolStatus = z.infer<typeof ToolStatus>;

export const Finding = z
  .enum(['happened', 'partly', 'not_happened'])
  .meta({ description: 'What a person found, of a call whose outcome is unknown' });
export type Finding = z.infer<typeof Finding>;

/** Where commands and tools see a session's saved files. */
export const SESSION_FOLDER = '/session';

export const SeenFile = z
  .object({
    path: z.string(),
    digest: z.string().nullable().meta({ description: 'Null if what the model saw there no longer counts' }),
  })
  .meta({ id: 'SeenFile', description: 'What a file held when the model read or wrote it' });
export type SeenFile = z.infer<typeof SeenFile>;

export const Image = z
  .object({
    ref: z.string().regex(/^\/session\/images\/[0-9a-f]+\.[a-z]+$/),
    mediaType: z.enum(['image/png', 'image/jpeg']),
    width: z.int(),
    height: z.int(),
  })
  .meta({ id: 'Image', description: "An image among the session's saved files" });
export type Image = z.infer<typeof Image>;

export const ToolResult = z.object({
  status: ToolStatus,
  text: z.string().meta({ description: 'What the model sees' }),
  structuredContent: z.record(z.string(), z.unknown()).optional().meta({
    description:
      "The tool's structured_content, less the long fields that `text` shows. A program's calls have it whole.",
  }),
  wholeText: z
    .string()
    .optional()
    .meta({ description: "For a program's call: the text of its content, where `text` is cut" }),
  images: z.array(Image).optional(),
});
export type ToolResult = z.infer<typeof ToolResult>;

/** The result of a call that never reached its MCP server. It is marked, since it blocks a schedule's run. */
export const serverUnusable = (text: string): ToolResult => ({
  status: 'error',
  text,
  structuredContent: { server_unusable: true },
});

export const Question = z.object({ text: z.string(), choices: z.array(z.string()) }).meta({ id: 'Question' });
export type Question = z.infer<typeof Question>;

const Line = z.int().min(1).max(1e9);

export const EditorContext = z
  .strictObject({
    activeFile: FilePath,
    selection: z.strictObject({ startLine: Line, endLine: Line, text: z.string().max(20_000).optional() }),
    openFiles: z.array(FilePath.max(500)).max(50),
  })
  .partial()
  .meta({ id: 'EditorContext', description: 'What the person has in front of them, for the tool editor_context' });
export type EditorContext = z.infer<typeof EditorContext>;
