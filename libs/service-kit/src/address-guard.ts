import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { addressProblem } from '@muster/policy';

/** For hosts that members or models name. Connect to the addresses that this gives: a second lookup may give others. */
export class AddressGuard {
  constructor(private readonly privateHosts: readonly string[]) {}

  async resolve(hostname: string): Promise<{ addresses: LookupAddress[]; problem: string | undefined }> {
    const host = hostname.replace(/^\[|\]$|\.$/g, '');
    const addresses = await lookup(host, { all: true, order: 'ipv4first' }).catch(() => []);
    const problem = addressProblem(
      host,
      addresses.map(({ address }) => address),
      this.privateHosts,
    );
    return { addresses, problem };
  }
}
