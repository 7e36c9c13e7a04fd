import { isMap, isScalar, isSeq, parseDocument, type Scalar } from 'yaml';

const MAX_CHARS = 16_000;
const LINE_CHARS = 300;
const OPENING = /^-{3,}[ \t]*(?:ya?ml[ \t]*)?\n/;
const CLOSING = /^(?:-{3,}|\.{3})[ \t]*$/m;
/** A field at the start of a line. Chinese keyboards give a wide colon. */
const FIELD = /^([\w-]+)[ \t]*[:：][ \t]*(.*)$/;

export interface FrontMatter {
  /** By their names in lower case. A value that is a list or a map is null. */
  fields: Map<string, string | null>;
  /** A field's items, whether it is a list or has commas. Undefined if there is no such field. */
  list(name: string): string[] | undefined;
  /** A field as it was typed, for one whose brackets are no list. */
  typed(name: string): string | undefined;
  body: string;
  warnings: string[];
}

export const oneLine = (text: string | null | undefined): string =>
  (text ?? '')
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/^“([^“”]*)”$/, '$1');

export const shortLine = (text: string | null | undefined): string => oneLine(text).slice(0, LINE_CHARS).toWellFormed();

/** Where YAML takes a value without a fault, but not as its author is likely to have meant it. */
function misreading(key: string, { type, tag, anchor, range }: Scalar.Parsed, source: string): string | undefined {
  const isProse = key.toLowerCase() === 'description';
  const comment = isProse ? /^[ \t]+#/ : /^[ \t]+#\S/;
  if (type === 'PLAIN' && comment.test(source.slice(range[1]))) return `a # in ${key} would begin a comment`;
  if (isProse && (tag || anchor)) return `the first word of ${key} would be dropped`;
  const hasPath = type === 'QUOTE_DOUBLE' && /\b[A-Z]:\\\w/.test(source.slice(range[0], range[1]));
  return hasPath ? `a backslash in ${key} would begin an escape` : undefined;
}

/** Every value is text, so a name such as 1.10 or `no` stays as it was typed. */
function asYaml(source: string): FrontMatter['fields'] | string {
  const { errors, contents } = parseDocument(source, { schema: 'failsafe' });
  const [error] = errors;
  if (error) return `line ${(error.linePos?.[0].line ?? 0) + 1}: ${error.message.split(' at line ')[0]}`;
  if (!isMap(contents)) return 'it has no fields of the form `name: value`';
  const fields: FrontMatter['fields'] = new Map();
  for (const { key, value } of contents.items) {
    if (String(key).includes('：')) return `${String(key).split('：')[0]} has a wide colon`;
    const misread = isScalar(value) && misreading(String(key), value, source);
    if (misread) return misread;
    fields.set(String(key).toLowerCase(), isScalar(value) ? String(value.value ?? '') : value && null);
  }
  return fields;
}

/** Each field with the lines that follow it. */
function blocksOf(source: string): { name: string; lines: string[] }[] {
  const margin = /^[ \t]*/.exec(source.replace(/^\s*\n/, ''))?.[0] ?? '';
  const blocks: { name: string; lines: string[] }[] = [];
  for (const whole of source.split('\n')) {
    const line = whole.startsWith(margin) ? whole.slice(margin.length) : whole;
    const [, name, value = ''] = FIELD.exec(line) ?? [];
    if (name && !value.startsWith('//')) blocks.push({ name: name.toLowerCase(), lines: [value] });
    else if (!line.startsWith('#')) blocks.at(-1)?.lines.push(line);
  }
  return blocks;
}

/** Each field by itself. Where that is no YAML either, it is taken as it stands. */
function asTyped(source: string): FrontMatter['fields'] {
  return new Map(
    blocksOf(source).map(({ name, lines }) => {
      const alone = asYaml(`${name}: ${lines.join('\n')}\n`);
      const typed = lines.join(' ').replace(/^[>|][+-]?\s/, '');
      return [name, (typeof alone === 'string' ? null : alone.get(name)) ?? typed];
    }),
  );
}

/** A comma in `*.{ts,tsx}` or `Bash(a, b)` parts nothing. */
const ITEM = /(?:\{[^{}\n]*\}|\([^()\n]*\)|[^,，\n])+/g;

/** Globs are often not quoted, and then YAML takes their first star for an alias. */
function itemsOf(lines: readonly string[]): string[] {
  const written = lines.join('\n');
  const { errors, contents } = parseDocument(written, { schema: 'failsafe' });
  const nodes = errors.length ? [null] : isSeq(contents) ? contents.items : [contents];
  const texts = nodes.every((node) => isScalar(node))
    ? nodes.map(({ value }) => String(value ?? ''))
    : [
        written
          .replace(/[ \t]#.*|^[ \t]*- /gm, '')
          .trim()
          .replace(/^\[(.*)\]$/s, '$1'),
      ];
  return texts
    .flatMap((text) => text.match(ITEM) ?? [])
    .map((item) => item.trim().replace(/^["'“]|["'”]$/g, ''))
    .filter((item) => item && !/^(null|~)$/.test(item));
}

function readersOf(source: string): Pick<FrontMatter, 'list' | 'typed'> {
  const linesOf = (name: string): string[] | undefined => blocksOf(source).findLast((one) => one.name === name)?.lines;
  return {
    list(name) {
      const lines = linesOf(name);
      return lines && itemsOf(lines);
    },
    typed: (name) => linesOf(name)?.join(' '),
  };
}

/** A text says what is wrong with it. */
export function readFrontMatter(markdown: string): FrontMatter | string {
  // trimStart also takes a byte order mark.
  const text = markdown.replace(/\r\n?/g, '\n').trimStart();
  const opening = OPENING.exec(text)?.[0];
  if (!opening) return 'it must begin with front matter: a line of ---, `name:` and `description:`, and another ---';
  const closing = CLOSING.exec(text.slice(opening.length));
  if (!closing) return 'its front matter has no closing line of ---';
  if (closing.index > MAX_CHARS) return `its front matter has over ${MAX_CHARS} characters`;

  const source = text.slice(opening.length, opening.length + closing.index).replaceAll('\u00a0', ' ');
  const body = text.slice(opening.length + closing.index + closing[0].length).trim();
  const strict = asYaml(source);
  const rest = { ...readersOf(source), body };
  if (typeof strict !== 'string' && strict.get('description') !== null)
    return { fields: strict, ...rest, warnings: [] };
  const why = typeof strict === 'string' ? strict : 'its description reads as a list or a map';
  const warning = `Its front matter is not what YAML expects (${why}), so it was read as plain text. Put a value that has a colon or a # in single quotes.`;
  return { fields: asTyped(source), ...rest, warnings: [warning] };
}

/** For a file that needs none. */
export function withOptionalFrontMatter(markdown: string): FrontMatter {
  const read = readFrontMatter(markdown);
  return typeof read === 'string' ? { fields: new Map(), ...readersOf(''), body: markdown.trim(), warnings: [] } : read;
}
