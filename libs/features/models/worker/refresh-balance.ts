import { findProvider, saveBalance } from '@muster/db';
import { VENDORS, vendorOf } from '@muster/models';
import { askBalance } from '@muster/providers';
import { accessTo, type WorkerServices } from '@muster/worker-kit';

/** Asks a provider what is left on its account, and stores the answer. */
export async function refreshBalance(
  { db, sealer, http }: WorkerServices,
  providerId: string,
): Promise<{ problem: string | null }> {
  const provider = await findProvider(db, providerId);
  const kind = provider && VENDORS.get(vendorOf(provider))?.balance;
  if (!provider || !kind) return { problem: null };
  const access = accessTo(provider, sealer);
  const asked = 'code' in access ? { failure: access } : await askBalance(http, access, kind);
  // What was known stays, with its age, unless the key is refused: then it may be another account's.
  if ('value' in asked || asked.failure.code === 'provider_auth')
    await saveBalance(db, providerId, 'value' in asked ? asked.value : null);
  return { problem: 'failure' in asked ? asked.failure.detail : null };
}
