const decoded = (bytes: Uint8Array, encoding: string): string | undefined => {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
};

/** A file's text, also as Windows saves it in the West or in China. Undefined for one that is not text. */
export function textOf(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return decoded(bytes, 'utf-16le');
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return decoded(bytes, 'utf-16be');
  if (bytes.includes(0)) return undefined;
  // Chinese has its high bytes in pairs, and Western text has most of them alone.
  const high = bytes.reduce((count, byte) => count + (byte >> 7), 0);
  const paired = bytes.reduce((count, byte, at) => count + ((byte & (bytes[at + 1] ?? 0)) >> 7), 0);
  return (
    decoded(bytes, 'utf-8') ??
    (paired * 2 >= high ? decoded(bytes, 'gb18030') : undefined) ??
    decoded(bytes, 'windows-1252')
  );
}
