import { routes } from '@muster/api';
import { allPages, type Client } from '@muster/client';
import type { DataDir } from '../data-dir.ts';
import { allWorkspaces, everyPage } from '../lookup.ts';
import { UserError } from '../user-error.ts';
import { serveScriptedModel } from './model.ts';
import { makeSampleRepository } from './repository.ts';

const NAME = 'demo';
const MODEL = `${NAME}/scripted`;

/** Adds the demo through the public API, as a person would. Doing it again changes only the model's address. */
export async function startDemo(client: Client, data: DataDir, host: string): Promise<void> {
  const baseUrl = await serveScriptedModel(host);
  const providers = await allPages((cursor) => client.call(routes.listProviders, everyPage(cursor)));
  const existing = providers.find(({ id }) => id === NAME);
  if (existing && !existing.scripted)
    throw new UserError(`The demo needs the provider id "${NAME}", which a real provider has.`);
  if (existing) await client.call(routes.updateProvider, { params: { providerId: NAME }, body: { baseUrl } });
  else {
    // The prices are made up, so that there is a cost to see.
    const models = [
      { id: 'scripted', contextWindow: 128_000, maxOutputTokens: 4096, prices: { input: '1', output: '5' } },
    ];
    await client.call(routes.createProvider, {
      body: { id: NAME, dialect: 'openai-chat', baseUrl, scripted: true, models },
    });
  }

  const url = data.at('demo-repository');
  makeSampleRepository(url);
  if ((await allWorkspaces(client)).some(({ name, defaultModel }) => name === NAME && defaultModel === MODEL)) return;
  await client.call(routes.createWorkspace, {
    body: { name: NAME, source: { kind: 'git', url }, defaultModel: MODEL },
  });
}
