import { createHash } from 'node:crypto';
import { type ChatMessage, type ChatRequest, Refusal } from '@muster/contracts';

const DATA_URL = /^data:[\w.+-]+\/([\w.+-]+)[^,]{0,200};base64,/;

export interface File {
  name: string;
  bytes: Buffer;
}

const partsOf = ({ content }: ChatMessage) =>
  typeof content === 'string' ? [{ type: 'text' as const, text: content }] : (content ?? []);

const textOf = (message: ChatMessage): string =>
  partsOf(message)
    .flatMap((part) => (part.type === 'text' ? part.text : []))
    .join('\n')
    .trim();

/** An address would have to be fetched from the server's own network. */
function filesOf(message: ChatMessage): File[] {
  return partsOf(message).flatMap((part, at): File[] => {
    if (part.type === 'file')
      return [{ name: part.file.filename, bytes: Buffer.from(part.file.file_data.replace(DATA_URL, ''), 'base64') }];
    if (part.type !== 'image_url') return [];
    const [start, extension] = DATA_URL.exec(part.image_url.url) ?? [];
    if (!start) throw new Refusal('invalid_request', 'image_url: send the image itself, as a data: URL in base64.');
    return [
      { name: `image-${at + 1}.${extension}`, bytes: Buffer.from(part.image_url.url.slice(start.length), 'base64') },
    ];
  });
}

/** Open WebUI asks a chat's own model for titles, tags and follow-ups. It quotes the chat, which an agent would act on again. */
const isChore = (text: string): boolean => text.startsWith('### Task:') && text.includes('<chat_history>');

const isInstruction = ({ role }: ChatMessage): boolean => role === 'system' || role === 'developer';

/** A request's messages: those that have been answered, and those since. */
export class Conversation {
  readonly text: string;
  readonly files: File[];
  private readonly earlier: ChatMessage[];
  private readonly spoken: ChatMessage[];

  constructor(private readonly request: ChatRequest) {
    this.spoken = request.messages.filter(({ role }) => role === 'user' || role === 'assistant');
    this.earlier = this.spoken.slice(0, this.spoken.findLastIndex(({ role }) => role === 'assistant') + 1);
    const since = this.spoken.slice(this.earlier.length);
    [this.text, this.files] = [since.map(textOf).join('\n\n'), since.flatMap(filesOf)];
    if (!this.text.trim() && !this.files.length)
      throw new Refusal('invalid_request', "messages: the last must be a user's, and not blank.");
    if (!this.earlier.length && isChore(this.text))
      throw new Refusal('invalid_request', 'messages: ask another model for titles, tags and follow-up questions.');
  }

  /** Of what has been answered. */
  get digest(): Buffer | undefined {
    return this.earlier.length ? this.digestOf(this.earlier) : undefined;
  }

  digestWith(answer: string): Buffer {
    return this.digestOf([...this.spoken, { role: 'assistant', content: answer }]);
  }

  /** What a new session must be told beside the message. As attachments, none of their words counts as the person's leave. */
  get background(): File[] {
    const texts = {
      'instructions-from-the-chat.md': this.request.messages.filter(isInstruction).map(textOf),
      'earlier-conversation.md': this.earlier.map((message) => `${message.role}: ${textOf(message)}`),
    };
    return Object.entries(texts).flatMap(([name, parts]) =>
      parts.join('') ? { name, bytes: Buffer.from(parts.join('\n\n')) } : [],
    );
  }

  private digestOf(messages: readonly ChatMessage[]): Buffer {
    // Front ends put the time in their instructions.
    const instructions = this.request.messages
      .filter(isInstruction)
      .map((message) => textOf(message).replace(/\d+/g, ''));
    const said = messages.map((message) => [
      message.role,
      textOf(message),
      partsOf(message).filter(({ type }) => type !== 'text'),
    ]);
    return createHash('sha256')
      .update(JSON.stringify([this.request.model, instructions, said]))
      .digest();
  }
}
