import { z } from 'zod';
import { FileDiff, Restored } from '../changes.ts';
import { CallId, FilePath, Time } from '../values.ts';
import { pageOf, pageQuery, route } from './route.ts';

export const CountedPageQuery = pageQuery(
  z.coerce.number("must be an earlier page's nextCursor").int().min(0).max(1e9),
);

export const UndoBody = z.strictObject({
  paths: z.array(FilePath).min(1).max(1000).optional().meta({ description: "All of the turn's files by default" }),
  confirm: z.boolean().default(false).meta({ description: 'Go ahead where someone else has changed a file' }),
});

export const RunningCommand = z
  .object({
    callId: CallId,
    command: z.string(),
    processId: z.int().nullable().meta({ description: 'Set in the background' }),
    startedAt: Time,
  })
  .meta({ id: 'RunningCommand' });
export type RunningCommand = z.infer<typeof RunningCommand>;

export const FolderEntry = z
  .object({ name: z.string(), kind: z.enum(['file', 'folder', 'link']), bytes: z.int().nullable() })
  .meta({ id: 'FolderEntry' });
export type FolderEntry = z.infer<typeof FolderEntry>;

const restoring = {
  method: 'POST',
  access: { kind: 'turn', right: 'write' },
  status: 200,
  body: UndoBody,
  response: Restored,
} as const;
const download = { method: 'GET', access: { kind: 'session', right: 'read' }, status: 200, raw: 'download' } as const;

/** What a session has done to its working copy, and is doing in it. */
export const workRoutes = {
  listChanges: route({
    method: 'GET',
    path: '/v1/turns/{id}/changes',
    summary: 'List the files that an ended turn changed, with their diffs',
    access: { kind: 'turn', right: 'read' },
    status: 200,
    query: CountedPageQuery,
    response: pageOf(FileDiff),
  }),
  undoTurn: route({ ...restoring, path: '/v1/turns/{id}/undo', summary: 'Put files back as they were before a turn' }),
  redoTurn: route({ ...restoring, path: '/v1/turns/{id}/redo', summary: 'Put files back as they were before an undo' }),
  getPatch: route({
    ...download,
    path: '/v1/sessions/{id}/patch',
    summary: "Download a session's changes, for `git apply`",
  }),
  listFolder: route({
    method: 'GET',
    path: '/v1/sessions/{id}/folder',
    summary: 'List a folder of the working copy: its folders first, then by name',
    access: { kind: 'session', right: 'read' },
    status: 200,
    query: CountedPageQuery.extend({ path: FilePath.default('.') }),
    response: pageOf(FolderEntry),
  }),
  getSavedFile: route({
    ...download,
    path: '/v1/sessions/{id}/saved/{path}',
    summary: 'Download an artifact, an image or saved output: what a result names as /session/{path}',
  }),
  listCommands: route({
    method: 'GET',
    path: '/v1/sessions/{id}/commands',
    summary: 'List the commands that a session is running, in the background too',
    access: { kind: 'session', right: 'read' },
    status: 200,
    response: pageOf(RunningCommand),
  }),
  stopCommand: route({
    method: 'POST',
    path: '/v1/sessions/{id}/commands/{callId}/stop',
    summary: 'Stop one command, and let the turn go on',
    access: { kind: 'session', right: 'write' },
    status: 204,
  }),
};
