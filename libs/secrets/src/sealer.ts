import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';

const FORMAT = 1;
const NONCE_END = 1 + 12;
const TAG_END = NONCE_END + 16;

/** Encrypts secrets at rest, as format byte, nonce, tag and AES-256-GCM text. A value opens only in its own context. */
export class Sealer {
  private readonly key: Buffer;
  /** In hex. Runners get it, to mask what commands print. It opens nothing. */
  readonly placeholderKey: string;

  constructor(secret: string) {
    this.key = Buffer.from(hkdfSync('sha256', secret, '', 'muster secrets at rest', 32));
    this.placeholderKey = Buffer.from(hkdfSync('sha256', secret, '', 'muster placeholders', 32)).toString('hex');
  }

  /** With a key, so that whoever sees one cannot try guesses against it. */
  fingerprint(text: string): string {
    return createHmac('sha256', Buffer.from(this.placeholderKey, 'hex')).update(text).digest('hex');
  }

  seal(text: string, context: string): Buffer {
    const nonce = randomBytes(NONCE_END - 1);
    const cipher = createCipheriv('aes-256-gcm', this.key, nonce).setAAD(Buffer.from(context));
    const body = Buffer.concat([cipher.update(text), cipher.final()]);
    return Buffer.concat([Buffer.of(FORMAT), nonce, cipher.getAuthTag(), body]);
  }

  /** Throws if the key or the context is not the one that sealed it. */
  open(sealed: Buffer, context: string): string {
    const decipher = createDecipheriv('aes-256-gcm', this.key, sealed.subarray(1, NONCE_END));
    decipher.setAAD(Buffer.from(context)).setAuthTag(sealed.subarray(NONCE_END, TAG_END));
    return Buffer.concat([decipher.update(sealed.subarray(TAG_END)), decipher.final()]).toString();
  }

  /** Undefined if it was stored under another key. */
  tryOpen(sealed: Buffer, context: string): string | undefined {
    try {
      return this.open(sealed, context);
    } catch {
      return undefined;
    }
  }

  tryOpenJson<Value>(sealed: Buffer, context: string): Value | undefined {
    const text = this.tryOpen(sealed, context);
    return text === undefined ? undefined : JSON.parse(text);
  }
}
