import { createRequire } from 'node:module';
import type { ParseShell, SyntaxNode } from '@muster/policy';
import { Language, Parser, type TreeCursor } from 'web-tree-sitter';

const MAX_DEPTH = 400;
const MAX_NODES = 50_000;
/** The parser reports once in a hundred steps. Counting those, and not time, keeps the answer the same on every run. */
const MAX_REPORTS = 3000;

const unread = (text: string, start = 0): SyntaxNode => ({ type: 'ERROR', field: null, text, start, children: [] });

/** Copies the tree out of WebAssembly's memory, which has to be given back by hand. */
function copyOf(cursor: TreeCursor, source: string, depth: number, budget: { nodes: number }): SyntaxNode {
  const [start, field] = [cursor.startIndex, cursor.currentFieldName];
  const text = source.slice(start, cursor.endIndex);
  if (cursor.nodeIsMissing || depth > MAX_DEPTH || --budget.nodes < 0) return unread(text, start);
  const node: SyntaxNode = { type: cursor.nodeType, field, text, start, children: [] };
  if (!cursor.gotoFirstChild()) return node;
  do node.children.push(copyOf(cursor, source, depth + 1, budget));
  while (budget.nodes >= 0 && cursor.gotoNextSibling());
  cursor.gotoParent();
  return node;
}

async function load(): Promise<ParseShell> {
  await Parser.init();
  const parser = new Parser().setLanguage(
    await Language.load(createRequire(import.meta.url).resolve('tree-sitter-bash/tree-sitter-bash.wasm')),
  );
  return (source) => {
    let reports = 0;
    parser.reset();
    const tree = parser.parse(source, null, { progressCallback: () => ++reports > MAX_REPORTS });
    if (!tree) return unread(source);
    const cursor = tree.walk();
    try {
      return copyOf(cursor, source, 0, { nodes: MAX_NODES });
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

let loading: Promise<ParseShell> | undefined;

/** Loaded at its first use. */
export function bashParser(): Promise<ParseShell> {
  loading ??= load();
  return loading;
}
