import type { ProviderModel } from '@muster/contracts';
import { type Listing, modelsOf, type ProviderRecord, vendorOf } from './provider.ts';
import { quirksOf } from './rules.ts';

const FAST = '-fast';

export interface FoundModel {
  model: ProviderModel;
  /** It was named with `-fast`. */
  fast: boolean;
}

const withoutFast = (id: string): string => (id.endsWith(FAST) ? id.slice(0, -FAST.length) : id);

/** The ids whose listings `findModel` may need. */
export function idsBehind(provider: ProviderRecord, id: string): string[] {
  const plain = withoutFast(id);
  return [id, plain, quirksOf(vendorOf(provider), plain).sameAs ?? plain];
}

/** The model that an id means. A model that is really called `…-fast` goes before the fast mode of another. */
export function findModel(provider: ProviderRecord, listings: readonly Listing[], id: string): FoundModel | undefined {
  const find = (wanted: string): ProviderModel | undefined => {
    if (provider.removed.includes(wanted)) return undefined;
    const real = quirksOf(vendorOf(provider), wanted).sameAs ?? wanted;
    // What was entered under the old id holds for the new one, unless that has an entry of its own.
    const entered =
      provider.entered.find((model) => model.id === real) ?? provider.entered.find((model) => model.id === wanted);
    return modelsOf({ ...provider, entered: entered ? [{ ...entered, id: real }] : [] }, listings).find(
      (model) => model.id === real,
    );
  };
  const exact = find(id);
  if (exact) return { model: exact, fast: false };
  const plain = find(withoutFast(id));
  return plain?.fastMode ? { model: plain, fast: true } : undefined;
}
