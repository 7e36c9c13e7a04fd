import type { NamedModel } from '@muster/client';
import { CircleAlert, EyeOff, File as FileIcon, Paperclip, X } from 'lucide-react';
import { type ClipboardEvent, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { encodingOptions } from '../files/encodings.ts';
import { useStore } from '../store.ts';
import { IconButton, Spinner } from '../ui/button.tsx';
import { isOverlaid } from '../ui/dialog.tsx';
import { FileChooser } from '../ui/file-chooser.tsx';
import { BareSelect } from '../ui/form.tsx';
import { size } from '../words/format.ts';
import { t } from '../words/t.ts';
import { type DraftFile, uploading } from './draft-files.ts';

/** Browsers give no type for most source files, and on Windows they give Excel's for a CSV. */
const MAY_BE_TEXT = /^(text\/.*|application\/(json|xml|sql|x-subrip|vnd\.ms-excel))?$/;

/** A longer paste is material, and would bury the person's own words. */
const PASTED_CHARS = 8000;

type OnFiles = (files: File[]) => void;

/** Files may be dropped anywhere on the page. Returns whether some are over it. */
export function useDrop(onFiles: OnFiles): boolean {
  const [depth, setDepth] = useState(0);
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files') || isOverlaid()) return;
    event.preventDefault();
    if (event.type === 'dragenter') setDepth((now) => now + 1);
    if (event.type === 'dragleave') setDepth((now) => Math.max(now - 1, 0));
    if (event.type !== 'drop') return;
    setDepth(0);
    onFiles([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, (event) => onDrag(event), listening);
    return () => listening.abort();
  }, []);
  return depth > 0;
}

/** Office programs copy text together with a picture of it, and then the text is what was meant. */
export function pasteFiles(event: ClipboardEvent, onFiles: OnFiles): void {
  const { files, types } = event.clipboardData;
  if (!files.length || (types.includes('text/plain') && types.includes('text/html'))) return;
  event.preventDefault();
  onFiles([...files]);
}

/** It is named apart from the files that the message has. */
export function pasteLongText(event: ClipboardEvent, others: readonly DraftFile[], onFiles: OnFiles): void {
  const text = event.clipboardData.getData('text/plain');
  if (event.isDefaultPrevented() || text.length <= PASTED_CHARS) return;
  event.preventDefault();
  let number = 1;
  while (others.some(({ name }) => name === `pasted-${number}.txt`)) number++;
  onFiles([new File([text], `pasted-${number}.txt`, { type: 'text/plain' })]);
}

/** By the browser's word for what it is. An SVG is text to a model. */
function isUnseen({ type }: DraftFile, model: NamedModel): boolean {
  if (type === 'application/pdf') return !model.pdf;
  if (/^image\/(?!svg)/.test(type)) return !model.vision;
  // Browsers take a TypeScript file for the video format of the same ending.
  return (/^audio\//.test(type) && !model.audio) || (/^video\/(?!mp2t|vnd\.dlna)/.test(type) && !model.video);
}

export function AttachButton({ onFiles }: { onFiles: OnFiles }): ReactNode {
  return (
    <FileChooser onFiles={onFiles}>
      {(open) => <IconButton icon={Paperclip} label={t('Attach files')} onClick={open} />}
    </FileChooser>
  );
}

export function DraftFileList({
  files,
  model,
  onRemove,
  onEncoding,
}: {
  files: readonly DraftFile[];
  /** The one that will read them, if that is known. */
  model: NamedModel | undefined;
  /** Not given while they are being sent. */
  onRemove: ((file: DraftFile) => void) | undefined;
  onEncoding(file: DraftFile, encoding: string): void;
}): ReactNode {
  const onTheirWay = useStore(uploading);
  if (!files.length) return null;
  return (
    <ul className="attachments" aria-label={t('Attachments')}>
      {files.map((one) => (
        <li key={one.key} className="attachment">
          {onTheirWay.includes(one.key) ? (
            <Spinner />
          ) : one.problem ? (
            <CircleAlert className="bad" />
          ) : (
            <FileIcon className="muted" />
          )}
          <span className="attachment-name">
            <bdi className="clipped">{one.name}</bdi>
            <small className={one.problem ? 'bad' : 'muted'}>{one.problem ?? size(one.size)}</small>
            {model && isUnseen(one, model) && (
              <small className="warn">
                <EyeOff /> {t('This model will not see it, and gets only its path.')}
              </small>
            )}
          </span>
          {one.uploadKey && MAY_BE_TEXT.test(one.type) && (
            <BareSelect
              aria-label={t('Encoding of {name}', { name: one.name })}
              options={encodingOptions()}
              value={one.encoding ?? ''}
              disabled={!onRemove}
              onChange={({ target }) => onEncoding(one, target.value)}
            />
          )}
          <IconButton
            icon={X}
            label={t('Remove {name}', { name: one.name })}
            disabled={!onRemove}
            onClick={() => onRemove?.(one)}
          />
        </li>
      ))}
    </ul>
  );
}
