import type { Profile } from '@muster/models';
import type { Access } from './access.ts';
import type { Prompt } from './prompt.ts';
import type { ReplyBuilder } from './reply-builder.ts';

/** One model at one provider, for one session. */
export interface Endpoint extends Access {
  profile: Profile;
  sessionId?: string;
}

export type Fields = Record<string, unknown>;

/** A wire protocol. Transport, limits, errors, ids and text mode are common to all of them. */
export interface Dialect {
  /** Relative to the base URL. */
  path: string;
  framing: 'sse' | 'ndjson';
  encode(endpoint: Endpoint, prompt: Prompt): { body: Fields; headers?: Record<string, string> };
  /** Returns a function that takes the response's events one by one, and tells `reply` what they say. */
  decoder(reply: ReplyBuilder): (event: string) => void;
}
