import type { Chunk } from '@muster/contracts';
import { charsWithin, estimateTokens } from '@muster/metering';

/** With its headings, a chunk fits the 512 tokens that the smallest embedding models take. */
const MOST_TOKENS = 350;
/** Declarations shorter than this share a chunk. */
const SMALL_TOKENS = 60;
const HEADING_CHARS = 100;

const CODE_FILE =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|scala|swift|c|cc|cpp|h|hpp|cs|php|lua|sh|bash|zsh|sql|s?css|vue|svelte|ya?ml|toml|json|ini|conf|tf|proto|exs?|dart|pl|r)$|(?:^|\/)(?:Dockerfile|Makefile)$/i;
const DECLARATION =
  /^(?: {0,4}|\t)(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|static|abstract|final|async) ){0,4}(?:function\*?|class|interface|enum|struct|trait|impl|def|fn|func(?: \([^)]{0,80}\))?|fun|module) ([\w$]+)|^(?:export )?(?:const|let|var|type) ([\w$]+)/;
const COMMENT = /^\s*(?:\/[/*]|\*|#|@|--)/;
const FENCE = /^\s*(?:[-*+] |\d{1,3}\. )?(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const SENTENCE_END = /[.!?;]\s|[。！？；]/g;

/** Where the text has a new section: the index of its first line, and its heading. */
type Starts = Map<number, string>;

const short = (heading: string): string => heading.trim().slice(0, HEADING_CHARS).toWellFormed();

function headingAt(line: string, before = '', after = ''): [depth: number, title: string] | undefined {
  const [, marks, title] = /^ {0,3}(#{1,6}|={1,6})[ \t]+(\S.*)/.exec(line.slice(0, 2 * HEADING_CHARS)) ?? [];
  if (marks && title) return [marks.length, title.replace(/ #+ *$/, '')];
  if (!line.trim() || line.length > HEADING_CHARS) return undefined;
  if (/^(=*|-*)\s*$/.test(before) && /^(?:={3,}|-{3,})\s*$/.test(after)) return [after.startsWith('=') ? 1 : 2, line];
  const chinese = /^(?:第[\d一二三四五六七八九十百]+([章节])|[一二三四五六七八九十]+、)[^。]{0,40}$/.exec(line);
  return chinese ? [chinese[1] === '章' ? 1 : 2, line] : undefined;
}

function sectionsOfProse(lines: readonly string[]): Starts {
  const starts: Starts = new Map();
  const above: string[] = [];
  let fence: string | undefined;
  let open: number | undefined;
  for (const [at, line] of lines.entries()) {
    const [, mark, info] = FENCE.exec(line.slice(0, 200)) ?? [];
    if (mark) fence = fence && mark.startsWith(fence) && !info?.trim() ? undefined : (fence ?? mark);
    const heading = !fence && !mark && headingAt(line, lines[at - 1], lines[at + 1]);
    if (heading) {
      // A heading with nothing under it but a deeper one begins the same section.
      open = open !== undefined && heading[0] > above.length ? open : at;
      above.length = heading[0] - 1;
      above.push(short(heading[1]));
      starts.set(open, above.filter(Boolean).slice(-3).join(' > '));
    } else if (/[^\s=-]/.test(line)) open = undefined;
  }
  return starts;
}

/** A declaration begins with the comments above it. */
function sectionsOfCode(lines: readonly string[]): Starts {
  const starts: Starts = new Map();
  let tokens = SMALL_TOKENS;
  let from = 0;
  let last = 0;
  for (const [at, line] of lines.entries()) {
    const name = DECLARATION.exec(line)?.slice(1).find(Boolean);
    if (name && tokens >= SMALL_TOKENS) {
      tokens = 0;
      last = from;
    }
    if (name) starts.set(last, short([starts.get(last), name].filter(Boolean).join(', ')));
    if (!COMMENT.test(line)) from = at + 1;
    tokens += estimateTokens(line);
  }
  return starts;
}

/** A line that is too long by itself is cut after a sentence, or else after a word. */
function* piecesOf(line: string): Generator<string> {
  for (let from = 0; from < line.length; ) {
    const window = line.slice(from, from + MOST_TOKENS * 4 + 1);
    const fitting = window.slice(0, charsWithin(window, MOST_TOKENS)).replace(/[\ud800-\udbff]$/, '');
    const ends = [[...fitting.matchAll(SENTENCE_END)].at(-1)?.index ?? 0, fitting.lastIndexOf(' ')];
    const end = fitting === window ? undefined : ends.find((at) => at > fitting.length / 2);
    const piece = end ? fitting.slice(0, end + 1) : fitting;
    from += piece.length;
    yield piece;
  }
}

/** Fills chunks with whole paragraphs, and parts only those that would not fit one. */
function* chunksIn(lines: readonly string[], start: number, end: number, heading: string): Generator<Chunk> {
  for (let from = start; from < end; ) {
    if (!lines[from]?.trim()) {
      from++;
      continue;
    }
    let to = from;
    let tokens = 0;
    let paragraphEnd = from;
    for (; to < end; to++) {
      const line = lines[to] ?? '';
      tokens += estimateTokens(line) + 1;
      if (tokens > MOST_TOKENS) break;
      if (!line.trim() && tokens > SMALL_TOKENS) paragraphEnd = to;
    }
    if (to === from) {
      for (const piece of piecesOf(lines[from++] ?? ''))
        if (piece.trim()) yield { heading, fromLine: from, toLine: from, text: piece.trim() };
      continue;
    }
    if (to < end && paragraphEnd > from) to = paragraphEnd;
    const text = lines.slice(from, to).join('\n').trimEnd();
    yield { heading, fromLine: from + 1, toLine: from + text.split('\n').length, text };
    from = to;
  }
}

/** A text as it is stored: one kind of line end, and nothing that Postgres refuses. */
export const tidied = (text: string): string =>
  text
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\0', '')
    .toWellFormed();

/** Cuts a tidied text along its headings, or if its name says that it is code, its declarations. */
export function* chunksOf(name: string, text: string): Generator<Chunk> {
  const lines = text.split('\n');
  const starts = [...new Map([[0, ''], ...(CODE_FILE.test(name) ? sectionsOfCode : sectionsOfProse)(lines)])];
  for (const [at, [from, heading]] of starts.entries())
    yield* chunksIn(lines, from, starts[at + 1]?.[0] ?? lines.length, heading);
}

/** What a chunk is found by. */
export const withContext = (name: string, { heading, text }: Pick<Chunk, 'heading' | 'text'>): string =>
  [name.slice(-HEADING_CHARS).toWellFormed(), heading, text].filter(Boolean).join('\n');
