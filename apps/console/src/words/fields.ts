import { inWords } from '@muster/client';
import { t } from './t.ts';

const names = (): Record<string, string> => ({
  allowedHosts: t('Allowed hosts'),
  allowedModels: t('Allowed models'),
  apiKey: t('API key'),
  baseUrl: t('Base URL'),
  billingTimeZone: t('Billing time zone'),
  catalogUrl: t('Address'),
  command: t('Command'),
  contextTokens: t('Most tokens in a request'),
  defaultMode: t('Default mode'),
  defaultModel: t('Default model'),
  description: t('Description'),
  dialect: t('Dialect'),
  domains: t('Domains that may sign in'),
  effect: t('Effect'),
  effort: t('Effort'),
  email: t('Email address'),
  embeddingModel: t('For embeddings'),
  experiments: t('Allow experiments'),
  expiresAt: t('Expiry'),
  fallbackModels: t('Fallbacks'),
  hiddenPaths: t('Paths hidden from the model'),
  issuer: t('Issuer'),
  kind: t('Kind'),
  limitUsd: t('Limit in US dollars'),
  lockfiles: t('Lockfiles'),
  maxConcurrency: t('Requests at once'),
  maxSteps: t('Steps at most'),
  mode: t('Mode'),
  model: t('Model'),
  models: t('Models'),
  name: t('Name'),
  otherApprover: t('A second person approves'),
  path: t('Path'),
  period: t('Period'),
  prices: t('Prices'),
  prompt: t('Prompt'),
  reason: t('Reason'),
  remember: t('Always'),
  role: t('Role'),
  scopes: t('Scopes'),
  setup: t('Setup script'),
  source: t('Source'),
  summaryModel: t('For summaries'),
  text: t('Text'),
  timeZone: t('Time zone'),
  tools: t('Tools'),
  unpriced: t('Unpriced models'),
  url: t('Address'),
  variables: t('Variables'),
});

/** A field of the API in words, for where no control with a label stands for it. Of `rules[0].command`, it is the last name. */
export function fieldName(field: string): string {
  const name = /(\w+)(\[\d+])*$/.exec(field)?.[1] ?? field;
  const words = inWords(name.replace(/Id(s?)$/, '$1'));
  return new Map(Object.entries(names())).get(name) ?? words.charAt(0).toUpperCase() + words.slice(1);
}
