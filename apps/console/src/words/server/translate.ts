import { FAILURES } from './failures.ts';
import { GATE } from './gate.ts';
import { ISSUES } from './issues.ts';
import { PHRASES } from './phrases.ts';
import { REFUSALS } from './refusals.ts';
import type { Wordings } from './wordings.ts';

type Language = 'en' | 'zh-CN';

/** The time to match grows with a power of the length, and a sentence may quote what a model wrote. */
const SENTENCE_CHARS = 500;
const PLACEHOLDER = /\{(~?\w+)}/;

interface Entry {
  pattern: RegExp;
  /** The pattern's literal parts, which rule most entries out at no cost. */
  literals: string[];
  names: string[];
  wordings: Record<Language, string>;
}

const entriesOf = (wordings: Wordings): Entry[] =>
  Object.entries(wordings).map(([key, wording]) => {
    const source = key.replaceAll('|', '');
    const parts = source.split(PLACEHOLDER);
    const literals = parts.filter((_, at) => at % 2 === 0);
    const [chinese, english] = typeof wording === 'string' ? [wording, source] : wording;
    return {
      pattern: new RegExp(`^${literals.map((text) => text.replace(/[^\w\s]/g, '\\$&')).join('(.+?)')}$`),
      literals,
      names: parts.filter((_, at) => at % 2),
      wordings: { en: english, 'zh-CN': chinese },
    };
  });

const sentences = entriesOf({ ...REFUSALS, ...FAILURES, ...GATE, ...ISSUES });
const phrases = entriesOf(PHRASES);

function lookUp(entries: readonly Entry[], text: string, language: Language): string | undefined {
  if (text.length > SENTENCE_CHARS) return undefined;
  for (const { pattern, literals, names, wordings } of entries) {
    const found = literals.every((literal) => text.includes(literal)) && pattern.exec(text);
    if (!found) continue;
    const values = new Map(
      names.map((name, at) => {
        const value = found[at + 1] ?? '';
        return name.startsWith('~') ? [name.slice(1), lookUp(phrases, value, language) ?? value] : [name, value];
      }),
    );
    return wordings[language].replace(/\{~?(\w+)}/g, (_, name: string) => values.get(name) ?? '');
  }
  return undefined;
}

/**
 * What the server wrote, sentence by sentence, so that stored texts are translated too. A sentence that has no entry
 * stays as it is. `isKnown` says whether the first has one.
 */
export function translate(text: string, language: Language): { text: string; isKnown: boolean } {
  const parts = text.split(/(?<=\.) /).map((sentence) => {
    const wording = lookUp(sentences, sentence.replace(/\.$/, ''), language);
    const stop = language === 'en' ? '. ' : '。';
    return { text: wording ? wording + stop : `${sentence} `, isKnown: wording !== undefined };
  });
  const whole = parts.map((part) => part.text).join('');
  return { text: whole.trimEnd(), isKnown: parts[0]?.isKnown ?? false };
}
