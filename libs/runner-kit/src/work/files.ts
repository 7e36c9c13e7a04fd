import { randomUUIDv7 } from 'node:crypto';
import type { TransitBlobs } from '@muster/blobs';
import {
  type Content,
  checkPreconditions,
  isConditional,
  LIMITS,
  Refusal,
  type RequestOf,
  type runnerRpc,
} from '@muster/contracts';
import { requireInside, versionOfFile } from '@muster/workspace';
import type { Copies } from '../copies/copies.ts';

export async function getFile(
  copies: Copies,
  blobs: TransitBlobs,
  { copy, target }: RequestOf<typeof runnerRpc.getFile>,
): Promise<Content> {
  const file = await (await copies.open(copy)).files.open(target);
  await using handle = file.handle;
  if (file.size > LIMITS.fileBytes)
    throw new Refusal('too_large', `${target.path} has more than ${LIMITS.fileBytes} bytes.`);
  // A command may still be adding to it.
  return await blobs.toContent(handle.createReadStream({ end: Math.max(file.size - 1, 0) }));
}

export async function putFile(
  copies: Copies,
  blobs: TransitBlobs,
  { copy, sessionId, target, content, preconditions = {} }: RequestOf<typeof runnerRpc.putFile>,
): Promise<void> {
  const opened = await copies.open(copy);
  await copies.checkBeforeChange(copy, opened, [target]);
  // It is recorded so that a fork can go back past it.
  const upload = { sessionId, turnId: randomUUIDv7(), isUpload: true } as const;
  await opened.tracker.trackWrite(upload, [requireInside(target)], async () => {
    if (isConditional(preconditions)) checkPreconditions(preconditions, await versionOfFile(opened.files, target));
    await opened.files.write(target, blobs.stream(content));
  });
  await copies.save(copy.id);
}
