import { CallInCopy, DocumentText, Id, rpc, Target } from '@muster/contracts';
import { z } from 'zod';
import { CodeFile, LikelyCode } from '../contract/values.ts';

/** Answered by the one runner that is named. A null means "not yet": ask again. */
export const knowledgeRpc = {
  readDocument: rpc(
    'read-document',
    CallInCopy.extend({ path: z.string(), encoding: z.string().optional(), targets: z.array(Target) }),
    DocumentText.nullable(),
  ),
  /** The files under `path` that match the patterns best, by ripgrep. `folder` is where that path leads. */
  likelyCode: rpc(
    'likely-code',
    CallInCopy.extend({ path: z.string(), patterns: z.array(z.string()) }),
    z.object({ folder: z.string(), files: z.array(LikelyCode) }).nullable(),
  ),
  /** A page of the files that the call may search. `next` is the `after` of the next page. */
  listCode: rpc(
    'list-code',
    CallInCopy.extend({ path: z.string(), after: z.string().optional() }),
    z.object({ files: z.array(CodeFile), next: z.string().optional() }).nullable(),
  ),
  /** Those of the files that the call may search, as they are now. */
  checkCode: rpc('check-code', CallInCopy.extend({ names: z.array(z.string()) }), z.array(CodeFile).nullable()),
  /** It stops after 64 KiB. The text of a file that holds none is empty. */
  readCode: rpc(
    'read-code',
    CallInCopy.extend({ names: z.array(z.string()) }),
    z.array(CodeFile.extend({ text: z.string() })).nullable(),
  ),
};

/** Answered by any runner. */
export const anyRunnerKnowledgeRpc = {
  readUpload: rpc(
    'read-upload',
    z.object({ blob: Id, name: z.string(), encoding: z.string().optional() }),
    DocumentText,
  ),
};
