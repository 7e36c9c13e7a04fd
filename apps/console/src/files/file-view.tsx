import { routes } from '@muster/contracts';
import { useQuery } from '@tanstack/react-query';
import { File } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { client, FRESH } from '../api/cache.ts';
import { useChat } from '../chat/chat-context.ts';
import { Highlighted, languageOf, SCROLLS } from '../text/code.tsx';
import { Empty, Loaded } from '../ui/card.tsx';
import { Problem } from '../ui/problem.tsx';
import { t } from '../words/t.ts';
import { textOf } from './decode.ts';
import { imageTypeOf, Picture } from './picture.tsx';

const SHOWN_BYTES = { text: 1_000_000, image: 10_000_000 };

/** Null as soon as it is known to be larger. */
async function readUpTo({ body }: Response, maxBytes: number): Promise<ArrayBuffer | null> {
  const [reader, chunks] = [body?.getReader(), [] as BlobPart[]];
  for (let [read, size] = [await reader?.read(), 0]; read && !read.done; read = await reader?.read()) {
    size += read.value.length;
    if (size > maxBytes) return reader?.cancel().then(() => null) ?? null;
    chunks.push(read.value);
  }
  return new Blob(chunks).arrayBuffer();
}

function Text({ bytes, path }: { bytes: ArrayBuffer; path: string }): ReactNode {
  const text = useMemo(() => textOf(new Uint8Array(bytes))?.replace(/\r\n?/g, '\n').replace(/\n$/, ''), [bytes]);
  if (!text)
    return (
      <Empty icon={File}>
        {text === '' ? t('This file is empty.') : t('This is not text. Download it to open it.')}
      </Empty>
    );
  return (
    <div className="file-text" {...SCROLLS}>
      <pre aria-hidden>
        {text
          .split('\n')
          .map((_, index) => index + 1)
          .join('\n')}
      </pre>
      <pre>
        <code>
          <Highlighted text={text} language={languageOf(path)} />
        </code>
      </pre>
    </div>
  );
}

export function FileView({ path }: { path: string }): ReactNode {
  const [params, type] = [{ id: useChat().id, path }, imageTypeOf(path)];
  const file = useQuery({
    queryKey: [FRESH, routes.getFile.path, params],
    queryFn: async () =>
      readUpTo(await client.open(routes.getFile, { params }), type ? SHOWN_BYTES.image : SHOWN_BYTES.text),
    gcTime: 0,
  });
  // One that has been deleted is not shown as it was.
  if (file.error) return <Problem error={file.error} onRetry={file.refetch} />;
  return (
    <Loaded query={file}>
      {(bytes) => {
        if (!bytes) return <Empty icon={File}>{t('This file is too large to show. Download it to open it.')}</Empty>;
        return type ? <Picture bytes={bytes} type={type} alt={path} /> : <Text bytes={bytes} path={path} />;
      }}
    </Loaded>
  );
}
