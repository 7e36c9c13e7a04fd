import {
  type FileText,
  type FolderEntry,
  type Page,
  runnerRpc,
  type sessionRoutes,
  type workRoutes,
} from '@muster/contracts';
import type { Policies } from '@muster/db';
import type { Call, Download, WorkingCopies } from '@muster/gateway-kit';
import { ReaderFilter, setVersion } from '@muster/gateway-kit';
import { requireInside, versionOfBytes } from '@muster/workspace';

type FoundFile = Awaited<ReturnType<WorkingCopies['find']>> & { filter: ReaderFilter };

export class FilesService {
  constructor(
    private readonly policies: Policies,
    private readonly copies: WorkingCopies,
  ) {}

  async get(call: Call<typeof sessionRoutes.getFile>): Promise<Download> {
    const { filter, target, ...place } = await this.findFile(call, call.params.path);
    const content = await this.copies.ask(place, runnerRpc.getFile, (copy) => ({ copy, target }));
    return this.copies.download(content, async (open) => {
      await filter.checkBytes(requireInside(target), open);
      setVersion(call.reply, await versionOfBytes(open()));
    });
  }

  async text(call: Call<typeof sessionRoutes.getFileText>): Promise<FileText> {
    const { path, encoding } = call.query;
    const { filter, target, ...place } = await this.findFile(call, path);
    const file = await this.copies.ask(place, runnerRpc.getFileText, (copy) => ({ copy, target, encoding }));
    return { ...file, text: file.text && (await filter.text(requireInside(target), file.text)) };
  }

  async list(call: Call<typeof workRoutes.listFolder>): Promise<Page<FolderEntry>> {
    const { path, ...page } = call.query;
    const { target, ...place } = await this.copies.find(call.view, path);
    // A folder may have a secret file's name, as a virtual environment has.
    new ReaderFilter(this.policies, call).checkPath({ path: `${path}/`, resolved: `${target.resolved}/` });
    return this.copies.ask(place, runnerRpc.listFolder, (copy) => ({ copy, target, ...page }));
  }

  private async findFile(
    call: Pick<Call<typeof sessionRoutes.getFile>, 'user' | 'view'>,
    path: string,
  ): Promise<FoundFile> {
    const filter = new ReaderFilter(this.policies, call);
    const found = await this.copies.find(call.view, path);
    filter.checkPath(found.target);
    if (filter.isReader) await this.copies.ask(found, runnerRpc.findSecrets, (copy) => ({ copy }));
    return { ...found, filter };
  }
}
