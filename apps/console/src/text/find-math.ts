/** A formula is handed through the markdown as a link to this scheme, and to one of these two kinds. */
const SCHEME = /^math:(inline|block):(.+)$/;
const FORMULA_CHARS = 4000;

/** No formula goes past the end of its paragraph, or into code, which is blanked with NUL. */
const within = (end: string): string => String.raw`((?:(?!${end}|\n\s*\n)[^\0]){1,${FORMULA_CHARS}})`;

const FORMULA = new RegExp(
  [
    String.raw`\$\$${within(String.raw`\$\$`)}\$\$`,
    String.raw`\\\[${within(String.raw`\\[\[\]](?!\d)`)}\\\]`,
    String.raw`\\\(${within(String.raw`\\[()]`)}\\\)`,
    // As in Pandoc, the dollars hug the formula and no digit follows, so prices are not math. Nor are `$HOME/$USER` and `$a/${b}`.
    String.raw`(?<![\w$])\$(?!\s)((?:\\.|[^\\$\n\0]){1,${FORMULA_CHARS}})(?<!\s)\$(?![\w{($])`,
    // An escaped dollar or backslash opens nothing.
    String.raw`\\[\\$]`,
  ].join('|'),
  'g',
);

/** As in `$10, or 5$`: a number and then words, with nothing that only math has. */
const BETWEEN_PRICES = /^\d[^\\^_=]*( [a-z]{2}|\p{Script=Han})[^\\^_=]*$/u;

interface Node {
  type: string;
  position?: { start: { offset?: number }; end: { offset?: number } };
  children?: Node[];
}

const LITERAL = ['code', 'inlineCode', 'link', 'image', 'definition'];

const literalsIn = (node: Node): Node[] =>
  LITERAL.includes(node.type) ? [node] : (node.children ?? []).flatMap(literalsIn);

function withoutLiterals(text: string, tree: Node): string {
  let blanked = '';
  for (const { position } of literalsIn(tree)) {
    const start = position?.start.offset ?? 0;
    const end = position?.end.offset ?? 0;
    if (start >= blanked.length) blanked += text.slice(blanked.length, start) + '\0'.repeat(end - start);
  }
  return blanked + text.slice(blanked.length);
}

/** `tree` is the text as markdown, which says where its code is. */
export function linkFormulas(text: string, tree: Node): string {
  let linked = '';
  let taken = 0;
  for (const found of withoutLiterals(text, tree).matchAll(FORMULA)) {
    const [whole, dollars, brackets, parentheses, dollar] = found;
    const tex = dollars ?? brackets ?? parentheses ?? dollar;
    // `\[1\]` is how markdown escapes a citation.
    if (!tex?.trim() || (brackets && !/^\s|[\\^_=+]/.test(brackets))) continue;
    if (dollar && BETWEEN_PRICES.test(dollar)) continue;
    const kind = (dollars ?? brackets) ? 'block' : 'inline';
    const unquoted = tex.replace(/\n\s*(> ?)+/g, '\n').trim();
    linked += `${text.slice(taken, found.index)}<math:${kind}:${encodeURIComponent(unquoted.toWellFormed())}>`;
    taken = found.index + whole.length;
  }
  return linked + text.slice(taken);
}

/** A plugin for remark. Markdown would take a formula's `_`, `*` and `\` for its own, so the text is parsed once more without them. */
export function remarkFormulas(this: { parser?: (text: string, file: never) => Node }): void {
  const { parser: parse } = this;
  if (!parse) return;
  this.parser = (text, file) => {
    const tree = parse(text, file);
    const linked = /\$|\\[[(]/.test(text) ? linkFormulas(text, tree) : text;
    return linked === text ? tree : parse(linked, file);
  };
}

export function formulaIn(href: string): { tex: string; isBlock: boolean } | undefined {
  const [, kind, encoded] = SCHEME.exec(href) ?? [];
  try {
    return encoded ? { tex: decodeURIComponent(encoded), isBlock: kind === 'block' } : undefined;
  } catch {
    return undefined;
  }
}
