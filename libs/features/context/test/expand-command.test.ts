import { typedCommand } from '@muster/prompts';
import { expandCommand } from '../rules/expand-command.ts';

test.each([
  ['Fix $ARGUMENTS.', 'a "b c"', 'Fix a "b c".'],
  ['From $1 to $2', '"old one" new', 'From old one to new'],
  ['From $0 to $1', 'old new', 'From old to new'],
  ['$ARGUMENTS[1] $ARGUMENTS[0]', "don't “b c”", "b c don't"],
  ['---\narguments: [old-name, to]\n---\n$old-name to $to in $HOME', 'a b', 'a to b in $HOME'],
  ['Pay $100 or $1.50 for $1, not \\$1', 'it', 'Pay $100 or $1.50 for it, not $1'],
  ["Run awk '{print $2}'", '', "Run awk '{print $2}'"],
  ['Review.', 'only a.ts', 'Review.\n\nARGUMENTS: only a.ts'],
  ['Fix $1', '12 with care', 'Fix 12\n\nARGUMENTS: 12 with care'],
  ['$1 $2', '$2 $&$ARGUMENTS', '$2 $&$ARGUMENTS'],
])('%j with %j', (template, rest, expanded) => {
  expect(expandCommand(template, rest, [])).toBe(expanded);
});

test('an expansion is bounded', () => {
  expect(() => expandCommand('$ARGUMENTS '.repeat(9000), 'x'.repeat(900_000), [])).toThrow(/over 1000000 characters/);
});

test('a path is no command', () => {
  expect(['/etc/hosts x', '/ x', '// x', 'see /a'].map(typedCommand).filter(Boolean)).toEqual([]);
  expect(typedCommand(' /a:b\r\n c\nd ')).toEqual({ name: 'a:b', rest: 'c\nd' });
});
