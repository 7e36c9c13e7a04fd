import { createHash, randomUUIDv7 } from 'node:crypto';
import { posix } from 'node:path';
import type { SavedFolders, TransitBlobs } from '@muster/blobs';
import {
  ATTACHMENT_LIMITS,
  type Attachment,
  attachmentFolder,
  type attachmentRoutes,
  SCALED_NAME,
  type SentAttachment,
} from '@muster/contracts';
import { atomically, type Db, type Policies, type SessionView } from '@muster/db';
import type { Call, Idempotency, WorkingCopies } from '@muster/gateway-kit';
import { bodyWithin, maskScopeOf, namedEncoding, notFound } from '@muster/gateway-kit';
import { addAttachment, attachmentsOf, deleteAttachment, withoutText } from '../queries/attachments.ts';

const NAME_BYTES = 200;

/** A name that a file system takes, with its extension. Some clients send a whole path. */
function fileNameOf(given: string): string {
  const last = given.toWellFormed().normalize().split(/[\\/]/).findLast(Boolean) ?? '';
  const name = last.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '').trim();
  if (/^\.{0,2}$/.test(name) || name === SCALED_NAME) return `file${name.replace(/\.+$/, '')}`;
  const extension = /\.\w{1,16}$/.exec(name)?.[0] ?? '';
  const stem = [...name.slice(0, name.length - extension.length)];
  while (Buffer.byteLength(stem.join('') + extension) > NAME_BYTES) stem.pop();
  return stem.join('') + extension;
}

interface NewFile {
  name: string;
  /** It must end, or throw, within `ATTACHMENT_LIMITS.bytes`. */
  body: AsyncIterable<Buffer>;
  encoding?: string | undefined;
}

interface Upload {
  blob: string;
  size: number;
  sha256: string;
}

export class AttachmentsService {
  constructor(
    private readonly db: Db,
    private readonly policies: Policies,
    private readonly idempotency: Idempotency,
    private readonly copies: WorkingCopies,
    private readonly blobs: TransitBlobs,
    private readonly saved: SavedFolders,
  ) {}

  create(call: Call<typeof attachmentRoutes.createAttachment>): Promise<Attachment> {
    const { view, user, query, request } = call;
    const body = bodyWithin(request.raw, ATTACHMENT_LIMITS.bytes);
    const encoding = namedEncoding(query, request.raw);
    return this.attach(view, user, { name: query.name, body, encoding }, (attachment, add) =>
      this.idempotency.once({ ...call, body: { name: attachment.name, sha256: attachment.sha256, encoding } }, (db) =>
        add(db).then(() => withoutText(attachment)),
      ),
    );
  }

  /** Receives and examines a file. `commit` calls `add`, in a transaction of its own if it has more to write. */
  async attach<Result>(
    view: SessionView,
    sender: { id: string },
    file: NewFile,
    commit: (attachment: SentAttachment, add: (db: Db) => Promise<void>) => Promise<Result>,
  ): Promise<Result> {
    const sessionId = view.session.id;
    const id = randomUUIDv7();
    const name = fileNameOf(file.name);
    const path = attachmentFolder(id) + name;
    const { blob, size, sha256 } = await this.receive(file.body);
    try {
      const { scaled, ...facts } = await this.copies.examine(blob, path, file.encoding);
      facts.text &&= (await this.policies.masker(maskScopeOf(view, sender))).maskFile(name, facts.text);
      const attachment: SentAttachment = { id, name, path, size, sha256, ...facts, expiresAt: null };
      // The row is seen only once its files are there, and the session cannot be deleted in between.
      return await commit(attachment, (db) =>
        atomically(db, async (tx) => {
          await addAttachment(tx, sessionId, attachment);
          if (scaled && facts.media) await this.saved.write(sessionId, facts.media.path, Buffer.from(scaled, 'base64'));
          await this.saved.adopt(sessionId, path, blob);
        }),
      );
    } finally {
      await this.blobs.remove(blob);
    }
  }

  async keep({ view, params, body }: Call<typeof attachmentRoutes.keepAttachment>): Promise<{ path: string }> {
    const [attachment] = await attachmentsOf(this.db, view.session.id, [params.attachmentId]);
    const bytes = attachment && (await this.saved.open(view.session.id, attachment.path));
    if (!attachment || !bytes) throw notFound('attachment');
    const path = body.path ?? posix.basename(attachment.path);
    await this.copies.put(view, path, bytes, { overwrite: body.overwrite }).finally(() => bytes.destroy());
    return { path };
  }

  async delete({ view, params }: Call<typeof attachmentRoutes.deleteAttachment>): Promise<undefined> {
    const key = { sessionId: view.session.id, id: params.attachmentId };
    // If its files cannot be removed, it stays in the list, where it can be deleted again.
    await atomically(this.db, async (tx) => {
      if (!(await deleteAttachment(tx, key))) throw notFound('attachment');
      await this.saved.removeFolder(key.sessionId, attachmentFolder(key.id));
    });
  }

  private async receive(body: AsyncIterable<Buffer>): Promise<Upload> {
    const hash = createHash('sha256');
    let size = 0;
    async function* measured(): AsyncIterable<Buffer> {
      for await (const chunk of body) {
        hash.update(chunk);
        size += chunk.length;
        yield chunk;
      }
    }
    const blob = await this.blobs.write(measured());
    return { blob, size, sha256: hash.digest('hex') };
  }
}
