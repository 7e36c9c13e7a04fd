import type { Connection, Effort, Media, Model } from '@muster/contracts';
import type { z } from 'zod';
import type { Fields } from './json.ts';
import type { Profile, Quirks } from './profile.ts';
import type { Prompt } from './prompt.ts';
import type { Reply } from './reply.ts';

/** The model that a request is for, and the session that sends it. */
export interface Target {
  connection: Connection;
  profile: Profile;
  sessionId?: string;
}

/** Everything that differs between wire formats. Transport, limits, errors, ids and text mode are common to all. */
export interface Dialect {
  /** Where model calls go. Like all paths here, it is relative to the base URL. */
  path: string;
  framing: 'sse' | 'ndjson';
  encode(target: Target, prompt: Prompt): { body: Fields; headers?: Record<string, string> };
  /** Returns a function that takes the response's events one by one, and tells `reply` what they say. */
  decoder(reply: Reply): (event: string) => void;
  /** The fields of a request that limit the answer's length, such as `options.num_predict`. `extraBody` cannot raise them. */
  outputLimitFields: readonly string[];
  /** Whether a request has a place for this kind of file. */
  carries(media: Pick<Media, 'kind' | 'mediaType'>): boolean;
  /** Where a server lists its models. `detailsPath` is where it says what media one of them takes, if the list does not. */
  modelList: { path: string; query?: Record<string, string>; detailsPath?: string };
  embeddings: EmbeddingProtocol;

  /** Corrects the path of a base URL as people give it. It has no slash at the end. */
  basePath?(given: string): string;
  /** Sent with every request. A provider's own headers replace them. */
  headers?: Record<string, string>;
  /** Headers that hold a list: a request's values are added to the provider's own. */
  listHeaders?: readonly string[];
  /** The header for an API key. Without one, the key goes as a bearer token. */
  apiKeyHeader?: string;
  /** The most bytes of media in one request, where that is below Muster's own limit. */
  maxMediaBytes?: number;
  /** The field that asks for fast mode, as the catalog names it. */
  fastField?: Model['fastField'];
  /** A model that can think does so only when the request names an effort. */
  thinksOnlyWhenAsked?: true;
  /** The `npm` value of the catalog's providers that speak this dialect. */
  catalogPackage?: string;
  /** Which of a cloud's two APIs serves it. Without one, no cloud does. */
  cloudApi?: 'anthropic' | 'openai';
  socket?: SocketProtocol;
  /** Whether a call's stored fields are a custom text tool's. Only a dialect that has this is sent such tools. */
  isCustomCall?(fields: Fields): boolean;
  /** Why a model cannot be given tools in this dialect, if it cannot. */
  toolsProblem?(modelId: string, quirks: Quirks, effort: Effort | undefined): string | undefined;
  /** Whether a new provider of a vendor with this dialect speaks it at that address. If not, it gets the default. */
  isLikelyAt?(address: { baseUrl: string; isOfficial: boolean }): boolean;
}

export interface EmbeddingProtocol {
  path: string;
  encode(model: string, input: readonly string[]): Fields;
  /** Reads a response: one vector for each text, in their order. */
  answer: z.ZodType<{ vectors: number[][]; tokens: number | undefined }>;
}

/** How a dialect's calls go over a WebSocket to its `path`, whose server remembers the last exchange. */
export interface SocketProtocol {
  /** The message that carries a whole request. */
  message(body: Fields): Fields;
  /**
   * A message with only what follows the reply `responseId`, if the prompt goes on from that reply.
   * It is sent only if `earlier` is the whole message that the reply answered.
   */
  continuation(
    request: { target: Target; prompt: Prompt; body: Fields },
    responseId: string,
  ): { message: Fields; earlier: Fields } | undefined;
  /** Reads from the first event what HTTP would say with its status. `reconnect` means that a new connection may work. */
  refusalIn(event: string): { status: number; headers: Record<string, string> } | 'reconnect' | undefined;
}
