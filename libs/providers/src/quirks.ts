export interface Quirks {
  /** OpenAI's reasoning models refuse `max_tokens`; many compatible servers know nothing else. */
  outputLimitField: 'max_tokens' | 'max_completion_tokens';
  /** DeepSeek thinks by default, and then refuses tool calls that come back without their reasoning. */
  echoesReasoning: boolean;
}

const USUAL: Quirks = { outputLimitField: 'max_tokens', echoesReasoning: false };

const BY_HOST: readonly [RegExp, Partial<Quirks>][] = [
  [/(^|\.)(api\.openai\.com|openai\.azure\.com)$/, { outputLimitField: 'max_completion_tokens' }],
  [/^api\.deepseek\.com$/, { echoesReasoning: true }],
];

export function quirksOf(baseUrl: string): Quirks {
  const { hostname } = new URL(baseUrl);
  return { ...USUAL, ...BY_HOST.find(([pattern]) => pattern.test(hostname))?.[1] };
}
