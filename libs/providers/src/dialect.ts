import type { ModelRequest } from '@muster/agent';
import type { Dialect as DialectName } from '@muster/contracts';
import type { ReplyBuilder } from './reply-builder.ts';

/** One model at one provider. */
export interface Endpoint {
  providerId: string;
  dialect: DialectName;
  baseUrl: string;
  apiKey: string | undefined;
  modelId: string;
  maxOutputTokens: number | undefined;
}

export interface WireRequest {
  /** Relative to the base URL. */
  path: string;
  headers: Record<string, string>;
  body: string;
}

/** A wire protocol. Transport, limits and errors are common to all of them. */
export interface Dialect {
  encode(endpoint: Endpoint, request: ModelRequest): WireRequest;
  /** Returns a function that takes the response's text, split anywhere, and tells `reply` what it says. */
  decoder(reply: ReplyBuilder): (text: string) => void;
}
