import { Image } from 'lucide-react';
import { createContext, memo, type ReactNode, use, useDeferredValue } from 'react';
import ReactMarkdown, { type Components, type Options } from 'react-markdown';
import remarkCjkFriendly from 'remark-cjk-friendly';
import remarkGfm from 'remark-gfm';
import { LocalLink } from '../previews/links.tsx';
import { Boundary } from '../ui/problem.tsx';
import { t } from '../words/t.ts';
import { Code, FOCUSABLE_SCROLLER } from './code.tsx';
import { formulaIn, remarkFormulas } from './find-math.ts';
import { Formula } from './formula.tsx';

// Beyond these, parsing would hold the page up.
const MAX_CHARS = 100_000;
const DEEP = /[>*_[]{200}|(?:[>*-] ){100}/;

/** Opens a path of the working copy, where there is one. */
export const OpenFile = createContext<((path: string) => void) | null>(null);

function pathIn(href: string): string | undefined {
  if (!href || /^(#|\/\/|[a-z][\w+.-]*:(?!\d))/i.test(href)) return undefined;
  try {
    return decodeURIComponent(href)
      .replace(/^(\/workspace\/|\.\/)/, '')
      .replace(/(#.*|(:\d+)+)$/, '');
  } catch {
    return undefined;
  }
}

/** A link leads to the web or to a file, and never to one of Muster's own routes by a relative address. */
function Anchor({ href = '', children }: { href?: string; children?: ReactNode }): ReactNode {
  const openFile = use(OpenFile);
  const path = pathIn(href);
  if (/^(https?:\/\/|mailto:)/i.test(href))
    return (
      <a href={href} title={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    );
  if (!path || !openFile) return children;
  return (
    <button type="button" className="link" title={path} onClick={() => openFile(path)}>
      {children}
    </button>
  );
}

const COMPONENTS: Components = {
  a({ href = '', children }) {
    const formula = formulaIn(href);
    if (formula) return <Formula {...formula} />;
    return (
      <LocalLink href={href} fallback={<Anchor href={href}>{children}</Anchor>}>
        {children}
      </LocalLink>
    );
  },
  code: ({ children }) => (
    <LocalLink href={String(children)} fallback={<code>{children}</code>}>
      <code>{children}</code>
    </LocalLink>
  ),
  // Fetching an image would tell its address, and so whatever a model wrote into that, to a stranger.
  img: ({ src, alt }) => (
    <Anchor href={String(src)}>
      <Image /> {alt || t('Image')}
    </Anchor>
  ),
  pre({ node }) {
    const code = node?.children[0];
    if (code?.type !== 'element') return null;
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
    return (
      <Code text={text.replace(/\n$/, '')} language={/language-(\S+)/.exec(String(code.properties.className))?.[1]} />
    );
  },
  table: ({ children }) => (
    <div className="scrolls" {...FOCUSABLE_SCROLLER}>
      <table>{children}</table>
    </div>
  ),
  input: ({ checked }) => (checked ? '☑' : '☐'),
};
// People write ranges as 3~5. Plain CommonMark ends no emphasis between Chinese punctuation and a word.
const PLUGINS: Options['remarkPlugins'] = [[remarkGfm, { singleTilde: false }], remarkCjkFriendly, remarkFormulas];
// The links are judged above.
const asWritten = (url: string): string => url;

const Parsed = memo(
  ({ text }: { text: string }): ReactNode => (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={asWritten}>
      {text}
    </ReactMarkdown>
  ),
);

/** HTML in it is shown as the text that it is. */
export function Markdown({ text }: { text: string }): ReactNode {
  const shown = useDeferredValue(text);
  const plain = <p className="wrapped">{text}</p>;
  return (
    <div className="markdown">
      {text.length > MAX_CHARS || DEEP.test(text) ? (
        plain
      ) : (
        <Boundary fallback={plain}>
          <Parsed text={shown} />
        </Boundary>
      )}
    </div>
  );
}
