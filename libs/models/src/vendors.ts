import type { Dialect, PeakHours } from '@muster/contracts';

export interface Vendor {
  baseUrl: string;
  /** What its official endpoint speaks best. */
  dialect: Dialect;
  peakHours?: PeakHours;
  balance?: 'deepseek' | 'openrouter';
}

/** What the catalog leaves out about the vendors' own endpoints, under the ids that it gives them. */
export const VENDORS = new Map<string, Vendor>(
  Object.entries<Vendor>({
    openai: { baseUrl: 'https://api.openai.com/v1', dialect: 'openai-responses' },
    anthropic: { baseUrl: 'https://api.anthropic.com/v1', dialect: 'anthropic' },
    deepseek: {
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
    openrouter: { baseUrl: 'https://openrouter.ai/api/v1', dialect: 'openai-chat', balance: 'openrouter' },
    google: { baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai', dialect: 'openai-chat' },
    xai: { baseUrl: 'https://api.x.ai/v1', dialect: 'openai-chat' },
    mistral: { baseUrl: 'https://api.mistral.ai/v1', dialect: 'openai-chat' },
    groq: { baseUrl: 'https://api.groq.com/openai/v1', dialect: 'openai-chat' },
    cerebras: { baseUrl: 'https://api.cerebras.ai/v1', dialect: 'openai-chat' },
    togetherai: { baseUrl: 'https://api.together.xyz/v1', dialect: 'openai-chat' },
    deepinfra: { baseUrl: 'https://api.deepinfra.com/v1/openai', dialect: 'openai-chat' },
    perplexity: { baseUrl: 'https://api.perplexity.ai', dialect: 'openai-chat' },
    cohere: { baseUrl: 'https://api.cohere.ai/compatibility/v1', dialect: 'openai-chat' },
    venice: { baseUrl: 'https://api.venice.ai/api/v1', dialect: 'openai-chat' },
    vercel: { baseUrl: 'https://ai-gateway.vercel.sh/v1', dialect: 'openai-chat' },
    ollama: { baseUrl: 'http://127.0.0.1:11434', dialect: 'ollama' },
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
