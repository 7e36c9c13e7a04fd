import { routes } from '@muster/api';
import { useQuery } from '@tanstack/react-query';
import { File } from 'lucide-react';
import { type ReactNode, use, useEffect, useMemo, useRef, useState } from 'react';
import { client, hasCode, SERVER_DATA } from '../api/cache.ts';
import { useApi } from '../api/hooks.ts';
import { useChat } from '../chat/chat-context.ts';
import { FOCUSABLE_SCROLLER, Highlighted, languageOf } from '../text/code.tsx';
import { OpenFile } from '../text/markdown.tsx';
import { Empty, Loaded, Skeleton } from '../ui/card.tsx';
import { BareSelect } from '../ui/form.tsx';
import { Problem } from '../ui/problem.tsx';
import { t } from '../words/t.ts';
import { encodingOptions, guessNote } from './encodings.ts';
import { imageTypeOf, Picture } from './picture.tsx';
import { QuoteSelection } from './quote-selection.tsx';

const SHOWN_IMAGE_BYTES = 10_000_000;

/** Null as soon as it is known to be larger. */
async function readUpTo({ body }: Response, maxBytes: number): Promise<ArrayBuffer | null> {
  const reader = body?.getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    size += read.value.length;
    if (size > maxBytes) return reader?.cancel().then(() => null) ?? null;
    chunks.push(read.value);
  }
  return new Blob(chunks).arrayBuffer();
}

function Text({ raw, path }: { raw: string | null; path: string }): ReactNode {
  const text = useMemo(() => raw?.replace(/\r\n?/g, '\n').replace(/\n$/, ''), [raw]);
  const code = useRef<HTMLElement>(null);
  if (!text)
    return (
      <Empty icon={File}>
        {text === '' ? t('This file is empty.') : t('This is not text. Download it to open it.')}
      </Empty>
    );
  return (
    <div className="file-text" {...FOCUSABLE_SCROLLER}>
      <pre aria-hidden>
        {text
          .split('\n')
          .map((_, index) => index + 1)
          .join('\n')}
      </pre>
      <pre>
        <code ref={code}>
          <Highlighted text={text} language={languageOf(path)} />
        </code>
      </pre>
      <QuoteSelection code={code} path={path} />
    </div>
  );
}

const TooLarge = (): ReactNode => (
  <Empty icon={File}>{t('This file is too large to show. Download it to open it.')}</Empty>
);

/** A link does not say whether it leads to a folder. If it does, that is opened. */
function NoFile({ path, error, onRetry }: { path: string; error: Error; onRetry(): unknown }): ReactNode {
  const open = use(OpenFile);
  const folder = useApi(
    routes.listFolder,
    { params: { id: useChat().id }, query: { path, limit: 1 } },
    { staleTime: 0 },
  );
  const isFolder = folder.isSuccess && !folder.isFetching;
  useEffect(() => void (isFolder && open?.(`${path}/`)), [isFolder, open, path]);
  return folder.isError ? <Problem error={error} onRetry={onRetry} /> : <Skeleton />;
}

function TextFile({ path }: { path: string }): ReactNode {
  const [encoding, setEncoding] = useState('');
  const input = { params: { id: useChat().id }, query: { path, encoding: encoding || undefined } };
  const file = useQuery({
    // Under the route of the file itself, with which it goes stale.
    queryKey: [SERVER_DATA, routes.getFile.path, input],
    queryFn: () => client.call(routes.getFileText, input),
    gcTime: 0,
  });
  if (hasCode(file.error, 'too_large')) return <TooLarge />;
  return (
    <>
      {(encoding || file.data?.encodingGuessed) && (
        <div className="notice cluster">
          {file.data?.encodingGuessed && <span className="grow">{guessNote(file.data.encoding)}</span>}
          <BareSelect
            aria-label={t('Encoding')}
            options={encodingOptions()}
            value={encoding}
            onChange={({ target }) => setEncoding(target.value)}
          />
        </div>
      )}
      {/* One that has been deleted is not shown as it was. */}
      {file.error ? (
        <NoFile path={path} error={file.error} onRetry={file.refetch} />
      ) : (
        <Loaded query={file}>{({ text }) => <Text raw={text} path={path} />}</Loaded>
      )}
    </>
  );
}

function ImageFile({ path, type }: { path: string; type: string }): ReactNode {
  const params = { id: useChat().id, path };
  const file = useQuery({
    queryKey: [SERVER_DATA, routes.getFile.path, params],
    queryFn: async () => readUpTo(await client.open(routes.getFile, { params }), SHOWN_IMAGE_BYTES),
    gcTime: 0,
  });
  if (file.error) return <NoFile path={path} error={file.error} onRetry={file.refetch} />;
  return (
    <Loaded query={file}>{(bytes) => (bytes ? <Picture bytes={bytes} type={type} alt={path} /> : <TooLarge />)}</Loaded>
  );
}

export function FileView({ path }: { path: string }): ReactNode {
  const type = imageTypeOf(path);
  return type ? <ImageFile path={path} type={type} /> : <TextFile path={path} />;
}
