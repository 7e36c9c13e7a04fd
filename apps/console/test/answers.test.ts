import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import { formulaIn, remarkFormulas } from '../src/text/find-math.ts';
import { splitThinking } from '../src/text/thinking.ts';

function formulasIn(text) {
  const found = [];
  const components = { a: ({ href }) => void found.push(formulaIn(href)) };
  const options = { remarkPlugins: [remarkFormulas], components, urlTransform: String };
  renderToStaticMarkup(createElement(ReactMarkdown, options, text));
  return found.filter(Boolean).map(({ tex, isBlock }) => (isBlock ? [tex] : tex));
}

test.each([
  ['So $a_1 * b_2$ and \\(c^*\\).', ['a_1 * b_2', 'c^*']],
  ['设$x$为整数', ['x']],
  ['It costs $5, or $x^2$ with tax.', ['x^2']],
  ['$$\na\n=\nb \\\\\n- c\n$$', [['a\n=\nb \\\\\n- c']]],
  ['\\[\n\\frac{a}{b} \\\\[2pt] c\n\\]', [['\\frac{a}{b} \\\\[2pt] c']]],
  ['> $$\n> a\n> $$', [['a']]],
  ['`$a$` but $b$', ['b']],
])('%j has math', (text, formulas) => {
  expect(formulasIn(text)).toEqual(formulas);
});

test.each([
  '$5 and $10',
  'from $5-$10, or 5$ to 10$',
  'echo $HOME/$USER $a/$(b)',
  '\\$a\\$ and \\[1\\]',
  '```sh\necho $a$\n```',
  'Run:\n\n    echo $a$',
  '[docs](https://example.com/$a$)',
  '$$ opens\n\nand closes $$',
  'still streaming $$a^',
])('%j has none', (text) => {
  expect(formulasIn(text)).toEqual([]);
});

test.each([
  ['<think>Hm.</think>\n\nYes.', 'Hm.', 'Yes.'],
  ['\n<think>Still at it', 'Still at it', ''],
  ['Hm.\n</think>\nYes.', 'Hm.\n', 'Yes.'],
])('%j begins with thinking', (answer, reasoning, text) => {
  expect(splitThinking(answer)).toEqual({ reasoning, text });
});

test.each(['It writes <think>a</think> first.', 'Like so:\n```\n</think>\n```'])('%j only speaks of it', (text) => {
  expect(splitThinking(text)).toEqual({ reasoning: '', text });
});
