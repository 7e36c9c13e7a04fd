import { type MediaKind, weakMemoize } from '@muster/contracts';
import type { Base64 } from './base64.ts';
import type { Fields } from './json.ts';

export interface WireMedia {
  kind: MediaKind;
  mediaType: string;
  name: string;
  base64: Base64;
}

export interface WireCall {
  id: string;
  name: string;
  arguments: Fields;
  /** It goes as a custom text tool's call. */
  custom: boolean;
}

export interface WireAnswer {
  role: 'assistant';
  text: string;
  /** Empty unless this very model wrote it. */
  reasoning: string;
  /** The field in which its server sent the reasoning, and wants it back even when it is empty. */
  reasoningField: string | undefined;
  calls: WireCall[];
  /** The reply as it came, for the model that made it and no other. */
  parts: { call: WireCall | undefined; fields: Fields }[] | undefined;
  /** The provider's id of the reply, if what it remembers under that id is just this. */
  responseId: string | undefined;
}

export type WireMessage =
  | { role: 'user'; text: string; media?: readonly WireMedia[] | undefined }
  | WireAnswer
  | { role: 'tool'; call: WireCall; text: string; failed: boolean };

export interface WireTool {
  name: string;
  description: string;
  parameters: unknown;
  custom: boolean;
}

/** A request made fit for one model, and not yet worded in its dialect. */
export interface Prompt {
  system: string;
  messages: WireMessage[];
  tools: WireTool[];
  /** Undefined leaves it to the model. */
  toolChoice: 'none' | { name: string } | undefined;
}

/** A message's object serves one model, at one place in one history. So a dialect can keep what it has made of it. */
export function oncePerMessage<More extends unknown[], Encoded extends object>(
  encode: (message: WireMessage, ...more: More) => Encoded,
): (message: WireMessage, ...more: More) => Encoded {
  const known = new WeakMap<WireMessage, Encoded>();
  return (message, ...more) => {
    const found = known.get(message);
    if (found) return found;
    const encoded = encode(message, ...more);
    known.set(message, encoded);
    return encoded;
  };
}

/** The same list of tools gets the same array, whose JSON is then made once. */
export const oncePerToolList = (encode: (tool: WireTool) => Fields): ((tools: WireTool[]) => Fields[] | undefined) =>
  weakMemoize((tools) => (tools.length ? tools.map(encode) : undefined));

export const dataUrl = ({ mediaType, base64 }: WireMedia): Base64 => base64.after(`data:${mediaType};base64,`);
