import { posix } from 'node:path';
import { networkIdOf, type Page } from '@muster/contracts';
import { type Call, Handle, Site, Sockets, WorkingCopies } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { type ListeningPort, listPortsRpc, type PreviewLink, previewRoutes } from '../contract/index.ts';
import { FilePreviews } from './file-previews.ts';
import { Forwarder } from './forwarder.ts';
import { PreviewTokens } from './preview-tokens.ts';
import { serveTunnel } from './tunnel.ts';

@Controller()
export class PreviewsController {
  constructor(
    @Inject(WorkingCopies) private readonly copies: WorkingCopies,
    @Inject(Sockets) private readonly sockets: Sockets,
    @Inject(Site) private readonly site: Site,
    @Inject(PreviewTokens) private readonly tokens: PreviewTokens,
    @Inject(FilePreviews) private readonly files: FilePreviews,
    @Inject(Forwarder) private readonly forwarder: Forwarder,
  ) {}

  @Handle(previewRoutes.listPreviews)
  async list({ view }: Call<typeof previewRoutes.listPreviews>): Promise<Page<ListeningPort>> {
    const network = networkIdOf(view.session.id, view.ancestors ?? [], view.copy.id);
    const { reply } = await this.copies.poll(view, listPortsRpc, () => ({ network }));
    return { items: reply.map((port) => ({ port })), nextCursor: null };
  }

  @Handle(previewRoutes.createPreview)
  async create(call: Call<typeof previewRoutes.createPreview>): Promise<PreviewLink> {
    return this.tokens.link(call, { kind: 'port', port: call.body.port }, call.body.path);
  }

  @Handle(previewRoutes.createFilePreview)
  async createForFile(call: Call<typeof previewRoutes.createFilePreview>): Promise<PreviewLink> {
    const { path } = call.params;
    await this.files.check(call, path);
    const name = encodeURIComponent(posix.basename(path).toWellFormed());
    return this.tokens.link(call, { kind: 'file', path: posix.resolve('/', path).slice(1) }, `/${name}`);
  }

  @Handle(previewRoutes.openPreviewTunnel)
  async openTunnel(call: Call<typeof previewRoutes.openPreviewTunnel>): Promise<undefined> {
    serveTunnel(await this.sockets.accept(call), call.view, call.query.port, this.site, this.forwarder);
  }
}
