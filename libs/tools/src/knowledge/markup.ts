import { Parser } from 'htmlparser2';

// Both give Markdown, as far as cutting it into passages needs: headings, paragraphs, items and rows.

const UNSHOWN = /^(script|style|template|svg|title|nav|noscript)$/;
const BLOCK = /^(p|div|section|article|table|ul|ol|dl|blockquote|header|footer|main|hr|h[1-6])$/;
const OPENINGS = new Map(
  Object.entries({ br: '\n', tr: '\n', dt: '\n', dd: '\n', li: '\n- ', td: '| ', th: '| ', pre: '\n\n```\n' }),
);

const tidy = (pieces: readonly string[]): string =>
  pieces
    .join('')
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();

function openingOf(tag: string): string {
  if (/^h[1-6]$/.test(tag)) return `\n\n${'#'.repeat(Number(tag[1]))} `;
  if (BLOCK.test(tag)) return '\n\n';
  return OPENINGS.get(tag) ?? '';
}

export function textOfHtml(html: string): string {
  const pieces: string[] = [];
  let [unshown, asItIs] = [0, 0];
  const add = (piece: string): unknown => piece && !unshown && pieces.push(piece);
  const count = (tag: string, step: number): void => {
    if (UNSHOWN.test(tag)) unshown += step;
    if (tag === 'pre') asItIs += step;
  };
  new Parser({
    onopentagname(tag) {
      count(tag, 1);
      add(openingOf(tag));
    },
    ontext(text) {
      const flowing = text.replace(/\s+/g, ' ');
      add(asItIs ? text : /\s$/.test(pieces.at(-1)?.slice(-1) ?? ' ') ? flowing.trimStart() : flowing);
    },
    onclosetag(tag) {
      add(tag === 'pre' ? '\n```\n\n' : BLOCK.test(tag) ? '\n\n' : /^t[dh]$/.test(tag) ? ' ' : '');
      count(tag, -1);
    },
  }).end(html);
  return tidy(pieces);
}

/** The levels of the styles that are headings. Their names are English in every language, and their ids are not. */
function headingStyles(styles: string): Map<string, number> {
  const levels = new Map<string, number>();
  let id = '';
  const onopentag = (tag: string, attributes: Record<string, string>): void => {
    if (tag === 'w:style') id = attributes['w:styleId'] ?? '';
    const level = tag === 'w:name' && /^heading ([1-6])$/i.exec(attributes['w:val'] ?? '')?.[1];
    if (level) levels.set(id, Number(level));
  };
  new Parser({ onopentag }, { xmlMode: true }).end(styles);
  return levels;
}

/** From the two parts of a .docx. Text that was deleted with tracked changes has another tag, and is left out. */
export function textOfWord(document: string, styles: string): string {
  const [pieces, levels]: [string[], Map<string, number>] = [[], headingStyles(styles)];
  let [isInText, cells] = [false, 0];
  new Parser(
    {
      onopentag(tag, attributes) {
        isInText = tag === 'w:t';
        const level = tag === 'w:pStyle' && !cells && levels.get(attributes['w:val'] ?? '');
        if (level) pieces.push(`${'#'.repeat(level)} `);
        if (tag === 'w:br') pieces.push('\n');
        if (tag === 'w:tab' && !attributes['w:val']) pieces.push('\t');
        if (tag === 'w:tc') pieces.push('| ');
        if (tag === 'w:tc') cells++;
      },
      ontext: (text) => isInText && pieces.push(text),
      onclosetag(tag) {
        isInText = false;
        if (tag === 'w:tc') cells--;
        if (tag === 'w:p') pieces.push(cells ? ' ' : '\n\n');
        if (tag === 'w:tr' || tag === 'w:tbl') pieces.push('\n');
      },
    },
    { xmlMode: true },
  ).end(document);
  return tidy(pieces);
}
