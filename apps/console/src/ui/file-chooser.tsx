import { type ReactNode, useRef } from 'react';

interface Props {
  /** With it, one file of that kind is chosen. */
  accept?: string;
  onFiles(files: File[]): void;
  children(open: () => void): ReactNode;
}

/** Lets any button open the browser's dialog for files. */
export function FileChooser({ accept, onFiles, children }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      {children(() => input.current?.click())}
      <input
        ref={input}
        type="file"
        accept={accept}
        multiple={!accept}
        hidden
        onChange={({ target }) => {
          if (target.files?.length) onFiles([...target.files]);
          // Else the same file could not be chosen again.
          target.value = '';
        }}
      />
    </>
  );
}
