import type { Dialect } from '@muster/dialects';

/** A POST. */
export interface Unsigned {
  url: URL;
  body: Buffer;
  cloudApi: Dialect['cloudApi'];
}

export interface Signature {
  headers: Record<string, string>;
  /** What of them must not be in a message. AWS quotes its session token in refusals. */
  token: string | undefined;
}

/** Keeps its credentials between requests, and renews them before they expire. */
export type Signer = (request: Unsigned) => Promise<Signature>;

/** How a cloud's library reaches its token service. */
export type Fetch = (
  url: string | URL,
  init: { method: string; headers: Record<string, string>; body?: string | undefined; timeoutMs?: number | undefined },
) => Promise<{ status: number; headers: Record<string, string>; text: string }>;
