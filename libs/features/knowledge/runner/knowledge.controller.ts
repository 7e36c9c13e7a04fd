import { Envelopes, subjects } from '@muster/bus';
import type { DocumentText, ReplyOf, RequestOf } from '@muster/contracts';
import { Executor, PolledJobs, thisRunner, Uploads } from '@muster/runner-kit';
import { Serve } from '@muster/service-kit';
import { Controller, Inject } from '@nestjs/common';
import { anyRunnerKnowledgeRpc, knowledgeRpc } from '../rules/runner-rpc.ts';
import { checkCode, listCode, readCode } from './code-files.ts';
import { documentText, readDocument } from './document-text.ts';
import { likelyCode } from './likely-code.ts';

type Reply<Name extends keyof typeof knowledgeRpc> = NonNullable<ReplyOf<(typeof knowledgeRpc)[Name]>>;

/** Reads files for the worker to index, as the call that it names may see them. */
@Controller()
export class KnowledgeController {
  private readonly documents = new PolledJobs<Reply<'readDocument'>>();
  private readonly listings = new PolledJobs<Reply<'listCode'>>();
  private readonly searches = new PolledJobs<Reply<'likelyCode'>>();
  private readonly checks = new PolledJobs<Reply<'checkCode'>>();
  private readonly readings = new PolledJobs<Reply<'readCode'>>();

  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(Executor) private readonly executor: Executor,
    @Inject(Uploads) private readonly uploads: Uploads,
  ) {}

  @Serve(subjects.anyRunner, anyRunnerKnowledgeRpc.readUpload)
  readUpload({ blob, ...request }: RequestOf<typeof anyRunnerKnowledgeRpc.readUpload>): Promise<DocumentText> {
    return this.uploads.read(blob, (files, target) => documentText(files, target, request));
  }

  @Serve(thisRunner, knowledgeRpc.readDocument)
  readDocument(call: RequestOf<typeof knowledgeRpc.readDocument>): Promise<Reply<'readDocument'> | null> {
    return this.documents.ask(call.callId, async () =>
      readDocument(await this.executor.inspectionContext(call, call.targets), call.path, call.encoding),
    );
  }

  @Serve(thisRunner, knowledgeRpc.likelyCode)
  likelyCode(call: RequestOf<typeof knowledgeRpc.likelyCode>): Promise<Reply<'likelyCode'> | null> {
    return this.searches.ask(call.callId, async () => likelyCode(await this.executor.inspectionContext(call), call));
  }

  @Serve(thisRunner, knowledgeRpc.listCode)
  listCode(call: RequestOf<typeof knowledgeRpc.listCode>): Promise<Reply<'listCode'> | null> {
    return this.listings.ask(`${call.callId} ${call.after}`, async () =>
      listCode(await this.executor.inspectionContext(call), call),
    );
  }

  @Serve(thisRunner, knowledgeRpc.checkCode)
  checkCode(call: RequestOf<typeof knowledgeRpc.checkCode>): Promise<Reply<'checkCode'> | null> {
    return this.checks.ask(`${call.callId} ${call.names}`, async () =>
      checkCode(await this.executor.inspectionContext(call), call.names),
    );
  }

  @Serve(thisRunner, knowledgeRpc.readCode)
  readCode(call: RequestOf<typeof knowledgeRpc.readCode>): Promise<Reply<'readCode'> | null> {
    return this.readings.ask(`${call.callId} ${call.names}`, async () =>
      readCode(await this.executor.inspectionContext(call), call.names),
    );
  }
}
