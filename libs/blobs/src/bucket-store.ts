import { Readable } from 'node:stream';
import { messageOf } from '@muster/contracts';
import { createNodeAgent, type Router } from '@muster/outbound';
import { forEachAtOnce } from './at-once.ts';
import { type BlobInfo, BlobStore, BlobStoreError, type ByteRange, type Bytes } from './blob-store.ts';
import { streamOf } from './files.ts';
import type * as Sdk from './s3.lazy.ts';
import type { BucketSettings } from './settings.ts';

const CONNECT_MS = 3000;
const SILENCE_MS = 15_000;
const SLOWEST_BYTES_PER_MS = 1000;
/** S3 takes 10,000 parts, so a blob may have 156 GiB. */
const PART_BYTES = 16 * 2 ** 20;
/** Others may use the rest of the bucket. */
const OWN_FOLDERS = ['transit', 'sessions', 'snapshots', 'bases'];

/** Blobs as the objects under one prefix of an S3 bucket. */
export class BucketStore extends BlobStore {
  readonly folder = undefined;
  readonly client: Sdk.S3;
  readonly bucket: string;
  /** Empty, or ending in a slash. */
  readonly root: string;

  constructor(
    private readonly sdk: typeof Sdk,
    readonly location: string,
    settings: BucketSettings,
    router: Router,
  ) {
    super();
    const { MUSTER_S3_ACCESS_KEY_ID: accessKeyId, MUSTER_S3_SECRET_ACCESS_KEY: secretAccessKey } = settings;
    if (!accessKeyId !== !secretAccessKey)
      throw new Error('Set both MUSTER_S3_ACCESS_KEY_ID and MUSTER_S3_SECRET_ACCESS_KEY, or neither.');
    const [bucket = '', ...folders] = location.slice('s3://'.length).split('/').filter(Boolean);
    this.bucket = bucket;
    this.root = folders.map((name) => `${name}/`).join('');
    this.client = new sdk.S3({
      region: settings.MUSTER_S3_REGION,
      endpoint: settings.MUSTER_S3_ENDPOINT,
      // Other servers seldom have a host name for each bucket, and many know none of Amazon's newer checksums.
      forcePathStyle: settings.MUSTER_S3_ENDPOINT !== undefined,
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      credentials: accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey } : undefined,
      requestHandler: {
        connectionTimeout: CONNECT_MS,
        socketTimeout: SILENCE_MS,
        httpAgent: createNodeAgent('http:', router),
        httpsAgent: createNodeAgent('https:', router),
      },
    });
  }

  /** For requests that a person waits for. What is given up on may still have its effect. */
  giveUpAfter(ms: number): void {
    this.client.middlewareStack.add(
      (next) => (request) => {
        const { Body } = request.input as { Body?: Partial<Uint8Array> };
        const late = Promise.withResolvers<never>();
        const limitMs = ms + (Body?.byteLength ?? 0) / SLOWEST_BYTES_PER_MS;
        const timer = setTimeout(() => late.reject(new Error('no answer')), limitMs);
        return Promise.race([next(request), late.promise]).finally(() => clearTimeout(timer));
      },
      { step: 'initialize' },
    );
  }

  async put(key: string, bytes: Bytes): Promise<void> {
    const Body = streamOf(bytes);
    const params = { ...this.at(key), Body };
    let ownError: Error | undefined;
    Body.once('error', (error) => {
      ownError = error;
    });
    try {
      await new this.sdk.Upload({ client: this.client, params, partSize: PART_BYTES, queueSize: 2 }).done();
    } catch (error) {
      // The source's own error, such as an upload that is too large, is not the bucket's.
      throw ownError && ownError.name !== 'AbortError' ? ownError : this.failure(error);
    } finally {
      Body.destroy();
    }
  }

  async open(key: string, range?: ByteRange): Promise<Readable | undefined> {
    const Range = range && `bytes=${range.start}-${range.end ?? ''}`;
    const found = await this.client.getObject({ ...this.at(key), Range }).catch((error) => this.unlessAbsent(error));
    if (!found) return undefined;
    const body = found.Body as Readable;
    // SeaweedFS gives the name of a folder an empty body, and only a HEAD tells that from an empty blob.
    if (found.ContentLength === 0) return body.resume() && (await this.stat(key)) && streamOf('');
    return Readable.from(this.explained(body), { objectMode: false }).once('close', () => body.destroy());
  }

  async stat(key: string): Promise<BlobInfo | undefined> {
    const found = await this.client.headObject(this.at(key)).catch((error) => this.unlessAbsent(error));
    return found && { key, size: found.ContentLength ?? 0, modifiedAt: Number(found.LastModified) };
  }

  async *list(prefix: string, after?: string): AsyncGenerator<BlobInfo> {
    for await (const { Contents = [] } of this.pages(prefix, { StartAfter: after && this.root + after }))
      for (const { Key = '', Size = 0, LastModified } of Contents)
        if (!Key.endsWith('/'))
          yield { key: Key.slice(this.root.length), size: Size, modifiedAt: Number(LastModified) };
  }

  async *folders(prefix: string): AsyncGenerator<string> {
    for await (const { CommonPrefixes = [] } of this.pages(prefix, { Delimiter: '/' }))
      for (const { Prefix = '' } of CommonPrefixes) yield Prefix.split('/').at(-2) ?? '';
  }

  async copy(from: string, to: string): Promise<void> {
    const CopySource = `${this.bucket}/${this.root}${from}`.split('/').map(encodeURIComponent).join('/');
    await this.ask(this.client.copyObject({ ...this.at(to), CopySource }));
  }

  async remove(key: string): Promise<void> {
    await this.client.deleteObject(this.at(key)).catch((error) => this.unlessAbsent(error));
  }

  /** One by one, since servers differ in the checksum that they want for a batch. */
  async removeUnder(prefix: string): Promise<void> {
    await forEachAtOnce(this.list(prefix), ({ key }) => this.remove(key));
  }

  /** A large write that was cut short keeps its parts, which no listing shows. Returns how many there were. */
  async abortUploadsBefore(time: number): Promise<number> {
    // One page is enough for a job that is repeated.
    const { Uploads = [] } = await this.ask(
      this.client.listMultipartUploads({ Bucket: this.bucket, Prefix: this.root }),
    );
    let aborted = 0;
    for (const { Key = '', UploadId, Initiated } of Uploads) {
      if (!OWN_FOLDERS.some((name) => Key.startsWith(`${this.root}${name}/`))) continue;
      const upload = { Bucket: this.bucket, Key, UploadId };
      // SeaweedFS tells only when each part came.
      const began = Initiated ?? (await this.ask(this.client.listParts(upload))).Parts?.at(-1)?.LastModified;
      if (!(Number(began) < time)) continue;
      await this.ask(this.client.abortMultipartUpload(upload));
      aborted++;
    }
    return aborted;
  }

  async ask<Reply>(request: Promise<Reply>): Promise<Reply> {
    return request.catch((error) => Promise.reject(this.failure(error)));
  }

  private async *pages(prefix: string, options: { StartAfter?: string | undefined; Delimiter?: string }) {
    const scope = { Bucket: this.bucket, Prefix: prefix ? `${this.root}${prefix}/` : this.root, ...options };
    let ContinuationToken: string | undefined;
    do {
      const page = await this.ask(this.client.listObjectsV2({ ...scope, ContinuationToken }));
      yield page;
      ContinuationToken = page.IsTruncated ? page.NextContinuationToken : undefined;
    } while (ContinuationToken);
  }

  private async *explained(body: Readable): AsyncGenerator<Uint8Array> {
    try {
      yield* body;
    } catch (error) {
      throw this.failure(error);
    }
  }

  private at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.bucket, Key: this.root + key };
  }

  private unlessAbsent(error: unknown): undefined {
    if (error instanceof this.sdk.NoSuchKey || error instanceof this.sdk.NotFound) return undefined;
    throw this.failure(error);
  }

  private failure(cause: unknown): BlobStoreError {
    this.failures++;
    const why =
      cause instanceof this.sdk.S3ServiceException
        ? `answered ${cause.name} (HTTP ${cause.$metadata.httpStatusCode})`
        : `cannot be reached (${(cause as NodeJS.ErrnoException).code ?? messageOf(cause)})`;
    return new BlobStoreError(`The blob store ${why}. Try again shortly.`, { cause });
  }
}
