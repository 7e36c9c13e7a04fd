import { BlobStoreError, type TransitBlobs } from '@muster/blobs';
import {
  compiled,
  explainShortage,
  Id,
  LIMITS,
  messageOf,
  PROBLEM_STATUS,
  type ProblemCode,
  Refusal,
  type ReplyOf,
  type RequestOf,
  type Rpc,
  type ServiceName,
} from '@muster/contracts';
import { z } from 'zod';
import { serviceAt } from './subjects.ts';

/** What the other end may need to fetch a large request, before its time begins. */
const BUCKET_FETCH_MS = 5000;

const Code = z.custom<ProblemCode>((code) => typeof code === 'string' && Object.hasOwn(PROBLEM_STATUS, code));
const Envelope = z.union([
  z.object({ blob: Id }),
  z.object({ code: Code, detail: z.string(), isOfBlobStore: z.boolean().optional() }),
  z.object({ value: z.unknown() }),
]);
type Envelope = z.infer<typeof Envelope>;

const open = (text: string): Envelope => compiled(Envelope).parse(JSON.parse(text));

/** Nothing came back. The request may or may not have been acted on. */
export class NoReply extends Error {
  readonly from: ServiceName;

  constructor(subject: string, options?: ErrorOptions) {
    super(`No reply on ${subject}`, options);
    this.from = serviceAt(subject);
  }
}

/** Sends one envelope and resolves with the answer, or rejects with NoReply. */
export type Transport = (subject: string, envelope: string, timeoutMs: number) => Promise<string>;

/** Both ends of request and reply: messages are checked, refusals keep their code, and large ones go as blobs. */
export class Envelopes {
  constructor(
    private readonly transport: Transport,
    private readonly blobs: TransitBlobs | undefined,
    private readonly onFault: (error: unknown) => void,
  ) {}

  async request<Request extends z.ZodType, Reply extends z.ZodType>(
    subject: string,
    rpc: Rpc<Request, Reply>,
    request: z.output<Request>,
    timeoutMs: number,
  ): Promise<z.output<Reply>> {
    const sent = await this.pack(request);
    const fetchMs = sent.blob && !this.blobs?.store.folder ? BUCKET_FETCH_MS : 0;
    let received: Envelope | undefined;
    try {
      received = open(await this.transport(subject, sent.text, timeoutMs + fetchMs));
      return compiled(rpc.reply).parse(await this.unpack(received));
    } finally {
      if (sent.blob) await this.blobs?.remove(sent.blob);
      if (received && 'blob' in received) await this.blobs?.remove(received.blob);
    }
  }

  async answer<R extends Rpc>(
    rpc: R,
    envelope: string,
    handle: (request: RequestOf<R>) => Promise<ReplyOf<R>>,
  ): Promise<string> {
    try {
      const request = z.parse<R['request']>(compiled(rpc.request), await this.unpack(open(envelope)));
      return (await this.pack(await handle(request))).text;
    } catch (thrown) {
      const error = explainShortage(thrown);
      const isOfBlobStore = error instanceof BlobStoreError || undefined;
      if (error instanceof Refusal) return JSON.stringify({ code: error.code, detail: error.message, isOfBlobStore });
      this.onFault(error);
      const detail = `The request failed (${rpc.name}): ${messageOf(error).slice(0, 500)}`;
      return JSON.stringify({ code: 'unavailable', detail });
    }
  }

  private async pack(value: unknown): Promise<{ text: string; blob?: string }> {
    const json = JSON.stringify(value);
    if (!this.blobs || Buffer.byteLength(json) <= LIMITS.inlineMessageBytes) return { text: `{"value":${json}}` };
    const blob = await this.blobs.write([Buffer.from(json)]);
    return { text: JSON.stringify({ blob }), blob };
  }

  private async unpack(envelope: Envelope): Promise<unknown> {
    if ('code' in envelope)
      throw envelope.isOfBlobStore ? new BlobStoreError(envelope.detail) : new Refusal(envelope.code, envelope.detail);
    if ('value' in envelope) return envelope.value;
    if (!this.blobs) throw new Error('This service has no blob store.');
    return JSON.parse(await this.blobs.readText(envelope.blob));
  }
}
