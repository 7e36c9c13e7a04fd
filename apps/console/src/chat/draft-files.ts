import { ATTACHMENT_LIMITS, type Attachment, routes } from '@muster/api';
import { z } from 'zod';
import { client, hasCode } from '../api/cache.ts';
import { newKey } from '../api/create-once.ts';
import { persistedStore } from '../persisted.ts';
import { Store } from '../store.ts';
import { explain } from '../words/explain.ts';
import { t } from '../words/t.ts';
import { bytesOf, dropBytes, keepBytes } from './draft-bytes.ts';

const DraftFile = z.object({
  key: z.string(),
  /** Its upload's idempotency key. Undefined if it came back from the queue, and only the server has its content. */
  uploadKey: z.string().optional(),
  name: z.string(),
  type: z.string(),
  size: z.number(),
  /** As the person named it. */
  encoding: z.string().optional(),
  problem: z.string().optional(),
  uploaded: z.object({ id: z.string(), attachmentId: z.string() }).optional(),
});
export type DraftFile = z.infer<typeof DraftFile>;
const StoredFiles = z.array(DraftFile).catch([]);

/** Returns the attachments' ids. */
export type Upload = (sessionId: string) => Promise<string[]>;

/** The keys of the files that are on their way. */
export const uploading = new Store<readonly string[]>([]);

/** The files of a message that has not been sent. */
export class DraftFiles {
  readonly list: Store<DraftFile[]>;

  constructor(
    private readonly userId: string,
    draftName: string,
    private readonly mayHaveBeenSent: () => boolean,
  ) {
    this.list = persistedStore(`${userId} draft files ${draftName}`, StoredFiles);
  }

  get hasRoom(): boolean {
    return this.list.get().length < ATTACHMENT_LIMITS.perTurn;
  }

  /** Takes those that fit, and says why it left out the others. */
  add(files: readonly File[]): string | undefined {
    const { bytes, perTurn } = ATTACHMENT_LIMITS;
    const problems = new Set<string>();
    for (const file of files) {
      const { name, type, size } = file;
      if (size > bytes) problems.add(t('{name} is larger than {n} MiB.', { name, n: bytes / 2 ** 20 }));
      else if (!this.hasRoom) problems.add(t('A message can have {n} files.', { n: perTurn }));
      else {
        const key = `${this.userId} ${newKey()}`;
        keepBytes(key, file);
        this.list.set([...this.list.get(), { key, uploadKey: newKey(), name, type, size }]);
      }
    }
    return [...problems].join(' ') || undefined;
  }

  addUploaded(sessionId: string, attachments: readonly Attachment[]): void {
    const files = attachments.map(({ id: attachmentId, name, mediaType: type, size }) => ({
      key: attachmentId,
      name,
      type,
      size,
      uploaded: { id: sessionId, attachmentId },
    }));
    this.list.set([...this.list.get().filter(({ key }) => !files.some((one) => one.key === key)), ...files]);
  }

  remove(removed: DraftFile): void {
    this.drop([removed]);
    this.deleteUpload(removed);
  }

  /** It is uploaded anew. */
  setEncoding(file: DraftFile, encoding: string): void {
    this.change(file, {
      uploadKey: newKey(),
      encoding: encoding || undefined,
      uploaded: undefined,
      problem: undefined,
    });
    this.deleteUpload(file);
  }

  /** `send` is given the way to upload them. They stay unless it succeeds, and what has arrived is not uploaded again. */
  async sendWith(send: (upload: Upload) => Promise<void>): Promise<void> {
    const sent = this.list.get();
    try {
      await send((sessionId) => this.upload(sessionId, sent));
    } catch (error) {
      if (hasCode(error, 'attachment_expired'))
        for (const file of sent) if (file.uploadKey) this.change(file, { uploadKey: newKey(), uploaded: undefined });
      throw error;
    }
    this.drop(sent);
  }

  private change({ key }: DraftFile, changes: Partial<DraftFile>): void {
    this.list.set(this.list.get().map((one) => (one.key === key ? { ...one, ...changes } : one)));
  }

  private drop(files: readonly DraftFile[]): void {
    this.list.set(this.list.get().filter(({ key }) => !files.some((one) => one.key === key)));
    for (const { key } of files) dropBytes(key);
  }

  private deleteUpload({ uploaded }: DraftFile): void {
    if (uploaded && !this.mayHaveBeenSent())
      client.call(routes.deleteAttachment, { params: uploaded }).catch(() => {
        // No message refers to the file, and it is deleted with its session.
      });
  }

  private async upload(id: string, files: readonly DraftFile[]): Promise<string[]> {
    const ids = await Promise.all(
      files.map((one) => (one.uploaded?.id === id ? one.uploaded.attachmentId : this.put(id, one))),
    );
    const failed = files.filter((_, at) => !ids[at]).map(({ name }) => name);
    if (failed.length)
      throw new Error(t('Nothing was sent, because {names} could not be attached.', { names: failed.join(', ') }));
    return ids.filter((one) => one !== undefined);
  }

  private async put(id: string, file: DraftFile): Promise<string | undefined> {
    const { key, uploadKey, name, encoding } = file;
    this.change(file, { problem: undefined });
    uploading.set([...uploading.get(), key]);
    try {
      const blob = await bytesOf(key);
      if (!blob) throw new Error(t('The browser has not kept it. Attach it again.'));
      const bytes = await blob
        .arrayBuffer()
        .catch(() => Promise.reject(new Error(t('It cannot be read. It may be a folder, or have changed since.'))));
      const input = { params: { id }, query: { name: name || 'file', encoding }, body: new Uint8Array(bytes) };
      const { id: attachmentId } = await client.call(routes.createAttachment, { ...input, idempotencyKey: uploadKey });
      this.change(file, { uploaded: { id, attachmentId } });
      return attachmentId;
    } catch (error) {
      return void this.change(file, { problem: explain(error) });
    } finally {
      uploading.set(uploading.get().filter((one) => one !== key));
    }
  }
}
