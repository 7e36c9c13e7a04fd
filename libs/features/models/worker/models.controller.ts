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
import { Sealer } from '@muster/db';
import { describeModels, Http, listModels } from '@muster/providers';
import { Serve } from '@muster/service-kit';
import { accessTo, WorkerServices } from '@muster/worker-kit';
import { Controller, Inject } from '@nestjs/common';
import { testConnection } from './connection-test.ts';
import { testFully } from './full-test/run.ts';
import { refreshBalance } from './refresh-balance.ts';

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
  refreshBalance({ providerId }: RequestOf<typeof workerRpc.refreshBalance>): Promise<{ problem: string | null }> {
    return refreshBalance(this.services, providerId);
  }
}
