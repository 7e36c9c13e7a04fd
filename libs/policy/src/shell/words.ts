import { certain, isCertain, type SyntaxNode, type Word } from './syntax.ts';

const unknown = (text: string): Word => ({ text, known: 0 });

function joined(parts: readonly Word[]): Word {
  return parts.reduce(
    (word, part) => ({ text: word.text + part.text, known: isCertain(word) ? word.known + part.known : word.known }),
    certain(''),
  );
}

function unquoted(text: string): Word {
  const pieces = text.match(/\\.|[^\\]+/gs) ?? [];
  return joined(
    pieces.map((piece) => {
      if (piece.startsWith('\\')) return certain(piece === '\\\n' ? '' : piece.slice(1));
      const special = piece.search(/[*?[{$`]/);
      return special < 0 ? certain(piece) : { text: piece, known: special };
    }),
  );
}

/** The parser drops some white space from a string's pieces, so they are cut from its own text. */
function doubleQuoted({ text, start, children }: SyntaxNode): Word {
  const literal = (piece: string): Word =>
    certain(piece.replace(/\\([$`"\\]|\n)/g, (_, next) => (next === '\n' ? '' : next)));
  const parts: Word[] = [];
  let at = 1;
  for (const child of children.filter(({ children }) => children.length > 0)) {
    const source = child.text.trimStart();
    const end = child.start - start + child.text.length;
    parts.push(literal(text.slice(at, end - source.length)), unknown(source));
    at = end;
  }
  return joined([...parts, literal(text.slice(at, -1))]);
}

/** What bash would make of a word, where that does not depend on anything else. */
export function wordOf(node: SyntaxNode): Word {
  const { type, text, children } = node;
  if (text === '{}') return certain(text);
  switch (type) {
    case 'word':
    case 'number':
    case 'variable_name':
    case '=':
    case '+=':
    case '==':
      return children.length ? unknown(text) : unquoted(text);
    case 'raw_string':
      return certain(text.slice(1, -1));
    case 'ansi_c_string':
      return text.includes('\\') ? unknown(text) : certain(text.slice(2, -1));
    case 'string':
      return doubleQuoted(node);
    case 'command_name':
    case 'concatenation':
    case 'variable_assignment':
      return joined(children.map(wordOf));
    default:
      return unknown(text);
  }
}

/** The parser splits some words, such as `$"a"` and `a\<newline>b`, that bash takes as one. */
export function wordsOf(nodes: readonly SyntaxNode[], source: string): Word[] {
  const words: Word[] = [];
  for (const [index, node] of nodes.entries()) {
    const before = nodes[index - 1];
    const touches = before && /^(\\\n)*$/.test(source.slice(before.start + before.text.length, node.start));
    words.push(joined([...(touches ? words.splice(-1) : []), wordOf(node)]));
  }
  return words;
}

export const programOf = (word: Word | undefined): string => word?.text.slice(word.text.lastIndexOf('/') + 1) ?? '';
