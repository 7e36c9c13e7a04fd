import { inWords } from '@muster/client';
import { t } from './t.ts';

const names = (): Record<string, string> => ({
  apiKey: t('API key'),
  baseUrl: t('Base URL'),
  command: t('Command'),
  email: t('Email address'),
  limitUsd: t('Limit in US dollars'),
  mode: t('Mode'),
  model: t('Model'),
  models: t('Models'),
  name: t('Name'),
  otherApprover: t('A second person approves'),
  path: t('Path'),
  reason: t('Reason'),
  remember: t('Always'),
  role: t('Role'),
  text: t('Text'),
  timeZone: t('Time zone'),
});

/** A field of the API in words, for where no control with a label stands for it. Of `rules[0].command`, it is the last name. */
export function fieldName(field: string): string {
  const name = /(\w+)(\[\d+])*$/.exec(field)?.[1] ?? field;
  const words = inWords(name.replace(/Id(s?)$/, '$1'));
  return new Map(Object.entries(names())).get(name) ?? words.charAt(0).toUpperCase() + words.slice(1);
}
