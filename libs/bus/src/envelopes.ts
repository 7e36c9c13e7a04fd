import {
  explainFullDisk,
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
import type { TransitBlobs } from './blobs.ts';
import { serviceAt } from './subjects.ts';

const Code = z.custom<ProblemCode>((code) => typeof code === 'string' && Object.hasOwn(PROBLEM_STATUS, code));
const Envelope = z.union([
  z.object({ json: z.string() }),
  z.object({ blob: Id }),
  z.object({ code: Code, detail: z.string() }),
]);
export type Envelope = z.infer<typeof Envelope>;

/** Nothing came back. The request may or may not have been acted on. */
export class NoReply extends Error {
  readonly from: ServiceName;

  constructor(subject: string, options?: ErrorOptions) {
    super(`No reply on ${subject}`, options);
    this.from = serviceAt(subject);
  }
}

/** Sends one envelope and resolves with the answer, or rejects with NoReply. */
export type Transport = (subject: string, envelope: Envelope, timeoutMs: number) => Promise<unknown>;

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
    let received: Envelope | undefined;
    try {
      received = Envelope.parse(await this.transport(subject, sent, timeoutMs));
      return rpc.reply.parse(await this.unpack(received));
    } finally {
      for (const envelope of [sent, received])
        if (envelope && 'blob' in envelope) await this.blobs?.remove(envelope.blob);
    }
  }

  async answer<R extends Rpc>(
    rpc: R,
    data: unknown,
    handle: (request: RequestOf<R>) => Promise<ReplyOf<R>>,
  ): Promise<Envelope> {
    try {
      const request = z.parse<R['request']>(rpc.request, await this.unpack(Envelope.parse(data)));
      return await this.pack(await handle(request));
    } catch (thrown) {
      const error = explainFullDisk(thrown);
      if (error instanceof Refusal) return { code: error.code, detail: error.message };
      this.onFault(error);
      return { code: 'unavailable', detail: `The request failed (${rpc.name}): ${messageOf(error).slice(0, 500)}` };
    }
  }

  private async pack(value: unknown): Promise<Envelope> {
    const json = JSON.stringify(value);
    if (!this.blobs || Buffer.byteLength(json) <= LIMITS.inlineMessageBytes) return { json };
    return { blob: await this.blobs.write([Buffer.from(json)]) };
  }

  private async unpack(envelope: Envelope): Promise<unknown> {
    if ('code' in envelope) throw new Refusal(envelope.code, envelope.detail);
    if ('json' in envelope) return JSON.parse(envelope.json);
    if (!this.blobs) throw new Error('This service has no blob folder.');
    return JSON.parse(await this.blobs.readText(envelope.blob));
  }
}
