/** A multiple of three, so that the pieces join. Their strings are small enough to be collected at no cost. */
const PIECE_BYTES = 48 * 1024;

/** A file as a string of a request. It stays bytes until the request is written, since a string of megabytes is copied at each stage. */
export class Base64 {
  private readonly bytes: Buffer;

  /** `prefix` is text that comes before the file in the same string. */
  constructor(
    bytes: Uint8Array,
    private readonly prefix = '',
  ) {
    this.bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  after(prefix: string): Base64 {
    return new Base64(this.bytes, prefix);
  }

  equals(other: unknown): boolean {
    return other instanceof Base64 && other.prefix === this.prefix && other.bytes.equals(this.bytes);
  }

  toJSON(): string {
    return this.prefix + this.bytes.toString('base64');
  }

  /** Of its JSON. */
  get byteLength(): number {
    return Buffer.byteLength(JSON.stringify(this.prefix)) + Math.ceil(this.bytes.length / 3) * 4;
  }

  /** Writes its JSON, for which the target must have room, and returns the length of that. */
  writeTo(target: Buffer, offset: number): number {
    let at = offset + target.write(JSON.stringify(this.prefix).slice(0, -1), offset);
    for (let from = 0; from < this.bytes.length; from += PIECE_BYTES)
      at += target.write(this.bytes.toString('base64', from, from + PIECE_BYTES), at, 'latin1');
    return at + target.write('"', at) - offset;
  }
}
