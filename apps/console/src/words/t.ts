import { appearance } from '../appearance.ts';
import { zh } from './zh.ts';

type Text = keyof typeof zh;
type Values = Record<string, string | number>;

const filled = (text: string, values: Values): string =>
  text.replace(/\{(\w+)\}/g, (_, name: string) => values[name]?.toLocaleString(appearance.get().language) ?? '');

/** The English text is the key. Give it as a literal, so that the test of the translations finds it. */
export const t = (text: Text, values: Values = {}): string =>
  filled(appearance.get().language === 'en' ? text : zh[text], values);

/** For a text with a count, `{n}`. Chinese has one form for both. */
export const tn = (n: number, one: string, many: Text): string =>
  n === 1 && appearance.get().language === 'en' ? filled(one, { n }) : t(many, { n });
