import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { type BlobInfo, type SavedFolders, whenRead } from '@muster/blobs';
import {
  type attachmentRoutes,
  isScaledCopy,
  type Page,
  SavedFile,
  SESSION_FOLDER,
  type User,
} from '@muster/contracts';
import type { Db, Policies, SessionView } from '@muster/db';
import type { Call, Download } from '@muster/gateway-kit';
import { asDownload, maskScopeOf, notFound, ReaderFilter } from '@muster/gateway-kit';
import { maskedPieces } from '@muster/secrets';
import { type IndexedFile, indexedFiles, indexFiles } from '../queries/saved-files.ts';

/** Each kind has a folder whose name begins with it. */
const kindOf = (path: string): SavedFile['kind'] =>
  SavedFile.shape.kind.options.find((kind) => path.split('/')[2]?.startsWith(kind)) ?? 'output';

const isSavedOutput = (path: string): boolean =>
  /^\/(output|processes)\/.*\.(txt|log|md)$/s.test(posix.resolve('/', path));

export class SavedFilesService {
  constructor(
    private readonly db: Db,
    private readonly policies: Policies,
    private readonly saved: SavedFolders,
  ) {}

  async get({
    user,
    view,
    params,
  }: {
    user: Pick<User, 'role'>;
    view: SessionView;
    params: { path: string };
  }): Promise<Download> {
    const filter = new ReaderFilter(this.policies, { user, view });
    filter.checkPath({ path: params.path, resolved: posix.resolve('/', params.path) });
    const open = async (): Promise<Readable> => {
      const bytes = await this.saved.open(view.session.id, `${SESSION_FOLDER}/${params.path}`);
      if (!bytes) throw notFound('saved file');
      return bytes;
    };
    const name = posix.basename(params.path);
    if (!isSavedOutput(params.path)) {
      await filter.checkBytes(name, () => whenRead(open));
      return asDownload(await open(), name);
    }
    // The runner that saved it knew no stored credential, nor a secret that came later.
    const masker = await this.policies.masker(maskScopeOf(view));
    return asDownload(
      Readable.from(maskedPieces((await open()).setEncoding('utf8'), masker), { objectMode: false }),
      name,
    );
  }

  /** The blob store is the truth. The index is brought up to date as it is read, so that no tool call pays for it. */
  async list({
    view,
    query: { limit, cursor = '' },
  }: Call<typeof attachmentRoutes.listSavedFiles>): Promise<Page<SavedFile>> {
    const sessionId = view.session.id;
    const later = (await this.saved.list(sessionId)).filter(({ ref }) => ref > cursor && !isScaledCopy(ref));
    const page = later.slice(0, limit);
    const paths = page.map(({ ref }) => ref);
    const known = new Map((await indexedFiles(this.db, sessionId, paths)).map((file) => [file.path, file]));
    const files: IndexedFile[] = [];
    for (const blob of page) {
      const file = await this.describe(sessionId, blob, known.get(blob.ref));
      if (file) files.push(file);
    }
    await indexFiles(
      this.db,
      files.filter((file) => file !== known.get(file.path)),
    );
    return {
      items: files.map(({ stamp: _, ...file }) => file),
      nextCursor: later.length > limit ? (paths.at(-1) ?? null) : null,
    };
  }

  private async describe(
    sessionId: string,
    blob: BlobInfo & { ref: string },
    known?: IndexedFile,
  ): Promise<IndexedFile | undefined> {
    const { ref: path } = blob;
    const stamp = `${blob.size} ${blob.modifiedAt}`;
    if (known?.stamp === stamp) return known;
    const bytes = await this.saved.open(sessionId, path);
    if (!bytes) return undefined;
    const hash = createHash('sha256');
    let size = 0;
    for await (const chunk of bytes) {
      hash.update(chunk);
      size += chunk.length;
    }
    return { sessionId, path, kind: kindOf(path), size, sha256: hash.digest('hex'), stamp };
  }
}
