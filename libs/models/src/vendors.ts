import type { Dialect, PeakHours } from '@muster/contracts';

export interface Vendor {
  name: string;
  baseUrl: string;
  /** What its official endpoint speaks best. */
  dialect: Dialect;
  peakHours?: PeakHours;
  balance?: 'deepseek' | 'openrouter';
}

/** What the catalog leaves out about the vendors' own endpoints, under the ids that it gives them. */
export const VENDORS = new Map<string, Vendor>(
  Object.entries<Vendor>({
    openai: { name: 'OpenAI', baseUrl: 'https://api.openai.com/v1', dialect: 'openai-responses' },
    anthropic: { name: 'Anthropic', baseUrl: 'https://api.anthropic.com/v1', dialect: 'anthropic' },
    deepseek: {
      name: 'DeepSeek',
      baseUrl: 'https://api.deepseek.com',
      dialect: 'openai-responses',
      balance: 'deepseek',
      peakHours: {
        timeZone: 'Asia/Shanghai',
        days: [1, 2, 3, 4, 5],
        hours: [
          { from: '09:00', to: '12:00' },
          { from: '14:00', to: '18:00' },
        ],
        holidays: [],
        factor: '2',
      },
    },
    openrouter: {
      name: 'OpenRouter',
      baseUrl: 'https://openrouter.ai/api/v1',
      dialect: 'openai-chat',
      balance: 'openrouter',
    },
    google: {
      name: 'Google',
      baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
      dialect: 'openai-chat',
    },
    xai: { name: 'xAI', baseUrl: 'https://api.x.ai/v1', dialect: 'openai-chat' },
    mistral: { name: 'Mistral', baseUrl: 'https://api.mistral.ai/v1', dialect: 'openai-chat' },
    groq: { name: 'Groq', baseUrl: 'https://api.groq.com/openai/v1', dialect: 'openai-chat' },
    cerebras: { name: 'Cerebras', baseUrl: 'https://api.cerebras.ai/v1', dialect: 'openai-chat' },
    togetherai: { name: 'Together AI', baseUrl: 'https://api.together.xyz/v1', dialect: 'openai-chat' },
    deepinfra: { name: 'Deep Infra', baseUrl: 'https://api.deepinfra.com/v1/openai', dialect: 'openai-chat' },
    perplexity: { name: 'Perplexity', baseUrl: 'https://api.perplexity.ai', dialect: 'openai-chat' },
    cohere: { name: 'Cohere', baseUrl: 'https://api.cohere.ai/compatibility/v1', dialect: 'openai-chat' },
    venice: { name: 'Venice', baseUrl: 'https://api.venice.ai/api/v1', dialect: 'openai-chat' },
    vercel: { name: 'Vercel AI Gateway', baseUrl: 'https://ai-gateway.vercel.sh/v1', dialect: 'openai-chat' },
    ollama: { name: 'Ollama', baseUrl: 'http://127.0.0.1:11434', dialect: 'ollama' },
  }),
);

/** One spelling of an endpoint, whether or not it was given with `/v1` or a last slash. */
export function endpointOf(baseUrl: string): string {
  const { origin, pathname } = new URL(baseUrl);
  return origin + pathname.replace(/\/+$/, '').replace(/\/v1$/, '');
}

/** The vendor whose own host this is. */
export function vendorAt(baseUrl: string): string | undefined {
  const { host } = new URL(baseUrl);
  return [...VENDORS].find(([, vendor]) => new URL(vendor.baseUrl).host === host)?.[0];
}

/** Many programs listen on the likes of localhost:8080, so such an address says nothing of whose server it is. */
export const isUsualLocalPort = (baseUrl: string): boolean =>
  /^(localhost|127\.0\.0\.1|\[::1])(:\d{1,4})?$/.test(new URL(baseUrl).host);
