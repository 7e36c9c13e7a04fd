import type { Media, NativeReply, SentAttachment, ToolCall, ToolResult, Withdrawal } from '@muster/contracts';

export type LoadedMedia = Pick<Media, 'kind' | 'mediaType'> & { name: string; bytes: Uint8Array };

/** `of` is the path by which the model knows it. */
export type ShownMedia = Media & { of: string };

export type HeldAttachment = SentAttachment & { withdrawn?: Withdrawal | 'trimmed' | undefined };

/** Where a user message came from, by kind. A feature adds its own kinds. Muster's passing notes have no origin. */
export interface Origins {
  person: { turnId: string };
  /** It stands for earlier messages. */
  summary: object;
}

type Origin = { [Kind in keyof Origins]: { kind: Kind } & Origins[Kind] }[keyof Origins];

export interface UserMessage {
  role: 'user';
  text: string;
  from?: Origin;
  /** It is material to look things up in, and no part of the conversation, so a summary leaves it out. */
  isReference?: true;
  /** They become text and `shown` once it is known which model reads them. */
  attachments?: readonly HeldAttachment[];
  /** They become `media` just before the request. */
  shown?: readonly ShownMedia[];
  media?: readonly LoadedMedia[];
}

/** History in a form that belongs to no provider. Every call is followed by exactly one result, in order. */
export type Message =
  | UserMessage
  | {
      role: 'assistant';
      text: string;
      reasoning: string;
      toolCalls: readonly ToolCall[];
      /** Empty if it was made elsewhere. */
      model: string;
      /** The provider's count of the request and of this answer together. */
      tokens?: number | undefined;
      native?: NativeReply | undefined;
      /** It, or what came before it, has changed since it was made, so its signatures may no longer hold. */
      isUnsigned?: true;
    }
  | ({
      role: 'tool';
      callId: string;
      name: string;
      /** It holds a person's answer or note. This is how that reads without its call. */
      said?: { turnId: string; text: string } | undefined;
    } & ToolResult);

export const note = (text: string): UserMessage => ({ role: 'user', text });

export const isFromPerson = (message: Message): boolean => message.role === 'user' && message.from?.kind === 'person';

export const isSentIn = (turnId: string | undefined, message: Message): message is UserMessage =>
  message.role === 'user' && message.from?.kind === 'person' && message.from.turnId === turnId;

export const unsigned = (message: Message): Message =>
  message.role === 'assistant' && message.native && !message.isUnsigned ? { ...message, isUnsigned: true } : message;
