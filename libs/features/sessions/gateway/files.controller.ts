import { type FileText, type FolderEntry, LIMITS, type Page, sessionRoutes, workRoutes } from '@muster/contracts';
import type { Call, Download } from '@muster/gateway-kit';
import { bodyWithin, Handle, preconditionsOf, WorkingCopies } from '@muster/gateway-kit';
import { Controller, Inject } from '@nestjs/common';
import { FilesService } from './files.service.ts';

@Controller()
export class FilesController {
  constructor(
    @Inject(WorkingCopies) private readonly copies: WorkingCopies,
    @Inject(FilesService) private readonly files: FilesService,
  ) {}

  @Handle(sessionRoutes.getFile)
  get(call: Call<typeof sessionRoutes.getFile>): Promise<Download> {
    return this.files.get(call);
  }

  @Handle(sessionRoutes.getFileText)
  text(call: Call<typeof sessionRoutes.getFileText>): Promise<FileText> {
    return this.files.text(call);
  }

  @Handle(sessionRoutes.putFile)
  async put({ view, params, request }: Call<typeof sessionRoutes.putFile>): Promise<undefined> {
    const preconditions = preconditionsOf(request);
    await this.copies.put(view, params.path, bodyWithin(request.raw, LIMITS.fileBytes), { preconditions });
  }

  @Handle(workRoutes.listFolder)
  list(call: Call<typeof workRoutes.listFolder>): Promise<Page<FolderEntry>> {
    return this.files.list(call);
  }
}
