import { posix } from 'node:path';
import { type Answered, SavedFolders, TransitBlobs } from '@muster/bus';
import {
  type FolderEntry,
  LIMITS,
  type Page,
  Refusal,
  type Routes,
  routes,
  runnerRpc,
  type Target,
} from '@muster/contracts';
import { isInsideGit } from '@muster/policy';
import type { StoredCopy } from '@muster/store';
import { Controller, Inject, type StreamableFile } from '@nestjs/common';
import { notFound } from '../http/access.ts';
import type { Call } from '../http/call.ts';
import { asDownload } from '../http/download.ts';
import { Handle } from '../http/handle.ts';
import { bodyWithin } from '../http/input.ts';
import { WorkingCopies } from './working-copies.ts';

@Controller()
export class FilesController {
  constructor(
    @Inject(WorkingCopies) private readonly copies: WorkingCopies,
    @Inject(TransitBlobs) private readonly blobs: TransitBlobs,
    @Inject(SavedFolders) private readonly saved: SavedFolders,
  ) {}

  @Handle(routes.getFile)
  async get({ view, params }: Call<Routes['getFile']>): Promise<StreamableFile> {
    const { target, ...place } = await this.locate(view, params.path);
    return this.copies.download(await this.copies.ask(place, runnerRpc.getFile, (copy) => ({ copy, target })));
  }

  @Handle(routes.putFile)
  async put({ view, params, request }: Call<Routes['putFile']>): Promise<undefined> {
    const content = await this.blobs.toContent(bodyWithin(request.raw, LIMITS.fileBytes));
    try {
      const { target, ...place } = await this.locate(view, params.path);
      // The gate binds a session's model, and not its people. But the host's git would obey what is written there.
      if (isInsideGit(target.resolved ?? ''))
        throw new Refusal('forbidden', `${params.path} is inside .git, which only git may change.`);
      await this.copies.ask(place, runnerRpc.putFile, (copy) => ({ copy, target, content }));
    } finally {
      await this.blobs.discard(content);
    }
  }

  @Handle(routes.listFolder)
  async list({ view, query: { path, ...page } }: Call<Routes['listFolder']>): Promise<Page<FolderEntry>> {
    const { target, ...place } = await this.locate(view, path);
    return this.copies.ask(place, runnerRpc.listFolder, (copy) => ({ copy, target, ...page }));
  }

  @Handle(routes.getSavedFile)
  async getSaved({ view, params }: Call<Routes['getSavedFile']>): Promise<StreamableFile> {
    const handle = await this.saved.open(view.session.id, params.path);
    if (!handle) throw notFound('saved file');
    return asDownload(handle.createReadStream(), posix.basename(params.path));
  }

  private async locate(stored: StoredCopy, path: string): Promise<Answered<unknown> & { target: Target }> {
    const place = await this.copies.locate(stored, [{ path, use: 'read' }], true);
    const [target] = place.reply;
    if (!target || target.resolved === null)
      throw new Refusal('invalid_request', `path: ${path} is outside the workspace.`);
    return { ...place, target };
  }
}
