import { Envelopes, subjects } from '@muster/bus';
import {
  type Connection,
  type ConnectionTest,
  type FullTest,
  type Model,
  Refusal,
  type RequestOf,
  type TurnError,
  workerRpc,
} from '@muster/contracts';
import { Db, findProvider, Sealer, saveBalance } from '@muster/db';
import { VENDORS, vendorOf } from '@muster/models';
import { askBalance, describeModels, Http, listModels } from '@muster/providers';
import { Serve } from '@muster/service-kit';
import { accessTo, WorkerServices } from '@muster/worker-kit';
import { Controller, Inject } from '@nestjs/common';
import { testConnection } from './connection-test.ts';
import { testFully } from './full-test/run.ts';

/** Names the field that would mend it. Naming the models helps only where the server answers, and has no list. */
function whyUnlisted({ code, detail }: TurnError, { apiKeyEnv }: Connection): string {
  if (code === 'provider_auth' || code === 'provider_credit') return `${apiKeyEnv ? 'apiKeyEnv' : 'apiKey'}: ${detail}`;
  if (code === 'provider_unavailable') return `baseUrl: ${detail}`;
  return `models: the server's own list could not be had, so name them. ${detail}`;
}

@Controller()
export class ModelsController {
  constructor(
    @Inject(Envelopes) readonly envelopes: Envelopes,
    @Inject(WorkerServices) private readonly services: WorkerServices,
    @Inject(Db) private readonly db: Db,
    @Inject(Sealer) private readonly sealer: Sealer,
    @Inject(Http) private readonly http: Http,
  ) {}

  @Serve(subjects.anyWorker, workerRpc.keyVariables)
  async keyVariables(): Promise<string[]> {
    return Object.keys(process.env)
      .filter((name) => /^(?!MUSTER_)\w*API_KEY$/i.test(name) && process.env[name]?.trim())
      .sort();
  }

  @Serve(subjects.anyWorker, workerRpc.testModel)
  testModel(request: RequestOf<typeof workerRpc.testModel>): Promise<ConnectionTest> {
    return testConnection(this.services, request);
  }

  @Serve(subjects.anyWorker, workerRpc.testModelFully)
  testModelFully(request: RequestOf<typeof workerRpc.testModelFully>): Promise<FullTest> {
    return testFully(this.services, request);
  }

  @Serve(subjects.anyWorker, workerRpc.listModels)
  async listModels({ sealedSecrets, ...provider }: RequestOf<typeof workerRpc.listModels>): Promise<Model[]> {
    const access = accessTo({ ...provider, sealedSecrets: Buffer.from(sealedSecrets, 'base64') }, this.sealer);
    const listed = 'code' in access ? { failure: access } : await listModels(this.http, access);
    if ('value' in listed) return listed.value;
    throw new Refusal('invalid_request', whyUnlisted(listed.failure, provider.config));
  }

  @Serve(subjects.anyWorker, workerRpc.describeModels)
  async describeModels({
    sealedSecrets,
    ids,
    ...provider
  }: RequestOf<typeof workerRpc.describeModels>): Promise<Model[]> {
    const access = accessTo({ ...provider, sealedSecrets: Buffer.from(sealedSecrets, 'base64') }, this.sealer);
    return 'code' in access ? [] : describeModels(this.http, access, ids);
  }

  @Serve(subjects.anyWorker, workerRpc.refreshBalance)
  async refreshBalance({
    providerId,
  }: RequestOf<typeof workerRpc.refreshBalance>): Promise<{ problem: string | null }> {
    const provider = await findProvider(this.db, providerId);
    const kind = provider && VENDORS.get(vendorOf(provider))?.balance;
    if (!provider || !kind) return { problem: null };
    const access = accessTo(provider, this.sealer);
    const asked = 'code' in access ? { failure: access } : await askBalance(this.http, access, kind);
    // What was known stays, with its age, unless the key is refused: then it may be another account's.
    if ('value' in asked || asked.failure.code === 'provider_auth')
      await saveBalance(this.db, providerId, 'value' in asked ? asked.value : null);
    return { problem: 'failure' in asked ? asked.failure.detail : null };
  }
}
