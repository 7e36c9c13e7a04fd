import { MAX_MODELS, type Model, ModelId } from '@muster/contracts';
import { DIALECTS } from '@muster/dialects';
import { z } from 'zod';
import { type Access, urlOf } from './access.ts';
import { type Asked, askJson } from './ask-json.ts';
import type { Http } from './http.ts';

/** For the list and all that is asked after it. */
const LIST_MS = 15_000;
/** Someone who adds a model by its id needs no answer, and should not wait long for one. */
const DESCRIBE_MS = 3000;
const ASKED_AT_ONCE = 8;

const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

type Media = Pick<Model, 'vision' | 'pdf'>;

const Supported = z.object({ supported: z.boolean() });

/** The ways in which servers say what a model takes. */
const Media = z
  .union([
    // OpenRouter
    z
      .object({ architecture: z.object({ input_modalities: z.array(z.string()) }) })
      .transform(({ architecture: { input_modalities: kinds } }) => ({
        vision: kinds.includes('image'),
        pdf: kinds.includes('file'),
      })),
    // Anthropic
    z
      .object({ capabilities: z.object({ image_input: Supported, pdf_input: Supported }) })
      .transform(({ capabilities: can }) => ({ vision: can.image_input.supported, pdf: can.pdf_input.supported })),
    // Mistral
    z.object({ capabilities: z.object({ vision: z.boolean() }) }).transform(({ capabilities }) => capabilities),
    // Ollama's api/show
    z
      .object({ capabilities: z.array(z.string()), model_info: z.object({}) })
      .transform(({ capabilities }) => ({ vision: capabilities.includes('vision') })),
    // llama.cpp's props
    z.object({ modalities: z.object({ vision: z.boolean() }) }).transform(({ modalities }) => modalities),
    z.unknown().transform(() => ({})),
  ])
  .transform((media): Media => media);

const Window = lenient(z.int().min(1).max(1e9));

// vLLM calls the window max_model_len, and others context_length.
const Listed = z.looseObject({
  id: ModelId.optional(),
  name: lenient(ModelId),
  owned_by: lenient(z.string()),
  max_model_len: Window,
  context_length: Window,
});

interface ListedModel {
  model: Model;
  owner: string | undefined;
  media: Media;
}

const ListOfModels = z
  .union([
    z.object({ data: z.array(Listed) }).transform(({ data }) => data),
    z.object({ models: z.array(Listed) }).transform(({ models }) => models),
    z.array(Listed),
  ])
  .transform((listed) => {
    const models = listed.flatMap((entry): ListedModel[] => {
      // Google lists what it and the catalog otherwise call gemini-… as models/gemini-….
      const id = (entry.id ?? entry.name)?.replace(/^models\/(?=gem)/, '');
      const contextWindow = entry.max_model_len ?? entry.context_length;
      return id
        ? [{ model: { id, ...(contextWindow && { contextWindow }) }, owner: entry.owned_by, media: Media.parse(entry) }]
        : [];
    });
    return [...new Map(models.map((one) => [one.model.id, one])).values()].slice(0, MAX_MODELS);
  });

function askForList(http: Http, access: Access, signal: AbortSignal): Promise<Asked<ListedModel[]>> {
  const { path, query = {} } = DIALECTS[access.connection.dialect].modelList;
  const url = urlOf(access, path);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return askJson(http, access, url, ListOfModels, { signal });
}

/** Ollama and llama.cpp say it on a page of their own, above their imitation of OpenAI's /v1. */
async function mediaOf(
  http: Http,
  access: Access,
  { model, owner, media }: ListedModel,
  signal: AbortSignal,
): Promise<Media> {
  const atRoot = (path: string): URL => urlOf({ connection: { ...access.connection, dialect: 'ollama' } }, path);
  // Ollama names this owner in its imitation of Chat Completions.
  const { detailsPath } = DIALECTS[owner === 'library' ? 'ollama' : access.connection.dialect].modelList;
  let asked: Asked<Media> | undefined;
  if (media.vision !== undefined) asked = { value: media };
  else if (detailsPath)
    asked = await askJson(http, access, atRoot(detailsPath), Media, { json: { model: model.id }, signal });
  else if (owner === 'llamacpp') asked = await askJson(http, access, atRoot('props'), Media, { signal });
  const { vision, pdf } = asked && 'value' in asked ? asked.value : {};
  // A no is left open, so that asking again finds a server that has since been given a projector.
  return { ...(vision && { vision }), ...(pdf && { pdf }) };
}

async function inBatches<Item>(items: readonly Item[], read: (item: Item) => Promise<Model>): Promise<Model[]> {
  const models: Model[] = [];
  for (let at = 0; at < items.length; at += ASKED_AT_ONCE)
    models.push(...(await Promise.all(items.slice(at, at + ASKED_AT_ONCE).map(read))));
  return models;
}

/** The models that a server says it has, with what it says of them. */
export async function listModels(http: Http, access: Access): Promise<Asked<Model[]>> {
  const signal = AbortSignal.timeout(LIST_MS);
  const listed = await askForList(http, access, signal);
  if ('failure' in listed) return listed;
  const read = async (one: ListedModel): Promise<Model> => ({
    ...one.model,
    ...(await mediaOf(http, access, one, signal)),
  });
  return { value: await inBatches(listed.value, read) };
}

/** Whether these models take images and PDFs, as far as their server says. */
export async function describeModels(http: Http, access: Access, ids: readonly string[]): Promise<Model[]> {
  const signal = AbortSignal.timeout(DESCRIBE_MS);
  const asked = await askForList(http, access, signal);
  const listed = 'value' in asked ? asked.value : [];
  // Ollama lists llava as llava:latest, and llama.cpp gives its one model for any id.
  const owner = listed[0]?.owner;
  return inBatches(ids, async (id) => {
    const one = listed.find(({ model }) => model.id === id) ?? { model: { id }, owner, media: {} };
    return { id, ...(await mediaOf(http, access, one, signal)) };
  });
}
