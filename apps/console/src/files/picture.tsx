import { type ReactNode, useEffect, useState } from 'react';

// No SVG: opened in a tab of its own, a blob has the console's origin, and SVG can hold scripts.
const TYPES = new Map(
  Object.entries({ png: 'image/png', jpg: 'image/jpeg', jpeg: 'image/jpeg', gif: 'image/gif', webp: 'image/webp' }),
);

export const imageTypeOf = (path: string): string | undefined =>
  TYPES.get(path.slice(path.lastIndexOf('.') + 1).toLowerCase());

/** The server sends every file as mere bytes, so an image gets its type here. */
export function Picture({ bytes, type, alt }: { bytes: ArrayBuffer; type: string; alt: string }): ReactNode {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(new Blob([bytes], { type }));
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [bytes, type]);
  return url && <img className="picture" src={url} alt={alt} />;
}
