import { addVendor, refusal, sessionOn } from '../providers/vendor.ts';

export const DIALECTS = ['openai-chat', 'openai-responses', 'anthropic', 'ollama'];

/** A tokenizer of the mock's own, so that Muster's estimate is wrong as it is with a real one. */
export function tokensIn(value) {
  if (typeof value === 'string') return value.match(/[A-Za-z]{1,5}|\d{1,3}|[^\sA-Za-z\d]/g)?.length ?? 0;
  return Object.values(value ?? {}).reduce((sum, inner) => sum + tokensIn(inner), 1);
}

export const textOf = (request) => JSON.stringify(request.body ?? request);
export const asksForSummary = (request) => textOf(request).includes('You summarise the earlier part');

/**
 * A session on a vendor that refuses what does not fit `window`. `step` is given the number of steps answered so far.
 * `vendor.overflows` counts the refusals, and `vendor.steps` holds the other requests that were no summaries.
 */
export async function windowed(stack, step, options = {}) {
  const { dialect = 'openai-chat', window = 16_000, summarise = () => ({ text: 'The summary.' }) } = options;
  const { model = { contextWindow: window }, workspace, maxSteps = 500 } = options;
  function script(body) {
    const input = tokensIn(body);
    const asked = input + (body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? 0);
    if (asked > window) {
      vendor.overflows++;
      return refusal(400, `prompt is too long: ${asked} tokens > ${window} maximum`);
    }
    return { input, ...(asksForSummary(body) ? summarise(body) : step(vendor.steps.push(body) - 1, body)) };
  }
  const vendor = await addVendor(stack, dialect, script, { models: [{ id: 'm', ...model }] });
  Object.assign(vendor, { overflows: 0, steps: [] });
  return { vendor, s: await sessionOn(stack, { model: vendor.model, maxSteps }, workspace) };
}
